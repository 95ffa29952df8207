"""Paths as users type them."""

import os
from pathlib import Path


def user_path(path: str | os.PathLike[str]) -> Path:
    """With ~ expanded as a shell would. `Path.expanduser` raises on a ~name that is nobody's."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
