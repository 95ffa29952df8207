"""A sweep's results in the room that a terminal has."""

import pandas as pd

from lcs_analysis.frames import swept_settings as sweep
from lcs_analysis.frames.results import Results
from lcs_analysis.stats.remarks import remarks
from lcs_analysis.stats.sensitivity.importance import importance, sentence, spans_magnitudes
from lcs_analysis.stats.summary import TERMINAL_COLUMNS, as_text, summary_of, width_of
from lcs_analysis.stats.truncation import CAP

from .display import say, show_table

_BEST_OF_A_SAMPLE = 10
_ENVS_WITH_IMPORTANCE = 4


def show_summary(results: Results) -> None:
    table, notes = overview(results)
    show_table(list(table.columns), table.itertuples(index=False), len(table), "The report has them all.")
    if notes:
        say("\n" + "\n".join(notes))


def overview(results: Results) -> tuple[pd.DataFrame, list[str]]:
    """The summary as text, and sentences to go below it."""
    summary = summary_of(results.configs, results.outcomes, None, results.cells)
    notes = remarks(summary)
    shares, matters = _importance(results, summary)
    if not sweep.is_sampled(summary):
        return as_text(summary, TERMINAL_COLUMNS), notes + matters
    # Where each task has one configuration, as when a setting of the environment is sampled, none is the best.
    has_rivals = (summary["rank"] > 1).any()
    best = summary.sort_values("rank", kind="stable").groupby("env").head(_BEST_OF_A_SAMPLE).sort_index()
    table, about = _narrowed(as_text(best), shares)
    if len(best) < len(summary):
        shown = (
            f"the best {len(best)} of {len(summary):,}. Luck flatters the best of many"
            if has_rivals
            else (f"{len(best)} of {len(summary):,}")
        )
        about.insert(0, f"These are {shown}; the report has them all.")
    return table, about + notes + matters


def _importance(results: Results, summary: pd.DataFrame) -> tuple[pd.Series, list[str]]:
    """The greatest share of each setting, by its name without the prefix, and a sentence per environment."""
    shares, sentences = [pd.Series(dtype=float)], []
    for env in summary["env"].unique()[:_ENVS_WITH_IMPORTANCE]:
        rows = summary[(summary["env"] == env) & (summary["n"] > 0)]
        axes = sweep.factors(sweep.settings_of(rows))
        if (axes.nunique() > 1).sum() < 2 or rows["metric"].nunique() > 1:
            continue
        metric, outcomes = rows["metric"].iloc[0], results.outcomes
        runs = outcomes.merge(results.configs.loc[results.configs["env"] == env, ["config_id", *_needed(axes)]])
        log = spans_magnitudes(rows["mean"], runs[metric])
        table = importance(runs, metric, log=log)
        if table["share"].notna().any() or (len(table) and sweep.is_sampled(rows)):
            sentences.append(f"{env}: {sentence(table, log)}")
            shares.append(table.groupby(table["setting"].str.removeprefix("algorithm."))["share"].sum())
    return pd.concat(shares).groupby(level=0).max(), sentences


def _needed(axes: pd.DataFrame) -> list[str]:
    return list(dict.fromkeys([*axes, CAP]))


def _narrowed(table: pd.DataFrame, shares: pd.Series) -> tuple[pd.DataFrame, list[str]]:
    """To fit, what all rows share moves below the table, and then the settings that matter least are left out."""
    if width_of(table) <= TERMINAL_COLUMNS or len(table) < 2:
        return table, []
    settings = [name for name in table.columns[: table.columns.get_loc("n")] if name not in ("env", "algorithm")]
    same = [name for name in table if table[name].nunique() == 1]
    notes = [f"In each row: {', '.join(f'{name} {table[name].iloc[0]}' for name in same if table[name].iloc[0])}."]
    table, hidden = table.drop(columns=same), list[str]()
    for name in (
        shares.reindex([name for name in settings if name in table]).fillna(0).sort_values(kind="stable").index[:-1]
    ):
        if width_of(table) > TERMINAL_COLUMNS:
            table, hidden = table.drop(columns=name), [name, *hidden]
    return table, notes * bool(same) + [f"For lack of room, these are not shown: {', '.join(hidden)}."] * bool(hidden)
