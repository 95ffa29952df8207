from pathlib import Path

import pandas as pd
import pytest


@pytest.fixture
def export(lcs):
    lcs("run", "algorithm=random", "env=woods1,maze4", "budget.episodes=3", "seeds=2", "cluster=serial", "out=o", "-q")
    return lambda *arguments: lcs("export", "o", *arguments)


@pytest.mark.parametrize("table", ["summary", "tasks"])
@pytest.mark.parametrize(
    ("file", "written"), [("t.md", "Forest"), ("t.tex", r"Forest \& co"), ("t.csv", "Forest & co")]
)
def test_a_label_renames_a_cell_and_stays_text(export, table, file, written):
    assert export(file, "--table", table, "--label", "woods1=Forest & co").status == 0
    text = Path(file).read_text(encoding="utf-8")
    assert (written in text, "woods1" in text, "maze4" in text) == (True, False, True)


def test_a_label_renames_a_heading(export):
    assert export("t.parquet", "--label", "env=Task", "--label", "maze4=M").status == 0
    assert set(pd.read_parquet("t.parquet")["Task"]) == {"woods1", "M"}


@pytest.mark.parametrize("label", ["absent=b", "env=algorithm"])
def test_a_label_that_fits_nothing_or_merges_columns_is_refused(export, label):
    assert export("t.csv", "--summary", "--label", label).status == 2
    assert not Path("t.csv").exists()
