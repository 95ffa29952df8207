"""A sweep's results in the room that a terminal has."""

import pandas as pd

from lcs_analysis.frames.results import Results
from lcs_analysis.stats.remarks import remarks
from lcs_analysis.stats.samples import Samples
from lcs_analysis.stats.sensitivity.importance import sentence, what_matters
from lcs_analysis.stats.summary import TERMINAL_COLUMNS, as_text, samples_of, summary_of, width_of

from .display import say, show_table

_FIRST_OF_A_SAMPLE = 10
_ENVS_WITH_IMPORTANCE = 4


def show_summary(results: Results, metric: str | None = None) -> None:
    table, notes = overview(results, metric)
    show_table(list(table.columns), table.itertuples(index=False), len(table), "The report has them all.")
    if notes:
        say("\n" + "\n".join(notes))


def overview(results: Results, metric: str | None = None) -> tuple[pd.DataFrame, list[str]]:
    """The summary as text, and sentences to go below it."""
    results, samples = samples_of(results, metric)
    summary = summary_of(results, samples)
    shares, matters = _importance(samples)
    if not samples.design.is_sampled:
        return as_text(summary, TERMINAL_COLUMNS), remarks(summary) + matters
    first = summary.sort_values("rank", kind="stable").groupby("env").head(_FIRST_OF_A_SAMPLE).sort_index()
    table, about = _narrowed(as_text(first), shares)
    if len(first) < len(summary):
        # Where each task has one configuration, as when a setting of the environment is sampled, none is the best.
        luck = " Luck flatters the first of many." if summary["rivals"].any() else ""
        about.insert(0, f"These are the first {len(first)} of {len(summary):,}; the report has them all.{luck}")
    return table, about + remarks(summary) + matters


def _importance(samples: Samples) -> tuple[pd.Series, list[str]]:
    """The greatest share of each setting, by its name without the prefix, and a sentence per environment."""
    envs = samples.design.envs
    if len(samples.design.factors.columns) < 2:
        return pd.Series(dtype=float), []
    is_shown = envs.isin(envs.unique()[:_ENVS_WITH_IMPORTANCE]).to_numpy()
    table = what_matters(samples.where(is_shown[samples.judged["position"]]))
    if not samples.design.is_sampled:
        table = table.dropna(subset="share")
    shares = table.groupby(["env", table["setting"].astype("str").str.removeprefix("algorithm.")])["share"].sum()
    return shares.groupby(level=1).max(), [f"{env}: {sentence(rows)}" for env, rows in table.groupby("env", sort=False)]


def _narrowed(table: pd.DataFrame, shares: pd.Series) -> tuple[pd.DataFrame, list[str]]:
    """To fit, what all rows share moves below the table, and then the settings that matter least are left out."""
    if width_of(table) <= TERMINAL_COLUMNS or len(table) < 2:
        return table, []
    settings = [name for name in table.columns[: table.columns.get_loc("n")] if name not in ("env", "algorithm")]
    same = [name for name in table if table[name].nunique() == 1]
    shared = ", ".join(f"{name} {table[name].iloc[0]}" for name in same if table[name].iloc[0])
    table, notes, hidden = table.drop(columns=same), [f"In each row: {shared}."] if shared else [], list[str]()
    least_first = shares.reindex([name for name in settings if name in table]).fillna(0).sort_values(kind="stable")
    for name in least_first.index[:-1]:
        if width_of(table) > TERMINAL_COLUMNS:
            table, hidden = table.drop(columns=name), [name, *hidden]
    if hidden:
        notes.append(f"For lack of room, these are not shown: {', '.join(hidden)}.")
    return table, notes
