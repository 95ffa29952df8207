import re

import pytest

from lcs_analysis.report import write_report
from lcs_analysis.report.methods import about_the_runs
from lcs_core.envs.grid.layout import built_in_maps
from support.pages import Page


@pytest.mark.parametrize("seeds", [1, 3])
def test_intervals_and_tests_are_claimed_only_where_there_were_any(folder, seeds):
    for tau in (0, 0.1):
        folder.add([{"final_steps": 3 + tau * seed**2 + seed} for seed in range(seeds)], tau=tau)
    methods = Page(write_report(folder.load())).sections["methods"]
    assert [word in methods for word in ("intervals", "t tests", "Holm")] == [seeds > 1] * 3
    assert not re.search("Friedman|search|cut short|not ranked", methods)


def test_every_built_in_map_is_cited(folder):
    for name in built_in_maps():
        folder.add([], planned=1, env=name)
    paragraph, bibtex = about_the_runs(folder.load())
    for name in ["zcs", *built_in_maps()][:30]:
        keys = re.search(rf"\b{name} \[(.+?)\]", paragraph)[1].split(", ")
        assert all(f"{{{key},\n" in bibtex for key in keys)
