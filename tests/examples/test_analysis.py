import runpy
import sys

import pytest

from support.sweeps import ROOT


@pytest.mark.slow
def test_the_example_runs(lcs, monkeypatch, capsys, tmp_path):
    lcs("run", "experiment=tau_gamma", "seeds=2", "budget.episodes=100", "cluster=serial")
    monkeypatch.setattr(sys, "argv", ["analysis.py"])
    runpy.run_path(ROOT / "examples" / "analysis.py", run_name="__main__")
    assert "of 38 configurations differ" in capsys.readouterr().out
    assert (tmp_path / "results/tau_gamma/figures/best.png").exists()
