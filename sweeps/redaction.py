"""Keeping passwords and tokens out of result folders, logs and pages, all of which get passed around."""

import functools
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
    for name in filter(_names_a_secret, os.environ):
        if len(value := os.environ.get(name, "")) >= _SHORTEST and not os.path.isabs(value):  # noqa: PTH117
            text = text.replace(value, "...")
    return _ASSIGNED.sub(r"\1...", _IN_A_URL.sub("...@", text))


@functools.cache
def _names_a_secret(variable: str) -> bool:
    """Asked of every variable for every cell of a table."""
    return bool(_SECRET_NAME.search(variable))


def holds_secret(name: str, value: object) -> bool:
    text = f"{name}={value}"
    return without_secrets(text) != text
