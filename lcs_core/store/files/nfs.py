"""NFS answers ESTALE where another host has removed or replaced a file that this one had looked up."""

import errno
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

_TRIES = 3


def despite_stale_handles(operation: Callable[[Path], T], path: Path) -> T:
    """Try again, which looks the name up afresh, or raise FileNotFoundError if the file is gone.

    ESTALE alone proves no removal: two writers may store the same shard, and a whole mount can go stale.
    """
    for _ in range(_TRIES - 1):
        try:
            return operation(path)
        except OSError as error:
            if error.errno != errno.ESTALE:
                raise
        if path not in path.parent.iterdir():
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
    return operation(path)
