"""What to say when a folder takes no more."""

import errno

from lcs_core.store.writer import FolderGone

from .outcome import SweepError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def stopped(error: OSError, folder: object, contents: str = "") -> SweepError:
    """The cause, what the folder holds, and the next step."""
    if isinstance(error, FolderGone):
        return SweepError(f"{error}. Put it back, or else the same command starts afresh")
    when = "When there is room" if error.errno in _NO_ROOM else "When that is mended"
    return SweepError(
        f"Cannot go on writing to {folder}: {error.strerror or error}. The folder is intact{contents}. "
        f"{when}, give the same command again"
    )
