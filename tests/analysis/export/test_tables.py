import csv

import pandas as pd
import pytest

from lcs_analysis.export import export
from lcs_core import InputError
from support.frames import learning


def test_csv_keeps_every_digit(folder, tmp_path):
    folder.add([0.1 + 0.2, -1 / 3])
    export(folder.load(), tmp_path / "new" / "runs.CSV")
    table = pd.read_csv(tmp_path / "new" / "runs.CSV", dtype=str)
    assert table["final_steps"].map(float).tolist() == [0.1 + 0.2, -1 / 3]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-x", "@SUM(A1)", "\t=1", " =1", "\r=1"])
def test_no_csv_cell_is_a_formula(folder, tmp_path, text):
    folder.add([{text: -2.0}, text], env=text, cells="woods1", algorithm="mine", note=text)
    folder.add(["ValueError: a\r=1"], algorithm="mine", note=-1)
    export(folder.load(), tmp_path / "runs.csv")
    with (tmp_path / "runs.csv").open(newline="", encoding="utf-8") as file:
        first, second, third = csv.DictReader(file)
    assert first["env"] == first["algorithm.note"] == second["error"] == f"'{text}"
    assert (first[f"'{text}"], third["algorithm.note"]) == ("-2.0", "-1")


def test_parquet_holds_the_runs_as_loaded(folder, tmp_path):
    folder.add([1, None])
    results = folder.load()
    export(results, tmp_path / "runs.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "runs.parquet"), results.runs)


def test_a_parameter_of_mixed_types_is_exported_as_text(folder, tmp_path):
    for depth in (3, "auto", True):
        folder.add([1], algorithm="mine", depth=depth)
    export(folder.load(), tmp_path / "runs.parquet")
    assert pd.read_parquet(tmp_path / "runs.parquet")["algorithm.depth"].tolist() == ["3", "auto", "true"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("runs.xlsx", "must end in"),
        ("runs.md", "add --summary"),
        ("sweep/runs/all.parquet", "own files"),
        ("sweep/store.json/runs.csv", "Cannot write"),
    ],
)
def test_a_file_that_cannot_be_written_is_explained(folder, tmp_path, name, message):
    folder.add([1])
    with pytest.raises(InputError, match=message):
        export(folder.load(), tmp_path / name)


def test_curves_and_rules_are_long_tables_with_their_settings(folder, tmp_path):
    for tau in (0, 0.1):
        folder.add([{"final_steps": 3, "curves": {"steps": [9, 3 + tau]}, "rules": [("=1#", "4", 2.0)]}], tau=tau)
    results = folder.load()
    export(results, tmp_path / "curves.csv", table="curves")
    curves = pd.read_csv(tmp_path / "curves.csv")
    assert curves[["algorithm.tau", "x", "value"]].to_numpy().tolist() == [
        [0, 50, 9],
        [0, 100, 3],
        [0.1, 50, 9],
        [0.1, 100, 3.1],
    ]
    export(results, tmp_path / "rules.csv", table="rules", select=["algorithm.tau=0.1"])
    rules = pd.read_csv(tmp_path / "rules.csv")
    assert rules[["env", "algorithm.tau", "condition", "strength"]].to_numpy().tolist() == [["woods1", 0.1, "'=1#", 2]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"table": "curve"}, "did you mean 'curves'"),
        ({"table": "rules"}, "record.population=true"),
        ({"table": "tasks", "summary": True}, "names a table already"),
        ({"metric": "final_steps", "table": "curves"}, "not for the curves"),
        ({"select": ["env"]}, "KEY=VALUE"),
        ({"select": ["env=woods1,maze9"]}, "its values are: woods1, a_b&c"),
        ({"select": ["env=a_b&c", "algorithm=random"]}, "together"),
    ],
)
def test_a_table_that_cannot_be_had_is_explained(suite, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        export(suite, tmp_path / "table.csv", **options)


def test_a_csv_has_a_byte_order_mark_only_where_excel_needs_one(folder, tmp_path):
    for tau in (0, 0.1):
        folder.add([3, 4], tau=tau)
    for table in ("runs", "tasks"):
        export(folder.load(), tmp_path / f"{table}.csv", table=table)
    assert (tmp_path / "runs.csv").read_bytes().startswith(b"config_id")
    assert (tmp_path / "tasks.csv").read_bytes().startswith(b"\xef\xbb\xbfconfig_id")
    assert pd.read_csv(tmp_path / "tasks.csv")["method"].tolist() == ["τ=0.1", "τ=0"]


def test_the_runs_gain_a_derived_metric(folder, tmp_path):
    folder.add([learning(2), learning(3)])
    export(folder.load(), tmp_path / "runs.csv", metric="steps@100")
    assert pd.read_csv(tmp_path / "runs.csv")["steps@100"].tolist() == [6, 9]
