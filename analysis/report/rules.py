"""The strongest rules of a run, with a key to them and the picture of what they do in their task."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from ..figures.drawing import Drawing, file_name
from ..figures.moves import draw_rules
from ..figures.style import entitle
from ..frames.reading import number
from ..stats.moves import task_key
from .analysis import Analysis
from .parts import Block, Table, Text, figures, words

_SHOWN = 15


class Rules(NamedTuple):
    name: str  # of the algorithm and the environment
    run: str
    rules: pd.DataFrame
    key: list[str]
    figure: Figure | None


def rules_of(analysis: Analysis, rows: pd.DataFrame) -> Iterator[Rules]:
    """For each environment and algorithm, the run in the middle of its first configuration that stored its rules."""
    results, judged, design = analysis.results, analysis.samples.judged.dropna(subset="value"), analysis.design
    is_recorded = design.settings["record.population"].astype(bool)
    rows = rows[rows["n"] > 0].assign(typed=rows["config_id"].map(design.algorithms))
    rows = rows.sort_values("config_id", key=lambda ids: ~ids.map(is_recorded), kind="stable")
    for row in rows.drop_duplicates(["env", "typed"]).sort_index().itertuples():
        runs = judged[judged["position"] == design.ids.get_loc(row.config_id)].sort_values("value", kind="stable")
        seeds = runs["seed"].tolist()
        if not is_recorded[row.config_id]:  # an environment may keep those of some seeds all the same
            kept = set(results.populations(pd.DataFrame({"config_id": [row.config_id]}))["seed"])
            seeds = [seed for seed in seeds if seed in kept]
        if not seeds:
            continue
        seed = seeds[(len(seeds) - 1) // 2]
        if (rules := results.populations(pd.DataFrame({"config_id": [row.config_id], "seed": [seed]}))).empty:
            continue
        name, label = f"{row.typed} in {row.env}", analysis.names[row.config_id]
        run = f"the median run (seed {seed}) of {label}"
        figure = draw_rules(results, row.config_id, rules)
        title = f"{name}, seed {seed}" if label == row.typed else f"{name}: {label}, seed {seed}"
        key = [*_key(rules), *task_key(results, row.config_id, rules)]
        yield Rules(name, run, rules, key, figure and entitle(figure, title))


def blocks_of(found: Rules) -> Iterator[Block]:
    yield rules_table(found.rules, found.name, found.run)
    if found.key:
        yield Text(" ".join(found.key), "note")
    if found.figure:
        yield Drawing(file_name("moves", found.name), f"{found.name}: the moves of {found.run}.", found.figure)


def rules_table(rules: pd.DataFrame, name: str, run: str) -> Table:
    """Where rules have a fitness, their strength is a prediction, which says nothing of how good a rule is."""
    parts = ["condition", "action", "effect"] if rules["effect"].str.len().any() else ["condition", "action"]
    if "class" in rules:
        parts.insert(1, "class")
    numbers = rules.select_dtypes("number").dropna(axis="columns", how="all")
    details = [name for name in numbers if name not in ("seed", "strength", "numerosity", "copies")]
    alike = rules.assign(copies=numbers.get("numerosity", 1)).groupby(parts, dropna=False, sort=False)
    merged = alike[details].mean().assign(copies=alike["copies"].sum(), strength=alike["strength"].sum(min_count=1))
    by_fitness = "fitness" in details
    keys = ["fitness", "copies"] if by_fitness else ["strength"]
    top = merged.sort_values(keys, ascending=False, kind="stable")[:_SHOWN]
    top = top.reset_index()
    columns = [words(part, top[part])._replace(role="code") for part in parts] + [words("copies", top["copies"])]
    if "strength" in numbers:
        columns.append(figures("strength" if "numerosity" in numbers else "total strength", top["strength"]))
    columns += [figures(detail.replace("_", " "), top[detail], _detail) for detail in details]
    order = "The fittest" if by_fitness else "The strongest" if "strength" in numbers else "The first"
    return Table(name, f"{order} {len(top)} of the {len(merged):,} distinct rules of {run}.", columns)


def _detail(value: float) -> str:
    return f"{value:.0f}" if value % 1 == 0 else f"{value:.3g}" if abs(value) < 999 else number(value)


def _key(rules: pd.DataFrame) -> Iterator[str]:
    """Only what the rules' own form shows to hold, since a plug-in may have any notation."""
    if rules["condition"].str.contains("#").any():
        yield "In a condition, # matches any value."
    if rules["effect"].str.len().any():
        yield "An effect is the view that the rule expects next, where # means no change."
    if {"fitness", "error"} <= set(rules):
        yield "Strength is the payoff that a rule predicts. Error is how far off that is, and fitness how accurate."
    if {"fitness", "error", "class"} <= set(rules):
        yield "A rule with a strength near 0 says that its class is wrong."
    if {"quality", "reward"} <= set(rules):
        yield "Quality is how often the effect came true. Strength is quality times the predicted reward."
