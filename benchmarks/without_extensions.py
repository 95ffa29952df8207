"""A step of ZCS from which the four extensions are cut out, to measure what they cost while switched off."""

from typing import Any, NamedTuple

import numpy as np

from benchmarks.timing import Job
from lcs_core import ZCS, GridWorld
from lcs_core.arrays import Floats, Words
from lcs_core.interfaces import EXPLORE
from lcs_core.jit import compiled, kernel
from lcs_core.limits import MAX_STEPS
from lcs_core.training.loop import Log, Orders, advance, new_log
from lcs_core.zcs import covering, discovery, selection, sets
from lcs_core.zcs.state import ZCSState

EPISODES = 10_000


@compiled
class Bare(NamedTuple):
    """It has no register, no choice of selection, no niche GA and no counters for diagnostics."""

    full: ZCSState

    def set_episode_mode(self, mode: int) -> None:
        pass

    def act(self, observation: Words) -> int:
        s = self.full
        covering.match(s.population, s.sets, observation)
        covering.cover(s.population, s.sets, observation, s.phi, s.rng)
        action = selection.roulette(s.sets, s.rng)
        sets.form_action_set(s.sets, action)
        return action

    def learn(self, reward: float, observation: Words, terminated: bool, truncated: bool) -> None:
        s = self.full
        s.credit(reward)
        sets.pass_on(s.sets, terminated or truncated)
        if s.rng.uniform() < s.ga.rho / 2:
            mother, father = discovery.parents(s.population, s.rng)
            crosses = s.rng.uniform() < s.ga.chi
            discovery.reproduce(s.population, s.sets, mother, father, crosses, discovery.INVERSE_STRENGTH, s.rng)


@kernel
def _play(agent: Any, world: Any, log: Log, unused: Log) -> None:
    """A kernel of this file's own, since the cache of `advance` must not refer to a class from here."""
    advance(agent, world, log, unused, Orders(EXPLORE, False, 0, MAX_STEPS, EPISODES, 0, MAX_STEPS, 10_000, MAX_STEPS))


def _train(world: GridWorld, seed: int, bare: bool) -> tuple[int, Floats]:
    agent, log = ZCS().build(world.spaces, seed), new_log()
    _play(Bare(agent.state) if bare else agent.state, world.start(seed), log, new_log())
    return int(log.clock["steps"]), agent.strength


def jobs(world: GridWorld, runs: int) -> dict[str, Job]:
    """The shipped step and the bare one, once they are seen to compute the same."""
    np.testing.assert_equal(_train(world, 0, bare=False), _train(world, 0, bare=True))

    def job(bare: bool) -> Job:
        return lambda number: sum(_train(world, number * runs + run, bare)[0] for run in range(runs))

    return {"shipped": job(bare=False), "bare": job(bare=True)}
