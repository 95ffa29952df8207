"""What the tests of sweeps share."""

import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pandas as pd

from lcs_analysis import load
from lcs_sweeps.config.request import read_request
from lcs_sweeps.planning.plan import make_plan

ROOT = Path(__file__).parents[2]
QUICK = ("cluster=serial", "budget.episodes=100", "seeds=3")

# It does what its `fault` says under one seed, and otherwise walks at random.
WALKER = """
    import ctypes, os, random, signal, sys, time
    from dataclasses import dataclass

    @dataclass
    class Walker:
        fault: str = "none"
        bad_seed: int = 1
        pause: float = 0.0
        unless: str = ""  # a folder, since a file would be part of the id

        def build(self, spaces, seed):
            time.sleep(self.pause)
            if seed == self.bad_seed and not os.path.exists(self.unless):
                FAULTS[self.fault]()
            return Agent(random.Random(seed), spaces.actions)

    def leave():
        print("no such parameter", flush=True)
        os._exit(3)

    FAULTS = {
        "none": lambda: None,
        "exception": lambda: 1 / 0,
        "sys_exit": lambda: sys.exit(0),
        "hard_exit": leave,
        "segfault": lambda: ctypes.string_at(0),
        "hang": lambda: time.sleep(600),
        "kill_worker": lambda: (os.kill(os.getppid(), signal.SIGKILL), time.sleep(600)),
    }

    class Agent:
        def __init__(self, rng, actions):
            self.rng, self.actions = rng, actions

        def act(self, observation):
            return self.rng.randrange(self.actions)

        def learn(self, reward, observation, terminated, truncated):
            pass
"""


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def write_walker(folder="."):
    """Returns the arguments that choose it."""
    write(Path(folder, "walker.py"), WALKER)
    write(Path(folder, "conf/algorithm/walker.yaml"), "_target_: walker.Walker")
    return ("--config-dir", str(Path(folder, "conf")), "algorithm=walker", "budget.episodes=5")


def planned(*overrides, config_dir=None):
    return make_plan(read_request(overrides, config_dir))


def ids(*overrides, config_dir=None):
    return [config.config_id for config in planned(*overrides, config_dir=config_dir).configs]


def plan_of(text, *overrides):
    write("conf/experiment/mine.yaml", text)
    return planned("experiment=mine", *overrides, config_dir="conf")


def ids_of(text, *overrides):
    return [config.config_id for config in plan_of(text, *overrides).configs]


def assert_same_results(folder, expected):
    """Every bit but the CPU time and the order of the plan, and no run twice even for a reader without our code."""
    one, other = load(folder), load(expected)
    order = ["config_id", "seed"]
    for frame_of in (
        lambda r: r.runs.drop(columns=["cpu_s", "plan_order"]),
        lambda r: r.curves(),
        lambda r: r.populations(),
    ):
        frames = [frame_of(r).sort_values(order, kind="stable", ignore_index=True) for r in (one, other)]
        pd.testing.assert_frame_equal(*frames, check_exact=True, check_like=True)
    assert len(pd.read_parquet(Path(folder, "runs"))) == len(other.runs) > 0
    assert len(pd.read_parquet(Path(folder, "curves"))) == len(pd.read_parquet(Path(expected, "curves")))


def shards(folder, table="runs"):
    return sorted(Path(folder, table).glob("*.parquet"))


def wait_until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return outcome


class Driver:
    """`lcs` in a process of its own, with its output in a file."""

    def __init__(self, folder, *arguments, python=sys.executable, **options):
        self._log = Path(folder, f"driver-{time.monotonic_ns()}.log")
        command = [python, "-P", "-m", "lcs_sweeps", *map(str, arguments)]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, **options)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    @property
    def output(self):
        return self._log.read_text()

    def wait_for(self, condition):
        outcome = wait_until(lambda: condition() or self.process.poll() is not None)
        assert self.process.poll() is None, self.output
        return outcome

    def finish(self, status=0):
        with self:
            assert self.process.wait(600) == status, self.output
        return self.output


def assert_refused(lcs, overrides, expected):
    """`lcs run` exits 2 with all of the expected words, and leaves the current folder empty."""
    done = lcs("run", *QUICK, *overrides.split())
    assert done.status == 2
    assert [words for words in expected if words not in done.err] == [], done.err
    assert list(Path().iterdir()) == []
