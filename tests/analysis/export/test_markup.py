import re
import shutil
import subprocess

import pytest

from lcs_analysis.export import export


def test_summary_tables_escape_names(folder, tmp_path):
    folder.add([2, 4, 6], env="[a|b_&<i>", cells="woods1")
    results = folder.load()
    for name in ("table.md", "table.tex"):
        export(results, tmp_path / name, summary=True)
    assert (tmp_path / "table.md").read_text().splitlines()[2] == (
        r"| \[a\|b\_\&\<i\> | zcs | 3 | 4.00 | 1.00 to 23.9 | 1.69 | 29.1 |"
    )
    latex = (tmp_path / "table.tex").read_text()
    assert r"env & algorithm & n & final\_steps & 95\% interval & shortest & random \\" in latex
    assert r"{[}a\textbar{}b\_\&\textless{}i\textgreater{} & zcs & 3 & 4.00" in latex


def test_the_table_of_tasks_marks_the_best_by_its_stated_rule(suite, tmp_path):
    export(suite, tmp_path / "tasks.md", table="tasks")
    header, _, first, second, _, rule = (tmp_path / "tasks.md").read_text().splitlines()
    assert header == r"| task | zcs | zcs\_qbb | q\_learning | random |"
    assert first == "| woods1 | **4.00 ± 0.816** | *4.25 ± 1.26* | 14.0 ± 0.816 | 2.00 ± 0† |"
    assert second == r"| a\_b\&c | **4.00 ± 0.816** | *4.25 ± 1.26* | 14.0 ± 0.816 |  |"
    assert re.search("Bold.*Italic.* 5% .*†", rule)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles_the_tables(suite, tmp_path):
    for table in ("tasks", "summary"):
        export(suite, tmp_path / f"{table}.tex", table=table)
    paper = r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{tasks}\input{summary}\end{document}"
    (tmp_path / "paper.tex").write_text(paper)
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "paper"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout.decode()
