"""What a run costs the driver, which bounds the cores that it can feed: python -m benchmarks.driver [--rounds N].

Two cores cannot keep a driver busy: nearly all of its CPU would go on waiting. So a real batch of default runs is
computed once, and a Ray worker then gives that answer to every batch at once, as a large cluster would. All else is a
real sweep. The CPU is that of the driver's whole process, with Ray's threads, Parquet and the files.
"""

import argparse
import contextlib
import io
import itertools
import os
import pickle
import tempfile
import time
from pathlib import Path
from unittest import mock

import pyarrow.compute as pc

from benchmarks.timing import Sample, print_table
from lcs_core.store.rows import Rows
from lcs_sweeps import sweep
from lcs_sweeps.backends import ray_pool
from lcs_sweeps.config.request import read_request
from lcs_sweeps.planning.plan import make_plan
from lcs_sweeps.scheduling import queue
from lcs_sweeps.terminal.progress import Progress
from lcs_sweeps.worker.batch import Batch, Done, Job, run_batch

RUNS_PER_ROUND = 60_000


def compute(runs: int) -> Rows:
    plan = make_plan(read_request([]))
    return run_batch(Batch([Job(plan.configs[0], list(range(runs)))], plan.assets, None, stretch=1e6)).rows


def driver_seconds_per_run(answer: Done, rounds: int) -> Sample:
    """Each round is a stretch of one sweep. The first, with Ray's start, is not counted."""
    marks, runs, take = [], 0, queue.Queue.take

    def take_as_many(self: queue.Queue, in_flight: int) -> Batch:
        self._size = answer.size
        return take(self, in_flight)

    def advance(_: Progress, done: int, failed: int = 0) -> None:
        nonlocal runs
        runs += done
        if runs >= (len(marks) + 1) * RUNS_PER_ROUND:
            marks.append((time.process_time(), runs))
        if len(marks) > rounds:
            raise KeyboardInterrupt

    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (stored := folder / "answer").write_bytes(pickle.dumps(answer))
        stack.enter_context(mock.patch.object(ray_pool, "_make_task", return_value=lambda *_: stored.read_bytes()))
        stack.enter_context(mock.patch.object(queue.Queue, "take", take_as_many))
        stack.enter_context(mock.patch.object(Progress, "advance", advance))
        with contextlib.suppress(KeyboardInterrupt), contextlib.redirect_stderr(io.StringIO()):
            sweep(["cluster=ray", "cluster.workers=1", "seeds=100000000", f"out={folder / 'out'}"], quiet=True)
    return Sample(tuple((cpu - before) / (n - m) for (before, m), (cpu, n) in itertools.pairwise(marks)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    os.environ["RAY_worker_niceness"] = "0"  # noqa: SIM112 (or other work on the machine would starve Ray's worker)
    run = pc.approximate_median(compute(50).runs["cpu_s"]).as_py()
    short, long = (compute(int(seconds / run)) for seconds in (queue.TARGET_SECONDS, queue.LONGEST_SECONDS))
    answers = {
        "1.5 s": Done(short, queue.TARGET_SECONDS),
        "15 s": Done(long, queue.LONGEST_SECONDS),
    }
    rows = []
    for name, answer in answers.items():
        cost = driver_seconds_per_run(answer, rounds)
        rows.append([name, f"{answer.size:,}", cost.text(1e6, 1), cost.text(1e3 / run, 2)])
    header = ["Batches of", "Runs per batch", "Driver's CPU per run, µs", "Thousandths of a run"]
    print_table(f"A default run takes {run * 1e3:.1f} ms", header, rows)


if __name__ == "__main__":
    main()
