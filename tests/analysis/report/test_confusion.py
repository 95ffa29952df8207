import csv
import html
import re

import pytest

from lcs_analysis import load, stats
from lcs_analysis.report import write_report
from lcs_sweeps import sweep
from lcs_sweeps.cli import main
from support.tables import as_text, mixed_rows

MARKUP, FORMULA = "<img src=x onerror=alert(1)>", "=1+1"

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("table")
    names = {"yes": MARKUP, "no": FORMULA, "length": "@length", "green": "</td>"}
    (root / "t.csv").write_text(as_text([names.get(cell, cell) for cell in row] for row in mixed_rows()), "utf-8")
    task = ["env=table", f"env.path={root / 't.csv'}", "env.target=class", "env.folds=4", "seeds=12"]
    sweep(["algorithm=q_learning", *task, "budget.episodes=300", "cluster=serial", f"out={root / 'out'}"], quiet=True)
    return root / "out"


def test_the_matrix_has_every_row_once_per_shuffle_and_agrees_with_the_accuracy(folder):
    runs = load(folder).runs
    matrix = stats.confusion_matrix(runs).to_numpy()
    assert matrix.sum() == 3 * 60
    assert matrix.trace() / matrix.sum() == pytest.approx(runs["test_accuracy"].mean())


def test_the_page_has_the_majority_class_the_matrix_and_the_rules_with_cells_as_text(folder):
    page = write_report(load(folder)).read_text(encoding="utf-8")
    cells = [html.unescape(cell) for cell in re.findall(r"<t[dh][^>]*>([^<]*)</t[dh]>", page)]
    majority = load(folder).runs["majority_accuracy"].mean()
    assert f"{majority:.3f}" in re.search(r'<p class="lead">(.*)</p>', page)[1]
    assert cells[cells.index("true class") :][:3] == ["true class", MARKUP, FORMULA]
    assert any(re.match(r"@length .* and colour = </td>", cell) for cell in cells)
    assert MARKUP not in page


def test_no_exported_cell_is_a_formula(folder, tmp_path):
    for table in ("runs", "rules"):
        assert main(["export", str(folder), str(tmp_path / f"{table}.csv"), "--table", table]) == 0
        with (tmp_path / f"{table}.csv").open(encoding="utf-8-sig") as file:
            cells = [cell for row in csv.reader(file) for cell in row]
        assert any(FORMULA in cell for cell in cells)
        assert not any(cell.startswith(("=", "@")) for cell in cells)
