import re
from pathlib import Path

from support.sweeps import QUICK, write


def test_control_characters_and_markup_in_names_stay_text(lcs):
    write("[red]\x1b[2Jx.txt", "F.\n..")
    done = lcs("plan", "env=map", "env.path=[red]\x1b[2Jx.txt", "--no-estimate")
    assert r"[red]\x1b[2Jx" in done.out
    assert "\x1b" not in done.out


def test_a_plan_rounds_long_decimals_as_a_summary_does(lcs):
    done = lcs("plan", "algorithm.tau=0.123456789,0.123556789,0.5,1", "--no-estimate")
    assert [line.split()[3] for line in done.out.splitlines()[2:6]] == ["0.123", "0.124", "0.5", "1"]


def test_plan_counts_a_million_runs_and_writes_nothing(lcs):
    done = lcs(
        "plan", "algorithm.tau=range(0,1,0.01)", "algorithm.gamma=range(0,1,0.01)", "seeds=100", "-m", "--no-estimate"
    )
    assert "10,000 configurations, 1,000,000 runs: 0 stored, 1,000,000 to do" in done.out
    assert len(done.out.splitlines()) < 70
    assert list(Path().iterdir()) == []


def test_plan_estimates_the_time_of_what_is_left_to_do_and_stores_nothing(lcs):
    assert re.search(r"\d seconds of CPU", lcs("plan", *QUICK, "out=o").out)
    assert list(Path().iterdir()) == []
    lcs("run", *QUICK, "out=o")
    assert "CPU" not in lcs("plan", *QUICK, "out=o").out
