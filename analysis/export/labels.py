"""New names for the texts of a table, as `--label` gives them."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from lcs_core import InputError

_LISTED = 40


class Labels:
    """Each replaces a whole heading or cell."""

    def __init__(self, new_names: Mapping[str, str]) -> None:
        self._new_names = new_names
        self._seen: dict[str, None] = {}

    def of(self, cell: Any) -> Any:
        if not isinstance(cell, str):
            return cell
        self._seen[cell] = None
        return self._new_names.get(cell, cell)

    def applied_to(self, frame: pd.DataFrame) -> pd.DataFrame:
        if not self._new_names:
            return frame
        texts = frame.select_dtypes(exclude=["number", "bool", "category"])
        renamed = frame.rename(columns=self.of)
        for heading in renamed.columns[renamed.columns.duplicated()]:
            raise InputError(f"The labels would give two columns the heading '{heading}'")
        return renamed.assign(**{self.of(name): column.map(self.of) for name, column in texts.items()})

    def check_all_used(self) -> None:
        for name in sorted(self._new_names.keys() - self._seen.keys()):
            texts = [text for text in self._seen if text]
            raise InputError(f"The table has no text '{name}'. Among those it has: {'; '.join(texts[:_LISTED])}")
