"""Paths as users type them, and the files that they name."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError

URL = re.compile(r"\s*(?P<scheme>[A-Za-z][A-Za-z0-9+.:-]+)://(?P<rest>.*)", re.DOTALL)

_LOST_A_SLASH = re.compile(r"(?P<start>[A-Za-z][A-Za-z0-9+.:-]+:)/")


def user_path(path: str | os.PathLike[str]) -> Path:
    """With ~ expanded as a shell would. `Path.expanduser` raises on a ~name that is nobody's.

    Raises:
        InputError: It is a URL, which would otherwise become a folder such as `s3:`. The message has only its scheme,
            since the rest may hold a secret.
    """
    if url := URL.fullmatch(os.fspath(path)):
        raise InputError(f"{url['scheme']}://... is a URL, where a path on this machine is needed")
    if (match := _LOST_A_SLASH.match(os.fspath(path))) and not os.path.isdir(match["start"]):  # noqa: PTH112
        raise InputError(f"{match[0]}... looks like a URL that has lost a slash, as it does in a Path")
    return Path(os.path.expanduser(path))  # noqa: PTH111


def texts_in(value: object) -> Iterator[str]:
    """Whatever could name a file in an argument, at any depth of its lists and mappings."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from texts_in(part)


def checksum_of_file(name: str) -> str | None:
    """None unless the text names a regular file that can be read."""
    path = os.path.expanduser(name)  # noqa: PTH111
    if not os.path.isfile(path) or not os.access(path, os.R_OK):  # noqa: PTH113 (takes any text)
        return None
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:20]


@contextmanager
def writing_to(path: str | os.PathLike[str]) -> Iterator[None]:
    """An error from an open file, such as a full disk, names no path by itself."""
    try:
        yield
    except OSError as error:
        if error.errno and not error.filename:
            error.filename = os.fspath(path)
        raise
