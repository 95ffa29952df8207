import re

import pytest

from lcs_analysis import figures, stats
from support.frames import runs_of
from support.pages import key_of, note_of


@pytest.mark.parametrize(("level", "key"), [(0.8, "Holm's p < 20%"), (0.99, "unclear")])
def test_a_forest_plot_has_the_level_and_the_verdicts_of_its_table(level, key):
    runs = runs_of({0: [22, 24, 26], 1: [23, 26, 29]}).assign(env="maze")
    figure = figures.plot_forest(stats.compare(runs, {"algorithm.tau": 0}, level=level))
    assert (key_of(figure), re.findall(r"\d+%", note_of(figure))) == ([key], [f"{level:.0%}"])
