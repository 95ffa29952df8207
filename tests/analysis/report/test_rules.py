import itertools

import pandas as pd
import pytest

from lcs_analysis.report import write_figure, write_report
from lcs_analysis.report.rules import rules_table
from lcs_core import InputError
from support.pages import Page


@pytest.mark.slow
def test_every_algorithm_that_has_rules_shows_them_under_its_name(folder, tmp_path):
    algorithms, envs = ["zcs", "xcs", "mine"], ["woods1", "maze4"]
    for algorithm, env in itertools.product(algorithms, envs):
        runs = [{"final_steps": 3, "rules": [("#" * 16, "4", 5.0)] * 2}]
        folder.add(runs, algorithm=algorithm, env=env, record={"population": True})
    results = folder.load()
    page = Page(write_report(results))
    assert {f"moves-{algorithm}_in_{env}" for algorithm in algorithms for env in envs} <= set(page.figures)
    assert page.sections["rules"].count(f"{'#' * 16} 4 2 10.0") == 6
    with pytest.raises(InputError, match="zcs in woods1, xcs in woods1"):
        write_figure(results, "moves", tmp_path / "a.svg", select=["env=woods1"])
    write_figure(results, "moves", tmp_path / "a.svg", select=["env=woods1", "algorithm=xcs"])
    assert "xcs in woods1" in (tmp_path / "a.svg").read_text()


def test_rules_with_a_fitness_are_listed_by_it_with_their_numerosity():
    rules = pd.DataFrame({"condition": ["0#", "1#"], "action": "0", "effect": "", "strength": [1000.0, 0.0]})
    table = rules_table(rules.assign(fitness=[0.123456, 0.9], numerosity=[1, 20]), "xcs", "a run")
    assert {column.title: column.texts for column in table.columns} == {
        "condition": ["1#", "0#"],
        "action": ["0", "0"],
        "copies": ["20", "1"],
        "strength": ["0", "1000"],
        "fitness": ["0.9", "0.123"],
    }
