"""A folder's tables as files for other programs. Whatever a user named stays text in each of them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd

from lcs_core.errors import InputError, suggest
from lcs_core.store.files.filesystem import write_file
from lcs_core.store.files.locations import Location, locate
from lcs_core.store.table_schemas import TABLES

from ..frames.reading import text_of
from ..frames.results import Results
from ..frames.swept_settings import swept
from ..stats import selection
from ..stats.remarks import remarks, warn_about_the_metric
from ..stats.summary import as_text
from .labels import Labels
from .markup import LATEX, MARKDOWN, latex_table, markdown_table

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
        metric: The column that the summary or the tasks are of. By default, each environment's own.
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
    if metric is not None and not is_condensed:
        raise InputError(f"A metric is for the summary or the tasks, and not for the {name}")
    if path.resolve().parent in [(results.path / each).resolve() for each in TABLES]:
        raise InputError(f"{path} would be among the folder's own files, where it would be read as runs")
    if results.configs.empty:
        raise InputError(f"{results.path} has no runs, and none are planned")

    configs = selection.select(results.configs, select)
    writers: dict[str, Callable[[pd.DataFrame, Labels], bytes]] = {
        ".csv": lambda frame, names: csv_bytes(names.applied_to(frame)),
        ".parquet": lambda frame, names: _parquet(names.applied_to(frame)),
    }
    if name == "tasks":
        # These load SciPy's statistics, which the other tables do without.
        from ..stats import task_table
        from . import task_tables

        frame = task_table(results, metric, runs=configs)
        writers |= {".md": task_tables.markdown, ".tex": task_tables.latex}
    elif name == "summary":
        frame = selection.selected_summary(results, metric, configs)
        writers |= {".md": _markdown, ".tex": _latex}
    elif name == "runs":
        frame = results.runs[results.runs["config_id"].isin(configs["config_id"])] if select else results.runs
    else:
        frame = _long_form(results, name, configs)
    for own, rows in frame.groupby("metric") if is_condensed else ():
        warn_about_the_metric(rows, own, rows["mean"], False)
    names = Labels(labels or {})
    content = writers[suffix](frame, names)
    names.check_all_used()
    write_file(path, content)


def _long_form(results: Results, name: str, configs: pd.DataFrame) -> pd.DataFrame:
    rows = results.curves(configs) if name == "curves" else results.populations(configs)
    if rows.empty:
        hint = ". They are stored under record.population=true" if name == "rules" else ""
        raise InputError(f"These runs have no {name}{hint}")
    settings = swept(results.configs).loc[rows["config_id"]].reset_index(drop=True)
    key = ["config_id", "seed"]
    # A rule's detail of a plug-in must not replace a setting.
    own = rows.drop(columns=key).rename(columns=lambda column: f"rule.{column}" if column in settings else column)
    return pd.concat([rows[key], settings, own], axis=1)


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers keep every digit."""
    safe = frame.assign(**{name: frame[name].map(_inert) for name in frame.select_dtypes(exclude=["number", "bool"])})
    # With these line ends, a cell that holds either character is quoted.
    return str(safe.rename(columns=_inert).to_csv(index=False, lineterminator="\r\n")).encode()


def _inert(cell: Any) -> Any:
    is_live = isinstance(cell, str) and (cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r")))
    return f"'{cell}" if is_live else cell


def _parquet(frame: pd.DataFrame) -> bytes:
    """A column has one type, so a parameter that is a number here and a word there becomes text."""
    mixed = [name for name, column in frame.items() if pd.api.types.infer_dtype(column) in ("mixed", "mixed-integer")]
    return bytes(frame.assign(**{name: frame[name].map(text_of, "ignore") for name in mixed}).to_parquet(index=False))


def _text(summary: pd.DataFrame, labels: Labels, escapes: dict[int, str]) -> tuple[list[list[str]], int, list[str]]:
    """The header and the rows as escaped text, how many columns are of words, and the remarks."""
    table = as_text(summary)
    rows = [[labels.of(cell).translate(escapes) for cell in row] for row in [list(table), *table.to_numpy()]]
    return rows, list(table).index("n"), [remark.translate(escapes) for remark in remarks(summary)]


def _markdown(summary: pd.DataFrame, labels: Labels) -> bytes:
    return markdown_table(*_text(summary, labels, MARKDOWN))


def _latex(summary: pd.DataFrame, labels: Labels) -> bytes:
    return latex_table(*_text(summary, labels, LATEX))
