"""The report's tables: text to read, with numbers to sort by."""

import pandas as pd

from lcs_core.errors import count

from ..frames.labels import short_name, task_names
from ..stats.estimates import middle_means
from ..stats.remarks import mean_texts
from ..stats.samples import PROBLEMS
from ..stats.summary import beside_the_mean
from .analysis import Analysis
from .parts import Column, Table, figures, filtered, first_rows, interval, verdicts, words

_MAX_ERROR_LENGTH = 600
_SETTINGS_ON_PAPER = 5


def p_text(value: float) -> str:
    return "< 0.0001" if value < 1e-4 else f"{value:.2g}"


def _problems(rows: pd.DataFrame) -> list[Column]:
    return [words(name.replace("_", " "), rows[name]) for name in PROBLEMS if rows[name].any()]


def _task(analysis: Analysis, rows: pd.DataFrame) -> Column:
    return filtered("task", rows["config_id"].map(task_names(analysis.design)))


def summary_table(analysis: Analysis, title: str, note: str) -> Table:
    rows, design, samples = analysis.listed, analysis.design, analysis.samples
    marks = ["=" if tied else "" for tied in rows["tied"]]
    ranks = figures("rank", rows["rank"], str)
    columns = [ranks._replace(texts=[*map(str.__add__, marks, ranks.texts)]), filtered("env", rows["env"])]
    if analysis.is_numbered:
        columns.append(words("name", rows["config_id"].map(analysis.names)))
    settings = design.factors.assign(algorithm=design.algorithms).loc[rows["config_id"]]
    shown = [name for name in dict.fromkeys(["algorithm", *settings]) if settings[name].nunique(dropna=False) > 1]
    for place, name in enumerate(shown):
        column = filtered(short_name(rows, name), settings[name])
        columns.append(column if place < _SETTINGS_ON_PAPER else column.minor())
    metrics = rows["metric"].unique()
    if len(metrics) > 1:
        columns.append(words("metric", rows["metric"]))
    mean = figures(metrics[0] if len(metrics) == 1 else "mean", rows["mean"])._replace(texts=mean_texts(rows))
    is_tested = not analysis.search and rows["rivals"].any()
    mean = mean._replace(marks=rows["standing"].tolist()) if is_tested else mean
    columns += [mean, interval(rows), words("n", rows["n"])]
    if is_tested:
        columns.append(filtered("standing", rows["standing"].replace("unsound", "no rank")))
    columns += _problems(rows)
    columns += [figures(name, values).minor() for name, values in beside_the_mean(rows).items()]
    columns.append(figures("sd", rows["sd"]).minor())
    is_listed = design.ids.isin(rows["config_id"])[samples.judged["position"]]
    for name, statistic in {"median": "median", "IQM": "iqm"}.items() if rows["n"].max() > 2 else ():
        found = middle_means(samples.where(is_listed), statistic).loc[rows["config_id"]]
        columns.append(figures(name, found[statistic]).minor())
        if found["low"].notna().any():
            columns.append(interval(found, name).minor())
    if len(rows) < len(design.ids):
        note += f" These are {len(rows):,} of {len(design.ids):,} rows; lcs export has them all."
    return Table(title, note, [*columns, words("config_id", rows["config_id"]).minor()])


def comparison_table(analysis: Analysis) -> Table:
    rows, cut = first_rows(analysis.comparison)
    columns = [_task(analysis, rows), filtered("configuration", rows["label"]), filtered("baseline", rows["baseline"])]
    columns += [verdicts("verdict", rows["verdict"]), figures("difference", rows["difference"]), interval(rows)]
    note = "Each mean less its baseline's."
    if tests := int(analysis.comparison["p"].count()):
        note += f" A verdict goes by Holm's p, which allows for {count(tests, 'comparison')}; the intervals do not."
        kinds = rows["paired"].map({True: "paired", False: "Welch"}).mask(rows["low"].isna(), "sign")
        minor = [figures("p", rows["p"], p_text), words("test", kinds.where(rows["p"].notna()))]
        minor.append(figures("Hedges' g", rows["effect_size"]))
        columns += [figures("Holm's p", rows["p_holm"], p_text), *map(Column.minor, minor)]
    return Table("Differences", note + cut, [*columns, words("n", rows["n"]), *_problems(rows)])


def held_out_table(analysis: Analysis, best: pd.DataFrame) -> Table:
    rows, cut = first_rows(best)
    columns = [_task(analysis, rows), words("configuration", rows["config_id"].map(analysis.names))]
    columns += [words("out of", rows["candidates"]), figures("mean on even seeds", rows["chosen_mean"])]
    columns += [figures("mean on odd seeds", rows["mean"]), interval(rows), words("n", rows["n"])]
    note = "Luck flatters the best of many. This one is chosen on the even seeds, so its mean on the odd ones is fair."
    return Table("The best configuration, on other seeds", note + cut, columns)


def effects_table(effects: pd.DataFrame) -> Table:
    columns = [filtered("env", effects["env"]), words("term", effects["term"]), words("df", effects["df"])]
    columns += [figures("F", effects["F"]), figures("p", effects["p"], p_text), words("seeds", effects["seeds"])]
    if effects["left_out"].any():
        columns.append(words("runs left out", effects["left_out"]))
    return Table("Main effects and interactions", "Analysis of variance, with each seed as a block.", columns)


def failures_table(failed: pd.DataFrame, names: pd.Series) -> Table:
    """`names` says which environment and configuration each config_id is."""
    errors = failed["error"].fillna("")
    by_error = failed.groupby(errors.map({error: _brief(error) for error in errors.unique()}), sort=False)
    kinds = by_error.agg(runs=("seed", "size"), config_id=("config_id", "first"), seed=("seed", "first"))
    rows, cut = first_rows(kinds.sort_values("runs", ascending=False, kind="stable").reset_index())
    columns = [words("runs", rows["runs"]), words("error", rows["error"])._replace(role="code")]
    columns += [words("first in", rows["config_id"].map(names)), words("seed", rows["seed"])]
    return Table("By error", "No mean includes these runs. lcs status has the tracebacks." + cut, columns)


def _brief(error: str) -> str:
    """The message, which comes first, and the innermost place of its traceback."""
    message, *frames = error.split('\n  File "')
    if len(message) > _MAX_ERROR_LENGTH:
        message = message[:_MAX_ERROR_LENGTH] + "…"
    return message + "".join('\n  File "' + frame.partition("\n")[0] for frame in frames[-1:])
