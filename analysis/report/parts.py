"""What a page is made of: sections of text, tables and figures. `page.write_page` turns them into HTML."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import pandas as pd

from ..figures.drawing import Drawing
from ..frames.reading import number, percent, rounded_texts, span, text_of
from ..numerics.intervals import LEVEL

MAX_ROWS = 2000
FIGURE_WIDTH = 3.6
"""In inches, for `figures.for_paper`. A figure of one such panel is legible on a phone, and two fit across a sheet."""


class Text(NamedTuple):
    """A paragraph. `link` is the anchor of its evidence."""

    text: str
    style: Literal["", "lead", "note", "warning", "code"] = ""
    link: str = ""


class Column(NamedTuple):
    title: str
    texts: list[str]
    keys: list[str] | None = None  # of figures: every digit, for sorting and for a download. An interval has two
    role: str = ""  # "interval"; "filtered" if it selects rows; "code"; "minor" if paper lacks room
    marks: list[str] | None = None  # words that the page's style sheet knows
    links: list[str] | None = None  # anchors within the page

    def minor(self) -> "Column":
        return self._replace(role=f"{self.role} minor")


class Table(NamedTuple):
    title: str
    note: str
    columns: list[Column]

    @property
    def slug(self) -> str:
        return slug_of(self.title)

    def rows(self) -> Iterator[tuple[tuple[str | None, ...], ...]]:
        """Each cell's text, key, mark, link and role."""
        size = len(self.columns[0].texts)
        parts: Any = [(each.texts, each.keys, each.marks, each.links, [each.role] * size) for each in self.columns]
        return zip(*(zip(*(part or [None] * size for part in column), strict=True) for column in parts), strict=True)


class Explorer(NamedTuple):
    """The numbers behind an interactive figure."""

    data: dict[str, Any]


Block = Text | Table | Drawing | Explorer


@dataclass
class Section:
    """One without blocks is left out. Drawings that follow each other stand side by side where there is room.

    Its anchor is `slug_of(title)`. A table's is that, "-" and its own slug, and a drawing's is "figure-" and its name.
    `methods` are its sentences for the paragraph at the end of the page.
    """

    title: str
    blocks: list[Block] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)


def slug_of(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower())


def first_rows(rows: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """As many as a table holds, and the end of its note."""
    return rows[:MAX_ROWS], f" These are the first {MAX_ROWS:,} of {len(rows):,} rows." if len(rows) > MAX_ROWS else ""


def words(title: str, values: pd.Series) -> Column:
    is_numeric = pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values)
    return Column(title, rounded_texts(values).tolist(), _keys(values) if is_numeric else None)


def filtered(title: str, values: pd.Series) -> Column:
    return words(title, values)._replace(role="filtered")


def verdicts(title: str, values: pd.Series) -> Column:
    return filtered(title, values)._replace(marks=values.tolist())


def figures(title: str, values: pd.Series, write: Callable[[Any], str] = number) -> Column:
    return Column(title, ["" if pd.isna(value) else write(value) for value in values.tolist()], _keys(values))


def marked(name: str, rows: pd.DataFrame) -> Column:
    """That column's figures, each with its row's `marks`."""
    column = figures(name, rows[name])
    return column._replace(texts=[text + marks for text, marks in zip(column.texts, rows["marks"], strict=True)])


def interval(rows: pd.DataFrame, of: str = "") -> Column:
    """From `low` to `high`, under the rows' own level. Where there is none, `no_interval` says why."""
    about = rows.reindex(columns=["no_interval", "n", "level"])
    reasons = about["no_interval"].astype(object).where(about["no_interval"].notna() & (about["n"] != 0), "")
    ends = zip(rows["low"], rows["high"], reasons, strict=True)
    texts = [reason if pd.isna(low) else span(low, high) for low, high, reason in ends]
    keys = [" ".join(each).strip() for each in zip(_keys(rows["low"]), _keys(rows["high"]), strict=True)]
    level = next(iter(about["level"].dropna()), LEVEL)
    return Column(f"{of} {percent(level)} interval".strip(), texts, keys, "interval")


def _keys(values: pd.Series) -> list[str]:
    return [text_of(value).replace("inf", "Infinity") for value in values.tolist()]
