"""How writers learn of each other. That saves waste and lets leftovers go early; no result depends on it.

Many shared file systems have no `flock`, or one that holds only within a host, and a bucket has none. So a lock that
cannot be had for any reason but that another process has it is done without. Each writer also keeps an empty file,
its sign, whose name tells its process. Only a process of this host is ever known to have ended.
"""

import errno
import fcntl
import hashlib
import os
import platform
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ...errors import InputError

LOCKS = ".locks"
"""The folder of the locks and the signs."""

_SIGN = re.compile(r"writer-(?P<host>[0-9a-f]{12})-(?P<pid>[1-9][0-9]{0,8})-[0-9a-f]{16}")


def new_sign() -> str:
    """A name under LOCKS for a writer in this process."""
    return f"writer-{_host()}-{os.getpid()}-{secrets.token_hex(8)}"


def is_sign(name: str) -> bool:
    return bool(_SIGN.fullmatch(name))


def has_ended(sign: str) -> bool:
    """Whether that writer's process is surely gone."""
    match = _SIGN.fullmatch(sign)
    if not match or match["host"] != _host():
        return False
    try:
        os.kill(int(match["pid"]), 0)  # sends nothing
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


@contextmanager
def locked(folder: Path, work: Iterable[str]) -> Iterator[None]:
    """Lock each named piece of work, or raise InputError if another command has one. A kill releases them too."""
    (folder / LOCKS).mkdir(exist_ok=True)
    with ExitStack() as held:
        for name in work:
            path = folder / LOCKS / f"lcs-lock-{name}"
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
            held.callback(os.close, descriptor)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                if error.errno == errno.EWOULDBLOCK:
                    raise InputError(f"{folder} is locked: another lcs command is doing the same work in it") from None
            held.callback(_remove, path)
        yield


def _host() -> str:
    """Containers on several machines may have one name, and each numbers its own processes. Linux tells them apart."""
    parts = [platform.node()]
    with suppress(OSError):
        parts += [Path("/proc/sys/kernel/random/boot_id").read_text(), str(Path("/proc/self/ns/pid").readlink())]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
