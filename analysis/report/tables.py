"""The report's tables: text to read, with numbers to sort by."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import pandas as pd

from lcs_core.errors import count

from ..claims.verdicts import DIFFERS
from ..frames import swept_settings as sweep
from ..frames.metrics import is_setting
from ..frames.reading import number, rounded_texts, span, text_of
from ..stats.across_tasks.scores import UNRANKED
from ..stats.summary import PROBLEMS, beside_the_mean

MAX_ROWS = 2000
_MAX_ERROR_LENGTH = 600
_RULES = 15


class Column(NamedTuple):
    title: str
    texts: list[str]
    keys: list[str] | None = (
        None  # of figures: every digit, for sorting and for a download. An interval's has both ends
    )
    role: str = ""  # "interval", or "filtered" for one that a reader can select rows by
    marks: list[str] | None = None  # words that the page's style sheet knows
    links: list[str] | None = None  # anchors within the page

    @property
    def classes(self) -> str:
        return f"{'figure' * (self.keys is not None)} {self.role}".strip()


class Table(NamedTuple):
    title: str
    note: str
    columns: list[Column]

    @property
    def slug(self) -> str:
        return re.sub(r"\W+", "-", self.title.lower())

    def rows(self) -> Iterator[tuple[tuple[str, str | None, str | None, str | None], ...]]:
        """Each cell's text, key, mark and link."""
        nothing = [None] * len(self.columns[0].texts)
        cells = [
            zip(each.texts, each.keys or nothing, each.marks or nothing, each.links or nothing, strict=True)
            for each in self.columns
        ]
        return zip(*cells, strict=True)


def words(title: str, values: pd.Series) -> Column:
    is_numeric = pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values)
    return Column(title, rounded_texts(values).tolist(), _keys(values) if is_numeric else None)


def filtered(title: str, values: pd.Series) -> Column:
    return words(title, values)._replace(role="filtered")


def verdicts(title: str, values: pd.Series) -> Column:
    return filtered(title, values)._replace(marks=values.tolist())


def figures(title: str, values: pd.Series, write: Callable[[Any], str] = number) -> Column:
    return Column(title, [*map(write, values)], _keys(values))


def interval(
    rows: pd.DataFrame, title: str = "95% interval", low: str = "low", high: str = "high", write: Any = span
) -> Column:
    about = rows.reindex(columns=["no_interval", "n"])
    reasons = about["no_interval"].astype(object).where(about["no_interval"].notna() & (about["n"] != 0), "")
    texts = [write(*ends) or reason for *ends, reason in zip(rows[low], rows[high], reasons, strict=True)]
    keys = [" ".join(ends).strip() for ends in zip(_keys(rows[low]), _keys(rows[high]), strict=True)]
    return Column(title, texts, keys, "interval")


def _keys(values: pd.Series) -> list[str]:
    return [text_of(value).replace("inf", "Infinity") for value in values.tolist()]


def _percent(share: float) -> str:
    return "" if pd.isna(share) else f"{share:.1%}"


def _p(value: float) -> str:
    return "< 0.0001" if value < 1e-4 else "" if pd.isna(value) else f"{value:.2g}"


