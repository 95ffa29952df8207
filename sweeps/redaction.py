"""Keeping passwords and tokens out of result folders, logs and pages, all of which get passed around."""

import os
import re

_SECRET = r"(?:password|passwd|secret|token|credentials?|signature|(?:api|access|secret|private)[_-]?key)"
_SHORTEST = 8  # a shorter value, such as the "#" of a parameter named token, is taken for no secret

_SECRET_NAME = re.compile(rf"{_SECRET}$", re.IGNORECASE)
_IN_A_URL = re.compile(r"(?<=://)(?!\.\.\.@)(?:[^\s:/]*:\S*|[^\s:/@]{16,})@")
_ASSIGNED = re.compile(
    rf"""({_SECRET}["']?(?:=|: ?)["']?)(?![\d.,]+(?:\s|$)|\$\{{)[\w+/=%!@*~.-]{{{_SHORTEST},}}""", re.IGNORECASE
)


def without_secrets(text: str) -> str:
    """Leaves out a URL's user and password, what follows a name such as `token=`, and such variables' values."""
    for name, value in os.environ.items():
        if len(value) >= _SHORTEST and _SECRET_NAME.search(name) and not os.path.isabs(value):  # noqa: PTH117
            text = text.replace(value, "...")
    return _ASSIGNED.sub(r"\1...", _IN_A_URL.sub("...@", text))


def holds_secret(name: str, value: object) -> bool:
    text = f"{name}={value}"
    return without_secrets(text) != text
