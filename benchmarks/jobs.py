"""Runs of the engine as jobs for `timing.interleave`."""

from benchmarks.timing import Job
from lcs_core import Algorithm, Budget, Environment, Record, run
from lcs_core.training.protocol import TrainingProtocol


def steps_of(
    algorithm: Algorithm,
    environment: Environment,
    budget: Budget,
    runs: int = 1,
    record: Record | None = None,
    protocol: TrainingProtocol | None = None,
) -> Job:
    """Whole runs with new seeds in each round, counted in steps. Their set-up and final evaluation are in the time."""

    def job(number: int) -> float:
        seeds = range(number * runs, (number + 1) * runs)
        return sum(run(algorithm, environment, budget, seed, record, protocol).total_steps for seed in seeds)

    return job
