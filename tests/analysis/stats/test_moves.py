import numpy as np
import pandas as pd
import pytest

from lcs_analysis import figures, load, stats
from lcs_core import GridWorld, InputError
from lcs_core.envs.grid.layout import MOVES, OFFSETS
from support.pages import assert_legible

WOODS1 = GridWorld("woods1").cells


def rules_of(*rules):
    return pd.DataFrame(rules, columns=["condition", "action", "strength"])


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["zcs", "acs2"])
def test_following_the_dominant_moves_takes_the_engines_greedy_steps(lcs, algorithm):
    lcs("run", f"algorithm={algorithm}", "seeds=1", "record.population=true", "cluster=serial", "out=one")
    results = load("one")
    run = results.runs.iloc[0]
    moves = stats.move_strengths(results.populations(), results.cells(run["config_id"])).query("dominant")
    offset = {(row.row, row.column): OFFSETS[MOVES.index(row.move)] for row in moves.itertuples()}

    def steps_from(cell):
        return 0 if cell == (1, 3) else 1 + steps_from(tuple(np.add(cell, offset[cell]) % 5))

    assert run["greedy_loops"] == 0
    assert np.mean([steps_from(cell) for cell in offset]) == pytest.approx(run["greedy_steps"])


def test_move_strengths_by_hand():
    # Wilson's example: the cell just east of the food sees it to the west, and here prefers to go south.
    rules = rules_of(("#" * 16, "4", 5.0), ("0000000000101100", "4", 3.0), ("############11##", "6", 7.0))
    moves = stats.move_strengths(rules, WOODS1)
    east = moves.query("row == 1 and column == 4").set_index("move")
    assert east["strength"].tolist() == [0, 0, 0, 0, 8, 0, 7, 0]
    assert (east.index[east["dominant"]].tolist(), east.index[east["shortest"]].tolist()) == (["S"], ["W"])
    assert moves.query("row == 0 and column == 3 and dominant")["shortest"].tolist() == [True]
    assert moves["strength"].sum() == 16 * 5 + 3 + 7

    figure = figures.plot_moves(moves, WOODS1)
    astray = figure.axes[0].collections[-1].get_segments()
    assert [[4, 1], [4, 1.47]] in [segment.tolist() for segment in astray]
    assert f"In {len(astray)} of 16 cells" in figure.get_supxlabel().replace("\n", " ")
    assert_legible(figure)


def test_anticipating_rules_move_by_the_strongest_that_expects_a_change():
    rows = [("#" * 8, "4", "#" * 8, 9.0), ("#" * 8, "4", "2#######", 5.0), ("######3#", "6", "0#######", 7.0)]
    rules = pd.DataFrame(
        [*rows, ("#" * 8, "6", "0#######", 1.0)], columns=["condition", "action", "effect", "strength"]
    )
    east = stats.move_strengths(rules.assign(reward=1.0), WOODS1).query("row == 1 and column == 4")
    assert east["strength"].tolist() == [0, 0, 0, 0, 5, 0, 7, 0]
    with pytest.raises(InputError, match="Move strengths need"):  # those of YACS, whose strength is no payoff
        stats.move_strengths(rules, WOODS1)


@pytest.mark.parametrize("rule", [("#" * 16 + ",1", "3,#", 1.0), ("(or b1 b2)", "3", 1.0), ("#" * 18, "3", 1.0)])
def test_move_strengths_refuse_rules_that_need_more_than_the_view(rule):
    with pytest.raises(InputError, match="no memory, trees or irrelevant bits"):
        stats.move_strengths(rules_of(rule), WOODS1)
