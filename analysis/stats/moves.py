"""What a population would do in each cell of a map (as in Wilson 1994, Figure 4)."""

import numpy as np
import pandas as pd

from lcs_core import GridWorld, InputError
from lcs_core.abilities import EnvironmentAbilities
from lcs_core.arrays import Floats, Ints
from lcs_core.envs.grid.layout import MOVES
from lcs_core.envs.grid.references import shortest_moves
from lcs_core.spaces import unpack_bits

from ..frames.environments import environment_of
from ..frames.results import Results


def task_key(results: Results, config_id: str, rules: pd.DataFrame) -> list[str]:
    """What a configuration's environment says about how to read these rules."""
    key = EnvironmentAbilities.of(environment_of(results, config_id)).rule_key
    return key(rules["condition"].tolist(), rules["action"].tolist()) if key and len(rules) else []


def move_strengths(rules: pd.DataFrame, cells: str) -> pd.DataFrame:
    """What a population would do in each cell of a map.

    Args:
        rules: Those of one run, from `Results.populations`.
        cells: The map, from `Results.cells`.

    Returns:
        A row per empty cell and move: row, column, move, the total `strength` of its advocates in that cell's match
        set, whether it is the cell's `dominant` move, and whether it begins a `shortest` path to food. Where the rules
        have a `fitness`, a move's strength is its advocates' mean, weighted by that. Where they have an effect and a
        `reward`, it is that of the strongest advocate that expects a change.

    Raises:
        InputError: The rules are of several runs, or are not plain conditions over a view with a move each.
    """
    layout = GridWorld(cells).layout
    bits = 8 * layout.cell_bits
    if "seed" in rules and len(rules[["config_id", "seed"]].drop_duplicates()) > 1:
        raise InputError("Move strengths are those of one run: select it, as in results.populations(results.runs[:1])")
    if not has_move_strengths(rules, cells):
        raise InputError(
            f"Move strengths need rules with a condition of {bits} of 0, 1 and #, a move from 0 to 7 and a strength: "
            "no memory, trees or irrelevant bits, and record.population=true"
        )
    conditions = np.frombuffer("".join(rules["condition"]).encode(), "S1").reshape(len(rules), -1)
    anticipates = _anticipate(rules)
    changes = rules["effect"].str.contains("[^#]").to_numpy() if anticipates else None
    actions, strengths = rules["action"].astype(int).to_numpy(), rules["strength"].to_numpy()
    fitness = pd.to_numeric(rules.reindex(columns=["fitness"])["fitness"], errors="coerce").to_numpy(float)
    views, view_of_cell = layout.distinct_views
    totals = np.zeros((len(views), len(MOVES)))
    for index, view in enumerate(views):
        seen = unpack_bits(np.array([view]), bits)
        if anticipates:  # a digit per neighbour
            seen = "".join(str(int(seen[at : at + layout.cell_bits], 2)) for at in range(0, bits, layout.cell_bits))
        match_set = ((conditions == np.frombuffer(seen.encode(), "S1")) | (conditions == b"#")).all(axis=1)
        if anticipates:
            np.maximum.at(totals[index], actions[match_set & changes], strengths[match_set & changes])
            continue
        weights = np.ones(len(rules)) if np.isnan(fitness).any() else _shares(fitness * match_set, actions)
        totals[index] = np.bincount(actions[match_set], (weights * strengths)[match_set], len(MOVES))
    totals = totals[view_of_cell]

    row, column = np.repeat(layout.position[: layout.empty], len(MOVES), axis=0).T
    dominant = (np.arange(len(MOVES)) == totals.argmax(axis=1, keepdims=True)) & (totals > 0)
    shortest = shortest_moves(layout)
    marks = {"strength": totals.ravel(), "dominant": dominant.ravel(), "shortest": shortest.ravel()}
    return pd.DataFrame({"row": row, "column": column, "move": MOVES * layout.empty} | marks)


def _shares(fitness: Floats, actions: Ints) -> Floats:
    """Each rule's part of the fitness of its action's advocates."""
    sums = np.bincount(actions, fitness)[actions]
    return fitness / np.where(sums > 0, sums, 1.0)


def _anticipate(rules: pd.DataFrame) -> bool:
    """Whether the rules expect an effect and a reward. Without a reward, a strength says nothing about a move."""
    has_both = "effect" in rules and "reward" in rules and rules["reward"].notna().all()
    return bool(has_both and rules["effect"].str.fullmatch("[0-7#]{8}").all())


def has_move_strengths(rules: pd.DataFrame, cells: str) -> bool:
    bits = 8 * GridWorld(cells).layout.cell_bits
    pattern = "[0-7#]{8}" if _anticipate(rules) else f"[01#]{{{bits}}}"
    plain = rules["condition"].str.fullmatch(pattern) & rules["action"].str.fullmatch("[0-7]")
    return len(rules) > 0 and bool((plain & (rules["strength"] >= 0)).all())
