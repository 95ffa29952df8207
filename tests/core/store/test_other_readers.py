import shutil

import pytest

from lcs_core.store.files.filesystem import LocalFiles
from lcs_sweeps import sweep
from support.docs import steps_of
from support.sweeps import QUICK, ROOT, write

EXAMPLES = [details[0] for kind, *details in steps_of(ROOT / "docs/store.md") if kind == "python"]


@pytest.mark.parametrize("library", ["pandas", "polars", "duckdb"])
@pytest.mark.slow
def test_the_manuals_line_reads_a_live_folder_of_both_formats_with_repeats_and_failures(lcs, monkeypatch, library):
    (code,) = [code for code in EXAMPLES if code.startswith(f"import {library}")]
    out = shutil.copytree(ROOT / "tests/fixtures/format-1", "results/all")  # seven successes and a failure
    shutil.copytree(
        sweep([*QUICK, "out=other"], quiet=True), sweep([*QUICK, f"out={out}"], quiet=True), dirs_exist_ok=True
    )
    write(f"{out}/.staging/torn", "PAR1")
    real, counts, variables = LocalFiles.write, [], {}

    def read_then_write(files, name, content):
        exec(code, variables)
        counts.append(len(variables["runs"]))
        real(files, name, content)

    monkeypatch.setattr(LocalFiles, "write", read_then_write)
    for share in ("0/2", "1/2"):
        sweep([*QUICK, "seeds=[4,5]", f"share={share}", f"out={out}"], quiet=True)
    assert sorted(set(counts)) == [10, 11]
    if library == "duckdb":
        assert (set(variables["runs"].tau.dropna()), variables["runs"].final_steps.count()) == ({"0.0", "0.1"}, 11)
