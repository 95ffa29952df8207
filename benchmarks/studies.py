"""What a study costs beside its runs, and how often its verdicts are wrong: python -m benchmarks.studies

The cost is that of a whole study, with its page, after a tiny one has loaded the libraries and the engine. For the
verdicts, many real runs and searches of one arm stand for the truth, and imagined studies draw their arms from them.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.timing import cpu_seconds, print_table
from lcs_analysis import load
from lcs_analysis.claims.evidence import Evidence, Units, estimate
from lcs_analysis.claims.record import Claim, Side
from lcs_analysis.claims.verdicts import DIFFERS, REPRODUCED, Estimate, verdict_of
from lcs_analysis.numerics.intervals import LEVEL
from lcs_core.arrays import Floats
from lcs_sweeps import study
from lcs_sweeps.studies.seeds import for_precision

POOL = """
env: woods1
budget: {episodes: 1000, max_episode_steps: 200}
arms:
  paper: {seeds: 2000}
  tuned: {seeds: 10, tune: search_zcs}
tuning: {runs: 60, repeats: 100, round_size: 15}
"""
COSTED = ["env=woods7", "cluster=serial"]
TINY = ["seeds=2", "budget.episodes=10", "tuning.runs=20", "tuning.round_size=4", "tuning.repeats=1"]
MOST_SEEDS = 200


def cost(folder: Path) -> None:
    study("tax", [*COSTED, *TINY, f"out={folder / 'tiny'}"], quiet=True)
    started = cpu_seconds()
    result = study("tax", [*COSTED, f"out={folder / 'tax'}"], quiet=True)
    whole, runs = cpu_seconds() - started, load(result).outcomes["cpu_s"]
    row = (f"{len(runs):,}", f"{runs.sum():.1f}", f"{100 * (whole / runs.sum() - 1):.1f}")
    print_table("lcs study tax env=woods7", ("Runs", "Their CPU s", "The study's own, % of that"), [row])


def verdicts(folder: Path, studies: int) -> None:
    (file := folder / "pool.yaml").write_text(POOL)
    evidence = Evidence.of(load(study(file, ["cluster=serial", f"out={folder / 'pool'}"], quiet=True)))
    runs, searches = (evidence.units(Side(cell, "final_steps")) for cell in (0, 1))
    rng, rows = np.random.default_rng(0), []
    precision = runs.values.std()
    for name, pool, n, wanted in (
        ("10 seeds", runs, 10, None),
        ("40 seeds", runs, 40, None),
        ("From 10 seeds to a precision of one standard deviation", runs, 10, precision),
        ("Tuned, 5 searches", searches, 5, None),
    ):
        truth = float(pool.values.mean())
        claims = [
            (Claim("", "", "direction", highest=0), 2, REPRODUCED),
            (Claim("", "", "value", lowest=truth, highest=truth), 1, DIFFERS),
        ]
        shares = []
        for claim, arms, wrong in claims:
            drawn = (rng.choice(pool.values, (arms, MOST_SEEDS)) for _ in range(studies))
            found = [verdict_of(claim, [narrowed(_estimator(each, pool), n, wanted)], LEVEL) for each in drawn]
            shares.append(f"{found.count(wrong) / studies:.1%}")
        rows.append((name, *shares))
    print_table(f"Of {studies:,} studies", ("Arms", "A false direction is reproduced", "A true value differs"), rows)


def _estimator(arms: Floats, pool: Units) -> Callable[[int], Estimate]:
    return lambda n: estimate(*(Units(each[:n], bounds=pool.bounds, spread=each[:n].std(ddof=1)) for each in arms))


def narrowed(with_seeds: Callable[[int], Estimate], n: int, precision: float | None) -> Estimate:
    """As a study adds seeds."""
    while True:
        low, high = (found := with_seeds(n)).interval(LEVEL)
        if not precision or high - low <= precision or n == MOST_SEEDS:
            return found
        n = for_precision(n, (high - low) / precision, MOST_SEEDS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=2000)
    parser.add_argument("--only", choices=["cost", "verdicts"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.only != "verdicts":
            cost(Path(folder))
        if arguments.only != "cost":
            verdicts(Path(folder), arguments.studies)


if __name__ == "__main__":
    main()
