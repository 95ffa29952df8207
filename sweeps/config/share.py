"""The setting `share`: which part of a sweep this command computes."""

import re
from typing import Any

from lcs_core import InputError
from lcs_core.store.shares import MAX_SHARES, Share


def read_share(value: Any) -> Share:
    """From I/N. I runs from 0 to N, and N is the same part as 0, so that an array may be numbered from 0 or from 1."""
    match = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", str(value))
    if not match:
        hint = ". If I is a shell variable, it is not set" if str(value).startswith("/") else ""
        raise InputError(f"share must be I/N, as in share=0/8 for the first of 8 parts, not '{value}'{hint}")
    number, parts = map(int, match.groups())
    if not 1 <= parts <= MAX_SHARES:
        raise InputError(f"share={value}: a sweep has from 1 to {MAX_SHARES:,} shares")
    if number > parts:
        raise InputError(f"share={value}: there are {parts:,} shares, numbered from 0 to {parts - 1} or 1 to {parts}")
    return Share(number % parts, parts)
