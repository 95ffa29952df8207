"""A folder's tables as files for other programs. Whatever a user named stays text in each of them."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from lcs_core.errors import InputError, suggest
from lcs_core.store.files.filesystem import write_file
from lcs_core.store.files.locations import Location, locate
from lcs_core.store.table_schemas import TABLES

from ..frames.declarations import DECLARATIONS
from ..frames.reading import text_of
from ..frames.results import KEY, Results
from ..stats import selection
from ..stats.derived import with_metric
from ..stats.summary import summarize, task_table
from . import markup
from .labels import Labels

_FORMULA_STARTS = ("=", "+", "-", "@")
_TABLES = ("runs", "summary", "tasks", "curves", "rules")


def export(
    results: Results,
    file: Location,
    summary: bool = False,
    *,
    table: str | None = None,
    select: Sequence[str] = (),
    metric: str | None = None,
    labels: Mapping[str, str] | None = None,
) -> None:
    """Write a row per run, or another of the folder's tables. The suffix gives the format.

    Args:
        results: An open folder.
        file: A .csv or .parquet file or, for the summary and the tasks, also .md or .tex. Missing folders are made.
        summary: Short for table="summary".
        table: "runs", the "summary" of `summarize`, "tasks" by methods as `stats.task_table` has them, or the
            "curves" or "rules" in long form, with their swept settings.
        select: The configurations to write, as in "env=woods1,woods7". By default, all.
        metric: What the summary or the tasks are of; by default, each task's own. The runs gain it as a column.
        labels: New texts for its headings and cells, by the old ones.

    Raises:
        InputError: The suffix or the table is another, the folder has none of what was asked for, or the file is among
            its tables or cannot be written.
    """
    path, name = locate(file), table or ("summary" if summary else "runs")
    suffix, is_condensed = path.suffix.lower(), name in ("summary", "tasks")
    if name not in _TABLES or (summary and name != "summary"):
        problem = "--summary names a table already" if summary else suggest(name, _TABLES)
        raise InputError(f"Cannot write the table '{name}'; {problem}")
    if suffix not in (".csv", ".parquet", ".md", ".tex"):
        raise InputError(f"{path} must end in .csv or .parquet or, for the summary and the tasks, in .md or .tex")
    if suffix in (".md", ".tex") and not is_condensed:
        raise InputError(
            f"{suffix} is for the summary or the tasks: add --summary, or export the {name} as .csv or .parquet"
        )
    if metric is not None and name in ("curves", "rules"):
        raise InputError(f"A metric is for the runs, the summary or the tasks, and not for the {name}")
    if path.resolve().parent in [(results.path / each).resolve() for each in TABLES]:
        raise InputError(f"{path} would be among the folder's own files, where it would be read as runs")

    search = selection.chosen_search(results, select)
    chosen, names = selection.select(search.results if search else results, select), Labels(labels or {})
    if is_condensed:
        frame = summarize(chosen, metric) if name == "summary" else task_table(chosen, metric)
    else:
        frame = with_metric(chosen, metric).runs if name == "runs" else _long_form(results, chosen, name)
    if suffix in (".md", ".tex"):
        write = markup.summary_table if name == "summary" else markup.tasks_table
        content = write(frame, names, markup.MARKDOWN if suffix == ".md" else markup.LATEX)
    else:
        content = csv_bytes(names.applied_to(frame)) if suffix == ".csv" else _parquet(names.applied_to(frame))
    names.check_all_used()
    write_file(path, content)


def _long_form(results: Results, chosen: Results, name: str) -> pd.DataFrame:
    rows = chosen.curves() if name == "curves" else chosen.populations()
    if rows.empty:
        hint = ". They are stored under record.population=true" if name == "rules" else ""
        raise InputError(f"These runs have no {name}{hint}")
    settings = results.design.axes.loc[rows["config_id"]].reset_index(drop=True)
    # A rule's detail of a plug-in must not replace a setting.
    own = rows.drop(columns=KEY).rename(columns=lambda column: f"rule.{column}" if column in settings else column)
    return pd.concat([rows[KEY], settings, own], axis=1)


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers keep every digit."""
    frame = frame.drop(columns=DECLARATIONS, errors="ignore")
    safe = frame.assign(**{name: frame[name].map(_inert) for name in frame.select_dtypes(exclude=["number", "bool"])})
    # With these line ends, a cell that holds either character is quoted.
    text = str(safe.rename(columns=_inert).to_csv(index=False, lineterminator="\r\n"))
    # Excel reads UTF-8 only after a byte-order mark, which some other readers trip over.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _inert(cell: Any) -> Any:
    is_live = isinstance(cell, str) and (cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r")))
    return f"'{cell}" if is_live else cell


def _parquet(frame: pd.DataFrame) -> bytes:
    """A column has one type, so a parameter that is a number here and a word there becomes text."""
    mixed = [name for name, column in frame.items() if pd.api.types.infer_dtype(column) in ("mixed", "mixed-integer")]
    return bytes(frame.assign(**{name: frame[name].map(text_of, "ignore") for name in mixed}).to_parquet(index=False))
