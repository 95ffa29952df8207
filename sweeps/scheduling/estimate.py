"""How long plans will take, from timing a few of their runs. Of a long run, only the start is timed."""

import bisect
import functools
import itertools
import json
import math
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence

from lcs_core.errors import count
from lcs_core.store.schema import Planned
from lcs_core.store.stored_runs import StoredRuns

from ..components.instances import Assets
from ..config.cluster import DEFAULT_JOBS, Cluster
from ..cpus import usable_cpus
from ..planning.plan import Plan
from ..worker import child_process

_MOST_TIMED = 16  # runs of each algorithm
_SECONDS_IN_ALL = 2.0  # after which no further round of runs begins
_SECONDS_FOR_A_RUN = 0.3  # after which the rest of a run is extrapolated
_TIMEOUT_SECONDS = 5.0
_FIRST_STEPS = 1_000
_MOST_GROWTH = 16
_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2


def cpu_seconds(plans: Sequence[Plan], stored_runs: StoredRuns | None = None) -> float | None:
    """Of the runs that are still to do, without compilation or start-up. None if an algorithm's runs all fail.

    The runs are timed in a child process, and nothing is stored.
    """
    assets = {name: content for plan in plans for name, content in plan.assets.items()}
    algorithms: dict[str, _Runs] = defaultdict(_Runs)
    targets: dict[str | None, str] = {}  # by option, since presets of one algorithm are timed together
    for plan in plans:
        for config in plan.configs:
            if config.algorithm_option not in targets:
                targets[config.algorithm_option] = config.components[0].target
            if to_do := plan.share.size_of(config) - (stored_runs.count_of(config) if stored_runs else 0):
                algorithms[targets[config.algorithm_option]].add(config, to_do)
    try:
        deadline = math.inf
        for number in range(_MOST_TIMED):
            for runs in algorithms.values():
                runs.time_one(number, assets)
            # From the end of the first round, which has waited for the process and perhaps for the compiler.
            deadline = min(deadline, time.monotonic() + _SECONDS_IN_ALL)
            if time.monotonic() > deadline:
                break
    finally:
        child_process.close()
    if not all(runs.rates for runs in algorithms.values()):
        return None
    return sum(runs.work[-1] * statistics.fmean(runs.rates) for runs in algorithms.values())


def time_needed(seconds: float | None, cluster: Cluster) -> str:
    """The estimate as a sentence."""
    if seconds is None:
        return "The time cannot be estimated: the runs that were tried failed, or did not get going"
    workers = _workers_of(cluster)
    on_the_clock = f", or {_duration(seconds / workers)} on {count(workers, 'CPU')}" if workers > 1 else ""
    return f"Estimated time: {_duration(seconds)} of CPU{on_the_clock}, without start-up and compilation"


class _Runs:
    """One algorithm's. A run's work is its budget, and runs are picked in proportion to it.

    Attributes:
        work: The total up to and including each configuration.
        rates: Seconds per unit of work, for each run that was timed.
    """

    def __init__(self) -> None:
        self._configs: list[Planned] = []
        self._count = 0
        self.work: list[int] = []
        self.rates: list[float] = []

    def add(self, config: Planned, runs: int) -> None:
        self._configs.append(config)
        self._count += runs
        self.work.append((self.work[-1] if self.work else 0) + runs * _work_in(config.budget))

    def time_one(self, number: int, assets: Assets) -> None:
        """Steps of the golden ratio spread any number of picks evenly, and follow the period of no axis."""
        if number < self._count:
            config = self._configs[bisect.bisect(self.work, (0.5 + number * _GOLDEN_RATIO) % 1 * self.work[-1])]
            seed = next(itertools.islice(config.seeds, number % config.seeds.count, None))
            if estimates := list(_estimates_of(config, seed, assets)):
                self.rates.append(estimates[-1] / _work_in(config.budget))


@functools.lru_cache(maxsize=1024)
def _work_in(budget: str) -> int:
    limits = json.loads(budget)
    return int(min(limit for limit in (limits["episodes"], limits["steps"]) if limit))


def _estimates_of(config: Planned, seed: int, assets: Assets) -> Iterator[float]:
    """Ever better ones of a run's seconds, from ever longer starts of it. The rest goes at the latest pace."""
    budget, protocol = json.loads(config.budget), json.loads(config.protocol or "{}")
    if "exploit_episodes" in protocol:  # no limit of steps would bound them, so they are timed as further episodes
        budget["episodes"] = budget["episodes"] and budget["episodes"] + protocol["exploit_episodes"]
        config = config._replace(protocol=None)
    episodes = budget["episodes"] or math.inf
    most_steps = min(budget["steps"] or math.inf, episodes * budget["max_episode_steps"])

    def start_of(steps: int) -> tuple[float, float] | None:
        """Its seconds, and its share of the whole run."""
        limited = json.dumps(budget | {"steps": min(steps, most_steps)})
        outcome = child_process.compute_apart(config._replace(budget=limited), seed, assets, _TIMEOUT_SECONDS)
        if outcome.result is None:
            return None
        return outcome.cpu_s or 0.0, min(max(outcome.result.episodes / episodes, steps / most_steps), 1)

    if not start_of(1):  # which also takes the cost of whatever is done only once
        return
    steps, earlier_seconds, earlier_share = _FIRST_STEPS, 0.0, 0.0
    while timed := start_of(steps):
        seconds, share = timed
        pace = seconds / share
        if share > earlier_share and seconds > earlier_seconds:
            pace = (seconds - earlier_seconds) / (share - earlier_share)
        yield seconds + (1 - share) * pace
        if share == 1 or seconds > _SECONDS_FOR_A_RUN:
            return
        earlier_seconds, earlier_share = timed
        steps = int(steps * min(2 * _SECONDS_FOR_A_RUN / (seconds + 1e-6), _MOST_GROWTH))


def _workers_of(cluster: Cluster) -> int:
    if cluster.kind == "serial":
        return 1
    if cluster.kind == "slurm":
        return cluster.workers or (cluster.jobs or DEFAULT_JOBS) * cluster.cpus
    return cluster.workers or (1 if cluster.kind == "remote" else usable_cpus())


def _duration(seconds: float) -> str:
    """To two digits."""
    units = (("days", 86_400), ("hours", 3_600), ("minutes", 60))
    unit, length = next((each for each in units if seconds >= 2 * each[1]), ("seconds", 1))
    return f"{float(f'{seconds / length:.2g}'):,.15g} {unit}"
