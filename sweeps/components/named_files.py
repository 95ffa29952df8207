"""The files that a component's arguments name. Their checksums follow its revision, and so enter its id.

Such a revision reads `1 {"pay.txt": "CHECKSUM"}`. One that lists no file asks for none.
"""

import json
from collections.abc import Mapping

from lcs_core import InputError
from lcs_core.paths import checksum_of_file
from lcs_core.store.schema import Component


def with_files(revision: str, checksums: Mapping[str, str]) -> str:
    return f"{revision} {json.dumps(checksums, sort_keys=True)}" if checksums else revision


def changed_file(component: Component) -> str | None:
    """Why this process would not read what was planned, if it would not."""
    for name, planned in component.named_files.items():
        if (found := checksum_of_file(name)) is None:
            return f"{component.label} was planned with the file {name}, which cannot be read from this working folder"
        if found != planned:
            return f"{component.label} was planned with other content in the file {name} than it has here and now"
    return None


def check_files(*components: Component) -> None:
    for reason in filter(None, map(changed_file, components)):
        raise InputError(reason)
