"""The one episode loop. It is compiled for the built-in components, and runs as Python for anyone else's."""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Scalars
from ..interfaces import EXPLORE
from ..jit import kernel, scalars
from ..spaces import NO_ACTION

LOG_SIZE = 16_384

_clock = scalars(
    steps=np.int64, episodes=np.int64, truncated=np.int64, episode_steps=np.int64, reward=np.float64, logged=np.int64
)


class Log(NamedTuple):
    """The counters of one kind of episode, and their values at the end of each that the history has yet to take."""

    clock: Scalars
    totals: Floats  # (LOG_SIZE, 3): steps, reward as the world scores it, and truncated episodes

    @property
    def is_full(self) -> bool:
        return bool(self.clock["logged"] == LOG_SIZE)


def new_log() -> Log:
    return Log(_clock(), np.empty((LOG_SIZE, 3)))


class Orders(NamedTuple):
    """What one `advance` is to play. Steps and episodes are explore ones, unless the name says otherwise."""

    exploit_mode: int  # EXPLORE if the run has no exploit episodes; the agent is then told of no mode
    alternates: bool  # each explore episode makes an exploit episode due
    final_episodes: int  # or else so many are
    last_step: int
    last_episode: int
    last_exploit_episode: int
    cut_step: int  # the step that ends its episode, because exploit episodes are to follow
    max_episode_steps: int
    room: int  # the most steps of both kinds


@kernel
def advance(agent: Any, world: Any, explore: Log, exploit: Log, orders: Orders) -> None:
    """Play until a count is reached or a log is full. A later call goes on from there, even mid-episode."""
    room = orders.room
    while True:
        exploits = exploit.clock.episodes < (explore.clock.episodes if orders.alternates else orders.final_episodes)
        log = exploit if exploits else explore
        clock = log.clock
        steps, longest, last_episode = room, orders.max_episode_steps, orders.last_exploit_episode
        if not exploits:
            steps, last_episode = min(room, orders.last_step - clock.steps), orders.last_episode
            longest = min(longest, orders.cut_step - clock.steps + clock.episode_steps)
        if steps <= 0 or clock.episodes >= last_episode or clock.logged == LOG_SIZE:
            return

        if clock.episode_steps == 0:
            if orders.exploit_mode != EXPLORE:
                agent.set_episode_mode(orders.exploit_mode if exploits else EXPLORE)
            world.reset()
        for _ in range(steps):
            action = agent.act(world.observation)
            reward, terminated, truncated = (0.0, False, False) if action == NO_ACTION else world.step(action)
            room -= 1
            clock.steps += 1
            clock.episode_steps += 1
            clock.reward += reward if action == NO_ACTION else world.score(reward)
            truncated = not terminated and (truncated or clock.episode_steps >= longest)
            agent.learn(reward, world.observation, terminated, truncated)
            if terminated or truncated:
                clock.episodes += 1
                clock.truncated += truncated
                clock.episode_steps = 0
                log.totals[clock.logged, 0] = clock.steps
                log.totals[clock.logged, 1] = clock.reward
                log.totals[clock.logged, 2] = clock.truncated
                clock.logged += 1
                break
