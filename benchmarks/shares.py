"""A million runs in a thousand shares: python -m benchmarks.shares [--rounds N].

The plan is real, and so are the runs of share 0. The other shares' rows are synthetic: one real run's, with each
configuration's own settings and with random numbers for the results.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
import pyarrow as pa

from benchmarks.processes import LCS, measure
from benchmarks.timing import Sample, interleave, print_table
from lcs_core.store.files.filesystem import Files, LocalFiles
from lcs_core.store.rows import Rows
from lcs_core.store.shares import Share, shares_of
from lcs_core.store.table_schemas import CURVES, RUNS
from lcs_core.store.writer import Writer, stamp
from lcs_sweeps import cli, provenance
from lcs_sweeps.planning.plan import Plan
from lcs_sweeps.scheduling.sweep import prepare
from lcs_sweeps.worker.one_run import compute
from lcs_sweeps.worker.rows import tabulate

SHARES = 1000
SWEEPS = {
    "10^3 configurations, 1,000 seeds": ["algorithm.tau=range(0,1,0.001)", "seeds=1000"],
    "10^4 configurations, 100 seeds": ["algorithm.tau=range(0,1,0.01)", "algorithm.gamma=range(0,1,0.01)", "seeds=100"],
}
LOAD = (sys.executable, "-c", "import lcs_analysis; assert len(lcs_analysis.load('full').runs) == 10**6")


def shares_by_run(plan: Plan) -> np.ndarray:
    """A row per configuration, and a column per seed."""
    seeds = np.array(list(plan.configs[0].seeds))
    return np.array([shares_of(config.config_id, seeds, SHARES) for config in plan.configs])


def balance(plans: dict[str, Plan]) -> None:
    """The costs are synthetic: log-normal over the configurations, so that the dearest costs a thousand cheapest."""
    rows = []
    for name, plan in plans.items():
        numbers = shares_by_run(plan)
        costs = np.random.default_rng(0).lognormal(0, 1, len(numbers))
        sizes, totals = np.bincount(numbers.ravel()), np.bincount(numbers.ravel(), costs.repeat(numbers.shape[1]))
        totals /= totals.mean()
        spread = f"{totals.min():.2f}-{totals.max():.2f}"
        rows.append([name, f"{sizes.min():,}-{sizes.max():,}", spread, f"{costs.max() / costs.min():,.0f}"])
    header = ["Sweep", "Runs in a share", "A share's cost, against the mean", "Dearest run, against the cheapest"]
    print_table(f"{SHARES:,} shares", header, rows)


def fill(plan: Plan, folder: Files, empty: Path) -> None:
    """Write the plan, copy the folder to `empty`, and then write a shard for every share but the first."""
    rng, origin = np.random.default_rng(0), provenance.describe("synthetic")
    outcome = compute(plan.configs[0], 0, plan.assets)
    model, numbers = tabulate([(config, 0, outcome) for config in plan.configs]), shares_by_run(plan)
    with Writer(folder) as writer:
        writer.add_assets(plan.assets)
        writer.add_plan(plan.configs, origin, {}, plan.stage)
        shutil.copytree(str(writer.path), empty)
        for number in range(1, SHARES):
            configs, seeds = np.nonzero(numbers == number)
            runs, curves = (dict(zip(table.column_names, table.take(configs), strict=True)) for table in model[:2])
            metrics, values = runs["metrics"].combine_chunks(), curves["values"].combine_chunks()
            runs |= {
                "seed": seeds,
                "cpu_s": rng.random(len(seeds)),
                "total_steps": rng.integers(500, 5000, len(seeds)),
                "metrics": pa.MapArray.from_arrays(metrics.offsets, metrics.keys, rng.random(len(metrics.keys))),
                "digest": [rng.bytes(8).hex() for _ in seeds],
            }
            curves |= {
                "seed": seeds,
                "values": pa.ListArray.from_arrays(values.offsets, rng.random(len(values.values))),
            }
            rows = Rows(pa.table(runs, RUNS), pa.table(curves, CURVES), model.populations)
            writer.add_shard("part", rows, stamp(origin), Share(number, SHARES))


def one_share(rounds: int, folder: Path) -> None:
    """In this process, so without imports. The share's shards are deleted before each round."""
    read: dict[str, set[str]] = {"empty": set(), "full": set()}
    real = LocalFiles.read

    def noting(files: LocalFiles, name: str) -> bytes:
        read[files.path.name].add(name)
        return real(files, name)

    def resume(out: Path) -> int:
        for own in out.glob(f"*/*{Share(0, SHARES).tag}.parquet"):
            own.unlink()
        assert cli.main(["resume", str(out), f"share=0/{SHARES}", "cluster=serial", "-q"]) == 0
        return 1

    with mock.patch.object(LocalFiles, "read", noting):
        cpu = interleave({name: lambda _, name=name: resume(folder / name) for name in read}, rounds)
    rows = [
        [
            others,
            sum(file.startswith("runs/") for file in read[name]),
            cpu[name].text(1, 2),
            (cpu[name] / cpu["empty"]).text(1, 2),
        ]
        for name, others in (("empty", 0), ("full", SHARES - 1))
    ]
    header = ["Other shares that are done", "Their shards that it reads", "CPU, s", "Against the first"]
    print_table("One share, of runs of 100 episodes", header, rows)


def loading(rounds: int, folder: Path) -> None:
    def row(name: str, command: tuple[str, ...], times: int) -> list[object]:
        costs, files = [measure(command, folder) for _ in range(times)], list(folder.glob("full/runs/*"))
        cpu, peak = Sample(tuple(cost.cpu for cost in costs)), Sample(tuple(cost.driver_peak_bytes for cost in costs))
        size = sum(file.stat().st_size for file in files)
        return [name, cpu.text(1, 1), peak.text(1e-6), f"{len(files):,}", f"{size / 1e6:.0f}"]

    rows = [
        row("`load(DIR).runs`", LOAD, rounds),
        row("`lcs compact DIR`", (*LCS, "compact", "full"), 1),
        row("`load(DIR).runs` afterwards", LOAD, rounds),
    ]
    print_table("10^6 runs, with imports", ["Command", "CPU, s", "Peak, MB", "Shards after it", "`runs/`, MB"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sweeps = {
            title: prepare([*axes, "budget.episodes=100", f"out={folder / 'full'}"], None)
            for title, axes in SWEEPS.items()
        }
        balance({title: plan for title, (plan, _) in sweeps.items()})
        plan, invocation = list(sweeps.values())[-1]
        fill(plan, invocation.folder, folder / "empty")
        one_share(rounds, folder)
        loading(rounds, folder)


if __name__ == "__main__":
    main()
