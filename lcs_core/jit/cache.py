"""The compile cache: a checksummed file for each kernel and signature, in a folder named after the engine's source.

A file appears whole, by a rename, and one that fails its checksum counts as absent. So readers take no lock, and
nothing needs `fsync`. A lock only saves the waste of compiling one thing twice, and compilation goes on without it.
"""

import contextlib
import functools
import hashlib
import logging
import os
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from ..paths import user_path
from .digest import source_digest

TEMPORARY_VARIABLE = "LCS_TEMPORARY_CACHE_DIR"
"""Names a folder that a sweep's workers share, and remove at its end, for what the cache's own folder cannot take."""

MAX_WAIT_SECONDS = 180.0
"""After this, a process that holds the lock is taken to be stopped or stuck."""

_POLL_SECONDS = 0.1
_CHECKSUM_SIZE = hashlib.sha256().digest_size
_log = logging.getLogger("lcs_core")


@functools.cache
def cache_folder() -> Path:
    """The folder of this engine's kernels, inside `LCS_CACHE_DIR` or else the user's cache folder."""
    root = user_path(os.environ.get("LCS_CACHE_DIR") or platformdirs.user_cache_dir("lcs-sweeps"))
    return root.absolute() / source_digest()


@functools.cache
def say_once(notice: str) -> None:
    _log.warning(notice)


@dataclass(frozen=True)
class Entry:
    """The place of one kernel's machine code. A plug-in's is kept apart from the built-in kernels'."""

    name: str
    is_built_in: bool

    @property
    def paths(self) -> list[Path]:
        """In the cache, and then in the temporary folder if there is one."""
        folder = cache_folder().name + ("" if self.is_built_in else "-plug-ins")
        roots = [cache_folder().parent, os.environ.get(TEMPORARY_VARIABLE)]
        return [Path(root, folder, f"{self.name}.kernel") for root in roots if root]

    def read(self) -> bytes | None:
        """The stored code, unless it is absent or damaged."""
        for path in self.paths:
            with contextlib.suppress(OSError):
                content = path.read_bytes()
                if content[:_CHECKSUM_SIZE] == self._checksum(code := content[_CHECKSUM_SIZE:]):
                    return code
                say_once(f"The compile cache in {path.parent} has a damaged file, which is not used.")
        return None

    def write(self, code: bytes) -> None:
        """Store the code in the first place that takes it."""
        for path in self.paths:
            unfinished = path.with_name(f".{uuid.uuid4().hex}.tmp")
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                unfinished.write_bytes(self._checksum(code) + code)
                unfinished.replace(path)
                return
            except OSError as error:
                say_once(
                    f"Cannot write to {path.parents[1]} ({error.strerror}), so compiled code will not be kept. "
                    "Set LCS_CACHE_DIR to keep it elsewhere."
                )
            finally:
                with contextlib.suppress(OSError):
                    unfinished.unlink()

    @contextlib.contextmanager
    def read_or_reserve(self) -> Iterator[bytes | None]:
        """The code, after a wait if another process is compiling it. None means that it is this one's turn."""
        with contextlib.ExitStack() as stack:
            deadline = time.monotonic() + MAX_WAIT_SECONDS
            while (code := self.read()) is None and time.monotonic() < deadline:
                if self._try_to_reserve(stack):
                    code = self.read()  # the last holder may have finished since the look above
                    break
                time.sleep(_POLL_SECONDS)
            yield code

    def _try_to_reserve(self, stack: contextlib.ExitStack) -> bool:
        """False only if another process holds the lock. Where no lock can be had, everyone goes ahead."""
        for path in self.paths:
            try:
                stack.enter_context(_locked(path.with_suffix(".lock")))
                return True
            except BlockingIOError:
                return False
            except (OSError, ImportError):
                continue
        return True

    def _checksum(self, code: bytes) -> bytes:
        return hashlib.sha256(self.name.encode() + code).digest()


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[None]:
    """`flock` ends with its process, however that ends. Libraries wait or leave a marker where it is refused."""
    import fcntl  # Windows has none

    path.parent.mkdir(parents=True, exist_ok=True)
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o666), "wb") as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