def _first(rows: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    return rows[:MAX_ROWS], f" These are the first {MAX_ROWS:,} of {len(rows):,} rows." * (len(rows) > MAX_ROWS)


def _settings(rows: pd.DataFrame) -> list[Column]:
    rows = rows.assign(algorithm=sweep.algorithm_names(rows)).drop(columns="algorithm_option", errors="ignore")
    shown = [name for name in rows if is_setting(name) and (name == "env" or rows[name].nunique(dropna=False) > 1)]
    return [filtered(sweep.short_name(rows, name), rows[name]) for name in shown]


def _problems(rows: pd.DataFrame) -> list[Column]:
    return [words(name.replace("_", " "), rows[name]) for name in PROBLEMS if name in rows and rows[name].any()]


def summary_table(summary: pd.DataFrame, robust: Mapping[str, pd.DataFrame], names: pd.Series | None) -> Table:
    """`robust` has tables of `estimate`, by statistic. `names` are shown where the settings do not give them."""
    rows, cut = _first(summary)
    ranks = figures("rank", rows["rank"])._replace(
        texts=[f"{'=' * (row.tied > 0)}{row.rank}" for row in rows.itertuples()]
    )
    named = [] if names is None else [words("name", rows["config_id"].map(names))]
    columns = [ranks, *named, *_settings(rows), figures("mean", rows["mean"]), interval(rows)]
    columns += [words("n", rows["n"]), *_problems(rows), figures("sd", rows["sd"])]
    for statistic, table in robust.items():
        found, title = table.set_index("config_id").reindex(rows["config_id"]), statistic.replace("iqm", "IQM")
        columns += [figures(title, found[statistic])]
        columns += [interval(found, f"{title} interval")] * bool(found["low"].notna().any())
    columns += [figures(name, rows[name]) for name in beside_the_mean(rows)]
    note = "Best first; = marks a tie. IQM is the mean of the middle half of the runs."
    return Table("Configurations", note + cut, [*columns, words("config_id", rows["config_id"])])


def comparison_table(comparison: pd.DataFrame) -> Table:
    rows, cut = _first(comparison)
    columns = [
        filtered("env", rows["env"]),
        filtered("configuration", rows["label"]),
        filtered("baseline", rows["baseline"]),
    ]
    columns += [verdicts("verdict", rows["verdict"])]
    if "same_protocol" in rows:
        columns += [words("protocols", rows["same_protocol"].map({True: "same", False: "different"}))]
    columns += [words("n", rows["n"]), *_problems(rows), figures("difference", rows["difference"]), interval(rows)]
    columns += [figures("Hedges' g", rows["effect_size"]), figures("p", rows["p"], _p)]
    columns += [figures("Holm's p", rows["p_holm"], _p)]
    columns += [words("test", rows["paired"].map({True: "paired", False: "Welch"}).where(rows["p"].notna()))]
    note = (
        f"Each mean less its baseline's. Holm's p is corrected for {count(int(comparison['p'].count()), 'comparison')}."
    )
    return Table("Against the baseline", note + cut, columns)


def best_table(best: pd.DataFrame, names: pd.Series) -> Table:
    rows, cut = _first(best)
    columns = [words("env", rows["env"]), words("configuration", rows["config_id"].map(names))]
    columns += [words("tied with", rows["tied"])] * bool(rows["tied"].any())
    columns += [words("out of", rows["candidates"]), figures("mean on even seeds", rows["chosen_mean"])]
    columns += [figures("mean on odd seeds", rows["mean"]), interval(rows), words("n", rows["n"]), *_problems(rows)]
    note = "Chosen on the even seeds. Quote its mean on the odd ones, which the luck of that choice does not flatter."
    return Table("The best configuration", note + cut, columns)


def effects_table(effects: pd.DataFrame) -> Table:
    columns = [filtered("env", effects["env"]), words("term", effects["term"]), words("df", effects["df"])]
    columns += [figures("share of variance", effects["share"], _percent)]
    columns += [figures("F", effects["F"]), figures("p", effects["p"], _p), words("seeds", effects["seeds"])]
    columns += [words("runs left out", effects["left_out"])] * bool(effects["left_out"].any())
    return Table("Main effects and interactions", "Analysis of variance, with each seed as a block.", columns)


def importance_table(importance: pd.DataFrame, is_logarithmic: bool) -> Table:
    rows, cut = _first(importance[(importance["kind"] != "pair") | (importance["share"] >= 0.001)])
    columns = [filtered("env", rows["env"]), words("term", rows["term"]), filtered("kind", rows["kind"])]
    columns += [figures("share", rows["share"], _percent)]
    columns += [interval(rows, write=lambda low, high: "" if pd.isna(low) else f"{low:.1%} to {high:.1%}")]
    columns += [figures("seed noise", rows["seed_noise"], _percent)]
    columns += [figures("model's fit", rows["fit"], _percent)] * bool(rows["fit"].notna().any())
    note = (
        f"Shares of the variation between configurations{', on a log scale' * is_logarithmic}, over the values that "
        "were tried. Seed noise is a share of the variance between single runs. Pairs under 0.1% are left out."
    )
    envs_of = rows.drop_duplicates("env").groupby("note", sort=False)["env"]
    notes = [f"In {', '.join(envs)}: {text}" for text, envs in envs_of if text]
    return Table("What matters", " ".join([note + cut, *notes]), columns)


def speed_table(areas: pd.DataFrame, names: pd.Series, title: str) -> Table:
    rows = areas[areas["n"] > 0]
    columns = [
        filtered("env", rows["env"]),
        words("configuration", rows["config_id"].map(names)),
        words("n", rows["n"]),
    ]
    columns += [*_problems(rows), figures("mean height", rows["mean"]), interval(rows)]
    note = f"{title}: the area under each drawn curve over its length, as far as all runs in its environment got."
    return Table("Learning speed", note, columns)


def task_table(by_task: pd.DataFrame, methods: list[str]) -> Table:
    tasks, cut = _first(by_task[["task"]].drop_duplicates())
    columns = [words("task", tasks["task"])]
    for method in methods:
        rows = by_task[by_task["method"] == method].set_index("task").reindex(tasks["task"])
        texts = [(number(row.mean) or "none") + "†" * (row.standing == UNRANKED) for row in rows.itertuples()]
        columns.append(Column(method, texts, _keys(rows["mean"]), marks=rows["standing"].tolist()))
    note = (
        f"Means of {' or '.join(by_task['metric'].unique())}. Bold: the best of its task. Underlined: not "
        "distinguishable from the best, by t tests at the 5% level with Holm's correction in each row. "
        "† Some runs failed, are missing, have no value or were cut short."
    )
    return Table("Tasks by methods", note + cut, columns)


def ranks_table(ranks: pd.DataFrame, aggregates: pd.DataFrame | None) -> Table:
    rows, cut = _first(ranks)
    columns = [words("method", rows["method"]), figures("mean rank", rows["mean_rank"])]
    if aggregates is not None:
        found = aggregates.set_index("method").reindex(rows["method"])
        columns += [figures("IQM score", found["iqm"]), interval(found)]
    note = "Rank 1 is the best of a task. A score is 0 for a random walk, and 1 for the best that is attainable."
    return Table("Ranks and scores", note + cut, columns)


def pairs_table(chances: pd.DataFrame, differences: pd.DataFrame | None, methods: list[str]) -> Table:
    """Each pair once, with the method of the better mean rank first."""
    order = chances[["method", "other"]].map(methods.index)
    rows = chances.loc[order[order["method"] < order["other"]].sort_values(["method", "other"]).index]
    columns = [filtered("method", rows["method"]), filtered("other", rows["other"])]
    columns += [figures("probability of improvement", rows["probability"]), interval(rows)]
    if differences is not None and differences["p"].notna().any():
        columns += [figures("corrected p of the ranks", rows.merge(differences, "left")["p"], _p)]
    return Table(
        "Pairs of methods", "The chance that a run of the method beats one of the other, in a random task.", columns
    )


def rules_table(rules: pd.DataFrame, about: str) -> Table:
    """Where rules have a fitness, their strength is a prediction, which says nothing of how good a rule is."""
    parts = ["condition", "action", *["effect"] * bool(rules["effect"].str.len().any())]
    numbers = rules.select_dtypes("number").dropna(axis="columns", how="all")
    details = [name for name in numbers if name not in ("seed", "strength", "numerosity", "copies")]
    copies = numbers.get("numerosity", 1)
    alike = rules.assign(copies=copies).groupby(parts, dropna=False, sort=False)
    merged = alike[details].mean().assign(copies=alike["copies"].sum(), strength=alike["strength"].sum(min_count=1))
    by_fitness = "fitness" in details
    top = merged.sort_values("fitness" if by_fitness else "strength", ascending=False, kind="stable")[:_RULES]
    top = top.reset_index()
    columns = [words(name, top[name]) for name in (*parts, "copies")]
    title = "strength" if "numerosity" in numbers else "total strength"
    columns += [figures(title, top["strength"])] * bool(top["strength"].notna().any())
    columns += [figures(name.replace("_", " "), top[name], _detail) for name in details]
    order = "The fittest" if by_fitness else "The strongest" if top["strength"].notna().any() else "The first"
    return Table("Strongest rules", f"{order} {len(top)} of the {len(merged):,} distinct rules of {about}", columns)


def _detail(value: float) -> str:
    return f"{value:.0f}" if value % 1 == 0 else f"{value:.3g}" if abs(value) < 999 else number(value)


def failures_table(failed: pd.DataFrame, names: pd.Series) -> Table:
    """`names` says which environment and configuration each config_id is."""
    errors = failed["error"].fillna("")
    errors = errors.map({error: _brief(error) for error in errors.unique()})
    by_error = failed.groupby(errors, sort=False)
    kinds = by_error.agg(runs=("seed", "size"), config_id=("config_id", "first"), seed=("seed", "first"))
    rows, cut = _first(kinds.sort_values("runs", ascending=False, kind="stable").reset_index())
    columns = [words("runs", rows["runs"]), words("error", rows["error"])]
    columns += [words("first in", rows["config_id"].map(names)), words("seed", rows["seed"])]
    note = "No mean includes these runs, and they count against their configurations. lcs status has the tracebacks."
    return Table("Failed runs", note + cut, columns)


def _brief(error: str) -> str:
    """The message, which comes first, and the innermost place of its traceback."""
    message, *frames = error.split('\n  File "')
    message = message[:_MAX_ERROR_LENGTH] + "…" * (len(message) > _MAX_ERROR_LENGTH)
    return message + "".join('\n  File "' + frame.partition("\n")[0] for frame in frames[-1:])


def claims_table(claims: pd.DataFrame, anchors: Mapping[str, str]) -> Table:
    """`anchors` has the figure of each source that has one."""
    columns = [
        filtered("source", claims["source"])._replace(links=[anchors.get(each, "") for each in claims["source"]])
    ]
    columns += [
        words("claim", claims["claim"]),
        verdicts("verdict", claims["verdict"]),
        words("published", claims["published"]),
    ]
    columns += [
        figures("ours", claims["ours"], lambda value: f"{value:.0f}" if value % 1 == 0 else number(value)),
        interval(claims),
    ]
    columns += [interval(claims, "means of 10 runs", "ten_run_low", "ten_run_high")]
    columns += [words(name, claims[name]) for name in ("n", "rule", "note")]
    note = f"Verdicts: {verdict_counts(claims)}. Those that differ come first, and those not tested last."
    return Table("Claims", note, [column for column in columns if any(column.texts)])


def verdict_counts(claims: pd.DataFrame) -> str:
    counts = claims["verdict"].value_counts().items()
    return ", ".join(f"{n} {'differ' if verdict == DIFFERS and n > 1 else verdict}" for verdict, n in counts)
