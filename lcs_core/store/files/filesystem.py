"""The one interface through which a result folder's files are read and written, and its local form."""

import errno
import os
import re
import secrets
import stat
import tempfile
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Protocol

from ...errors import InputError
from ...paths import writing_to
from .locations import Location, Place, locate
from .locks import LOCKS, locked
from .nfs import despite_stale_handles
from .s3 import S3Files, Url

STAGING = ".staging"
"""Where a local file waits until it is whole. Inside a table's folder, even a hidden file breaks some readers."""

DRAFT_NAME = re.compile(r"lcs-draft-[0-9a-f]{20}")

_WRONG_PLACE = (
    *(errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOENT, errno.EEXIST),
    *(errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG, errno.ELOOP),
)
_CANNOT_SYNC = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EBADF)


class Files(Protocol):
    """A folder. Names are relative to it, with / between their parts. "" is the folder itself."""

    readers: int  # how many files are best read at once

    @property
    def path(self) -> Place: ...

    def exists(self, name: str = "") -> bool: ...

    def names(self, folder: str) -> list[str]:
        """What a subfolder holds, sorted. One that does not exist holds nothing."""

    def times(self, folder: str) -> dict[str, float]:
        """When each plain file of a subfolder was last written, in seconds since 1970. A link is no plain file."""

    def read(self, name: str) -> bytes:
        """Raises FileNotFoundError if there is no such file."""

    def write(self, name: str, content: bytes) -> None:
        """All of it or nothing, and durably. Any number of processes may write the same content at once."""

    def delete(self, name: str, patiently: bool = True) -> None:
        """Only a plain file goes, and one that is gone is no error. Only `patiently` does it wait out an outage."""

    def make_folder(self, name: str = "") -> None: ...

    def lock(self, work: Iterable[str]) -> AbstractContextManager[None]:
        """Where locks work, keep other commands from this work meanwhile, or raise InputError if one has any of it."""


def open_files(location: Location) -> Files:
    """The folder that a user named. It need not exist yet, but its bucket must."""
    path = locate(location)
    if isinstance(path, Url):
        files = S3Files(path)
        files.check_access()
        return files
    if path.is_file():
        raise InputError(f"{path} is a file. Results need a folder")
    return LocalFiles(path)


class LocalFiles:
    """It makes no links, so one that it finds is somebody else's. Nothing is written or removed through one."""

    readers = 1

    def __init__(self, path: Path) -> None:
        self.path = path

    def exists(self, name: str = "") -> bool:
        with suppress(FileNotFoundError):
            return despite_stale_handles(Path.exists, self.path / name)
        return False

    def names(self, folder: str) -> list[str]:
        try:
            return sorted(path.name for path in (self.path / folder).iterdir())
        except (FileNotFoundError, NotADirectoryError):
            return []

    def times(self, folder: str) -> dict[str, float]:
        found = {}
        for name in self.names(folder):
            with suppress(FileNotFoundError):
                status = despite_stale_handles(Path.lstat, self.path / folder / name)
                if stat.S_ISREG(status.st_mode):
                    found[name] = status.st_mtime
        return found

    def read(self, name: str) -> bytes:
        return despite_stale_handles(Path.read_bytes, self.path / name)

    def write(self, name: str, content: bytes) -> None:
        target, temporary = self._inside(name), self._inside(f"{STAGING}/lcs-draft-{secrets.token_hex(10)}")
        for folder in (*reversed(Path(name).parents[:-1]), Path(STAGING)):
            (self.path / folder).mkdir(exist_ok=True)  # but not the folder itself, if it has been deleted
        if not content:  # so that a writer's sign is there before any draft of its
            os.close(os.open(target, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NOFOLLOW, 0o666))
            return
        try:
            with writing_to(target), temporary.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
        with writing_to(target):
            _sync_folder(target.parent)

    def delete(self, name: str, patiently: bool = True) -> None:
        path = self._inside(name)
        with suppress(FileNotFoundError):
            if stat.S_ISREG(despite_stale_handles(Path.lstat, path).st_mode):
                despite_stale_handles(Path.unlink, path)

    def make_folder(self, name: str = "") -> None:
        (self.path / name).mkdir(parents=True, exist_ok=True)

    def lock(self, work: Iterable[str]) -> AbstractContextManager[None]:
        refuse_link(self.path / LOCKS)
        return locked(self.path, work)

    def _inside(self, name: str) -> Path:
        """Some names come from a folder's own records, which may have been edited."""
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise InputError(f"{self.path} cannot take a file named {name}, which would lie outside it")
        for folder in Path(name).parents[:-1]:
            refuse_link(self.path / folder)
        return self.path / name


def refuse_link(folder: Place) -> None:
    """For a subfolder of a result folder that is about to be changed."""
    if isinstance(folder, Path) and folder.is_symlink():
        raise InputError(
            f"{folder} is a link, and lcs changes nothing through one. Put a real folder in its place. The result "
            "folder as a whole may be a link"
        )


def _sync_folder(path: Path) -> None:
    folder = os.open(path, os.O_RDONLY)
    try:
        os.fsync(folder)
    except OSError as error:
        if error.errno not in _CANNOT_SYNC:  # many network and FUSE file systems cannot sync a folder
            raise
    finally:
        os.close(folder)


def write_file(path: Place, content: bytes) -> None:
    """For a report, a figure or an export: write all of it or leave the old file, and make its folders."""
    try:
        if isinstance(path, Url):
            open_files(path.parent).write(path.name, content)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as folder:
            draft = Path(folder, "draft")
            draft.write_bytes(content)
            draft.replace(path)
    except OSError as error:
        raise write_error(f"Cannot write {path}", error) from None


def write_error(what: str, error: OSError) -> InputError | OSError:
    """A place that cannot be written to is bad input. A disk that is full or failing is not."""
    return (InputError if error.errno in _WRONG_PLACE else OSError)(f"{what}: {error.strerror or error}")
