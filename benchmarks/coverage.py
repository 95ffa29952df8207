"""How often 95% intervals hold the true value on skewed runs of ZCS, and how often equal configurations seem to differ.

    python -m benchmarks.coverage [FOLDER] [--runs N]

Each configuration is run on many seeds, once. Their mean stands for the truth, and samples are drawn from those runs.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from lcs_analysis import load
from lcs_analysis.stats.samples import Samples
from lcs_sweeps import sweep

# Each has two configurations.
CASES = {
    "Woods1, 1,000 episodes, γ = 0.71 and 1": "budget.episodes=1000 algorithm.gamma=0.71,1",
    "Maze4, cap 30, τ = 0.1 and 0.2": "env=maze4 budget.episodes=500 budget.max_episode_steps=30 algorithm.tau=0.1,0.2",
    "Woods101, γ = 0.5 and 0.71": "env=woods101 algorithm.gamma=0.5,0.71",
    "Woods101, 1,000 episodes, γ = 0.71 and 1": "env=woods101 budget.episodes=1000 algorithm.gamma=0.71,1",
}
FIRST_SEED = 10_000
SAMPLES, TABLES, EQUALS = 2000, 200, 20


def drawn(runs: pd.DataFrame, rows: np.ndarray, per_task: int) -> Samples:
    """Each row of `rows` becomes a configuration, with those of the runs."""
    configs, n = rows.shape
    ids = np.repeat(np.arange(configs), n)
    frame = runs[["final_steps", "declarations"]].take(rows.ravel())
    about = {"config_id": ids, "seed": np.tile(np.arange(n), configs), "env": ids // per_task}
    return Samples.of(frame.assign(**about, **{"algorithm.number": ids % per_task}))


def held(low: pd.Series, high: pd.Series, truth: float) -> str:
    """Of the intervals that are given."""
    return f"{((low <= truth) & (truth <= high))[low.notna()].mean():.0%}"


def figures(runs: pd.DataFrame, n: int, rng: np.random.Generator) -> list[str]:
    size, truths = len(runs) // 2, runs.groupby("config_id", sort=False)["final_steps"].mean().to_numpy()
    seeds = rng.integers(size, size=(SAMPLES, 1, n))
    samples = drawn(runs, (seeds + np.array([[0], [size]])).reshape(-1, n), 2)
    means = [held(rows["low"], rows["high"], truths[side]) for side in (0, 1) for rows in [samples.means[side::2]]]
    gaps = pd.DataFrame([samples.difference(2 * pair, 2 * pair + 1) for pair in range(SAMPLES)])
    standings = drawn(runs, rng.integers(size, size=(TABLES * EQUALS, n)), EQUALS).standings["standing"].sort_index()
    marked = (standings == "behind").to_numpy().reshape(TABLES, EQUALS).any(axis=1).mean()
    return [", ".join(means), held(gaps["low"], gaps["high"], truths[0] - truths[1]), f"{marked:.1%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("results/coverage"))
    parser.add_argument("--runs", type=int, default=1500, help="of each configuration")
    arguments, rng = parser.parse_args(), np.random.default_rng(0)
    seeds = f"seeds=[{','.join(str(FIRST_SEED + seed) for seed in range(arguments.runs))}]"
    print("| Runs | Seeds | Each mean | Their difference | Some equal is behind |\n|---|--:|--:|--:|--:|")
    for number, (name, overrides) in enumerate(CASES.items()):
        cap = [] if "max_episode_steps" in overrides else ["budget.max_episode_steps=200"]
        common = [seeds, "record.bin=500", "cluster=serial", f"out='{arguments.folder / str(number)}'"]
        runs = load(sweep([*overrides.split(), *cap, *common], quiet=True)).runs
        for n in (10, 30):
            print(f"| {' | '.join([name if n == 10 else '', str(n), *figures(runs, n, rng)])} |", flush=True)


if __name__ == "__main__":
    main()
