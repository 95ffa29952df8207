"""A result folder in an S3 bucket."""

import dataclasses
import errno
import io
import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import PurePosixPath
from typing import Any, TypeVar

from ...errors import InputError
from .s3_client import CONNECTIONS, forget_settings, request

T = TypeVar("T")

_PART_BYTES = 64 * 2**20  # a smaller file is one request, so a killed writer leaves no upload open


@dataclasses.dataclass(frozen=True)
class Url:
    """A place in a bucket. It has the parts of `Path` that make sense there, and `open` refuses it."""

    bucket: str
    key: str = ""

    def __str__(self) -> str:
        return f"s3://{self.bucket}/{self.key}".removesuffix("/")

    def __truediv__(self, name: str) -> "Url":
        return Url(self.bucket, "/".join(PurePosixPath(self.key, name).parts))

    @property
    def name(self) -> str:
        return PurePosixPath(self.key).name or self.bucket

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.key).suffix

    @property
    def parent(self) -> "Url":
        return Url(self.bucket, self.key.rpartition("/")[0])

    def resolve(self) -> "Url":
        return self

    def exists(self) -> bool:
        return S3Files(self).exists()

    def read_bytes(self) -> bytes:
        return S3Files(self).read("")


class S3Files:
    """The methods of `filesystem.Files`. An object appears whole or not at all, and there are no locks."""

    readers = CONNECTIONS

    def __init__(self, path: Url) -> None:
        self.path = path

    def check_access(self) -> None:
        """Raise InputError unless the bucket is there and the folder may be listed."""
        try:
            self._list(self._prefix(""), MaxKeys=1)
        except FileNotFoundError:
            raise InputError(
                f"Cannot open {self.path}: there is no bucket '{self.path.bucket}'. Create it first"
            ) from None
        except OSError as error:
            forget_settings()
            variables = (
                "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, and the right to ListBucket"
                if isinstance(error, PermissionError)
                else "AWS_ENDPOINT_URL and AWS_REGION, and that the server is up"
            )
            raise InputError(f"Cannot open {self.path}: {error.strerror}. Check {variables}") from None

    def exists(self, name: str = "") -> bool:
        # The right to a folder's contents need not cover the folder's own name.
        with suppress(FileNotFoundError) if name else suppress(FileNotFoundError, PermissionError):
            if (self.path / name).key:
                self._on_object(name, lambda client, bucket, key: client.head_object(Bucket=bucket, Key=key))
            return True
        with suppress(FileNotFoundError):
            return bool(self._list(self._prefix(name), MaxKeys=1).get("Contents"))
        return False

    def names(self, folder: str) -> list[str]:
        return sorted(self._entries(folder))

    def times(self, folder: str) -> dict[str, float]:
        return {name: written for name, written in self._entries(folder).items() if written is not None}

    def read(self, name: str) -> bytes:
        def download(client: Any, bucket: str, key: str) -> bytes:
            return bytes(client.get_object(Bucket=bucket, Key=key)["Body"].read())

        return self._on_object(name, download)

    def write(self, name: str, content: bytes) -> None:
        from boto3.s3.transfer import TransferConfig

        place = self.path / name
        how = TransferConfig(_PART_BYTES, use_threads=False, preferred_transfer_client="classic")
        request(lambda client: client.upload_fileobj(io.BytesIO(content), place.bucket, place.key, Config=how), place)

    def delete(self, name: str, patiently: bool = True) -> None:
        with suppress(FileNotFoundError):
            self._on_object(name, lambda client, bucket, key: client.delete_object(Bucket=bucket, Key=key), patiently)

    def make_folder(self, name: str = "") -> None:
        """A bucket has none."""

    def lock(self, work: Iterable[str]) -> AbstractContextManager[None]:
        return nullcontext()

    def _on_object(self, name: str, send: Callable[[Any, str, str], T], patiently: bool = True) -> T:
        """Some servers answer 403 for a key that is missing. Only a listing tells that from a refusal."""
        place = self.path / name

        def ask() -> T:
            return request(lambda client: send(client, place.bucket, place.key), place, patiently)

        with suppress(PermissionError):
            return ask()
        if place.key not in (entry["Key"] for entry in self._list(place.key, MaxKeys=1).get("Contents", ())):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(place))
        return ask()  # it may have been written since

    def _entries(self, folder: str) -> dict[str, float | None]:
        """When each file was written, and None for each subfolder."""
        found: dict[str, float | None] = {}
        prefix, where = self._prefix(folder), dict[str, str]()
        with suppress(FileNotFoundError):
            while True:
                page = self._list(prefix, Delimiter="/", **where)
                found |= {entry["Prefix"].removesuffix("/"): None for entry in page.get("CommonPrefixes", ())}
                found |= {entry["Key"]: entry["LastModified"].timestamp() for entry in page.get("Contents", ())}
                if not page.get("IsTruncated"):
                    break
                where = {"ContinuationToken": page["NextContinuationToken"]}
        # Some tools mark a folder with an empty object of the folder's own name.
        return {key.removeprefix(prefix): written for key, written in found.items() if key != prefix}

    def _list(self, prefix: str, **options: object) -> Any:
        bucket = self.path.bucket
        return request(lambda client: client.list_objects_v2(Bucket=bucket, Prefix=prefix, **options), self.path)

    def _prefix(self, folder: str) -> str:
        return f"{(self.path / folder).key}/".removeprefix("/")
