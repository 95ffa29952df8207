"""Where a user says that a folder or a file is: on this machine, or in a bucket. No URL is taken for a local path."""

import os
import re
from pathlib import Path
from typing import TypeAlias

from ...errors import InputError
from ...paths import URL, user_path
from .s3 import Url

Place: TypeAlias = Path | Url
Location: TypeAlias = str | os.PathLike[str] | Url

_BUCKET = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{1,254}")


def locate(location: Location) -> Place:
    """A path, or an s3:// URL. Any other URL raises InputError, whose message leaves out what may be secret."""
    if isinstance(location, Url):
        return location
    if not (match := URL.fullmatch(os.fspath(location))):
        return user_path(location)
    scheme = match["scheme"]
    if scheme.lower() != "s3":
        raise InputError(f"{scheme}:// cannot be used. Give a path on this machine, or s3://BUCKET/PREFIX")
    bucket, *parts = match["rest"].split("/")
    if "?" in match["rest"] or "@" in bucket or (":" in bucket and "@" in match["rest"]):
        raise InputError(
            "An s3:// URL takes no credentials or options, since commands are stored with their results. Set "
            "AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL, and give s3://BUCKET/PREFIX"
        )
    if not _BUCKET.fullmatch(bucket) or {".", ".."} & set(parts):
        raise InputError(
            "An s3:// URL is s3://BUCKET/PREFIX, with no . or .. in it. A server's address goes in AWS_ENDPOINT_URL"
        )
    return Url(bucket, "/".join(filter(None, parts)))
