"""Drive an engine and its oracle through the same episodes, each in its own mode."""

import itertools

from lcs_core.interfaces import EXPLOIT, EXPLORE, FROZEN

from .zcs_lockstep import lockstep

MODES = (EXPLORE, EXPLOIT, EXPLORE, EXPLORE, FROZEN, EXPLORE)


class _Announcing:
    """An environment that gives the agents the mode of each episode before it starts."""

    def __init__(self, environment, agents, modes):
        self.environment, self.agents, self.modes = environment, agents, itertools.cycle(modes)
        self.step = environment.step

    def reset(self, seed=None):
        mode = next(self.modes)
        for agent in self.agents:
            agent.set_episode_mode(mode)
        return self.environment.reset(seed=seed)


def lockstep_in_modes(agents, environment, steps, modes=MODES, max_episode_steps=12):
    return lockstep(agents, _Announcing(environment, agents, modes), steps, max_episode_steps=max_episode_steps)
