import json
import shutil
from pathlib import Path

import pytest

from lcs_analysis import load, summarize
from lcs_analysis.stats.references import reference_columns
from lcs_core import InputError
from lcs_core.declarations import Declarations
from support.sweeps import planned, write

ALL = ["maps/map2.txt", "maps/map10.txt", "maps/迷路.csv"]


@pytest.fixture(autouse=True)
def maps(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number, name in enumerate([*ALL, "maps/more/deep.txt", "[a].txt", "a.txt"]):
        write(name, "OF" + "." * (number + 1))
    for name in ("README.txt", "sketch.png", ".hidden"):
        write(f"maps/{name}", "no map")


def paths(plan):
    return [json.loads(config.env)["path"] for config in plan.configs]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("maps/map*.txt", ALL[:2]),
        ("glob(maps/map*.txt)", ALL[:2]),
        ("glob(maps/迷*)", ALL[2:]),
        ("glob([maps/*.txt,maps/*.csv],exclude=README*)", ALL),
        ("maps/**/d???.txt,a.txt", ["maps/more/deep.txt", "a.txt"]),
        ("maps", ALL),
        ("maps/", ALL),
        ("'[a].txt'", ["[a].txt"]),
    ],
)
def test_a_pattern_or_a_folder_gives_a_configuration_per_file(value, expected):
    assert paths(planned("env=map", f"env.path={value}")) == expected


def test_what_a_folder_holds_besides_maps_is_named():
    assert ": README.txt, more, sketch.png" in planned("env=map", "env.path=maps").warnings[0]


def test_patterns_work_in_experiments_and_options_where_each_map_keeps_its_name():
    write("conf/experiment/mine.yaml", "env: map\nenv.path: maps/map*.txt")
    write("conf/env/mine.yaml", "defaults: [map, _self_]\npath: maps/map*.txt")
    for choice in ("experiment=mine", "env=mine"):
        plan = planned(choice, config_dir="conf")
        assert [json.loads(config.env)["label"] for config in plan.configs] == ["map2", "map10"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [("maps/*.tsv", "no file fits"), ("glob(a.*,exclude=*)", "excludes every"), ("conf", "holds no map file")],
)
def test_a_pattern_or_a_folder_without_maps_is_refused(value, expected):
    write("conf/a.yaml", "")
    with pytest.raises(InputError, match=expected):
        planned("env=map", f"env.path={value}")


TABLE = """
    import random
    from dataclasses import dataclass, replace

    from lcs_core import InputFile, Metric, Parameters, Reference, Spaces, parameter

    @dataclass(frozen=True)
    class Table(Parameters):
        rows: str
        fold: int = parameter(0, "The row in three that is held out")

        measure, spaces, declared_overlap = "accuracy", Spaces((2,), 2), 0.5
        input_files = (InputFile("rows", noun="table"),)
        declared_metrics = {"test_accuracy": Metric("Test accuracy", "more", low=0, high=1)}
        declared_references = {"majority": Reference("majority class", "test_accuracy", "random")}

        def ranking_metric(self):
            return "test_accuracy"

        def instances(self, seed):
            return {0: Fold([tuple(map(int, row.split(","))) for row in self.rows.split()[1:]], seed % 3)}

        def reset(self, seed=None): ...
        def step(self, action): ...

    class Fold:
        measure, spaces = Table.measure, Table.spaces

        def __init__(self, rows, fold):
            self.test, self.training = rows[fold::3], [row for at, row in enumerate(rows) if at % 3 != fold]

        def reset(self, seed=None):
            self.rng = self.rng if seed is None else random.Random(seed)
            self.row = self.rng.choice(self.training)
            return self.row[:1]

        def step(self, action):
            return self.row[:1], float(action == self.row[1]), True, False

        def evaluate_policy(self, policy):
            return {"test_accuracy": sum(policy(row[:1]) == row[1] for row in self.test) / len(self.test)}

        def references(self):
            return {"majority": sum(row[1] for row in self.test) / len(self.test)}

        def reword_rule(self, rule):
            return rule._replace(condition=f"colour = {rule.condition}")
"""


@pytest.mark.slow
def test_a_table_with_folds_is_planned_stored_ranked_and_replayed_by_what_it_declares(lcs):
    write("table.py", TABLE)
    write("conf/env/table.yaml", "_target_: table.Table")
    write("data/same.csv", "colour,class\n" + "0,0\n1,1\n1,1\n0,0\n0,0\n1,1\n" * 100)
    write("data/other.csv", "colour,class\n" + "0,1\n1,0\n" * 3)
    command = "env=table env.path=data algorithm=q_learning seeds=3 budget.episodes=100 record.population=true"
    assert lcs("run", "--config-dir", "conf", *command.split(), "cluster=serial", "out=o").status == 0
    shutil.rmtree("data")
    assert "all are identical" in lcs("verify", "o", "--all").out

    results = load("o")
    assert results.runs[["env", "majority"]].to_numpy().tolist() == [
        *[["other", 0.5]] * 3,
        *[["same", share] for share in (0, 0.5, 1)],
    ]
    assert summarize(results)[["metric", "mean"]].to_numpy().tolist() == [["test_accuracy", 1]] * 2
    assert list(reference_columns(results, results.configs, results.outcomes)["majority"]) == [0.5, 0.5]
    assert set(results.populations()["condition"]) == {"colour = 0", "colour = 1"}
    config = results.store.planned()[results.configs["config_id"][1]]
    assert len(config.env) < 600
    assert Declarations.from_json(config.env_declarations).overlap == 0.5
    assert lcs("unpack", "o", "again").status == 0
    assert Path("again/data/other.csv").read_text().split()[:2] == ["colour,class", "0,1"]


def test_the_map_to_change_to_is_stored_and_identified_by_its_cells(lcs):
    def config_of(path):
        return planned("env.change_at=5", f"env.change_path={path}").configs[0]

    for name, cells in (("a.txt", "..F"), ("b.csv", "0,0,9"), ("c.txt", "...F")):
        write(name, cells)
    assert config_of("a.txt").config_id == config_of("b.csv").config_id != config_of("c.txt").config_id
    command = "algorithm=random env.change_at=5 env.change_path=a.txt budget.episodes=9 seeds=1 cluster=serial out=o"
    assert lcs("run", *command.split()).status == 0
    Path("a.txt").unlink()
    assert "all are identical" in lcs("verify", "o", "--all").out
    assert load("o").runs[["env", "env.change_path", "optimal_steps"]].to_numpy().tolist() == [["woods1", "a.txt", 1]]
    assert "both maps" in planned("env.change_at=9500", "env.change_to=maze4").warnings[0]
    assert "never changes" in planned("env.change_at=10000", "env.change_to=maze4").warnings[0]
