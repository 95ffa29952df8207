"""The three protocols, episode by episode and with no thought for speed. It shares no code with the engine's loop."""

import math
from typing import NamedTuple

from lcs_core import EXPLOIT, EXPLORE, FROZEN, NO_ACTION
from lcs_core.primitives.rng import Purpose, derive_seed


class Episode(NamedTuple):
    steps: int
    reward: float
    truncated: bool


def follow(protocol, agents, environment, budget, seed, after_step=lambda: None):
    """Drive agents that must all choose alike. Return the explore episodes that ended, and the exploit episodes."""
    seeds = iter([derive_seed(seed, Purpose.ENVIRONMENT)])
    if protocol.name != "continuous" and protocol.cover is not None:
        for agent in agents:
            agent._cover_in_exploit_episodes(protocol.cover)
    explored, exploited, left = [], [], budget.steps or math.inf

    def play(mode, longest, stop=math.inf):
        for agent in agents:
            agent.set_episode_mode(mode)
        observation, steps, total = environment.reset(seed=next(seeds, None)), 0, 0.0
        while steps < stop:
            action, *others = (agent.act(observation) for agent in agents)
            assert others == [action] * len(others), f"the actions differ after {len(explored)} episodes"
            reward, terminated, truncated = 0.0, False, False
            if action != NO_ACTION:
                observation, reward, terminated, truncated = environment.step(action)
            steps, total = steps + 1, total + reward
            truncated = not terminated and (truncated or steps == longest)
            for agent in agents:
                agent.learn(reward, observation, terminated, truncated)
            after_step()
            if terminated or truncated:
                return Episode(steps, total, truncated)
        return None

    def exploit():
        exploited.append(play(EXPLOIT if protocol.learn else FROZEN, budget.max_episode_steps))

    while left > 0 and len(explored) != budget.episodes:
        longest = min(budget.max_episode_steps, left) if protocol.name == "final" else budget.max_episode_steps
        episode = play(EXPLORE, longest, left)
        if episode is None:
            break
        explored.append(episode)
        left -= episode.steps
        if protocol.name == "alternate":
            exploit()
    for _ in range(protocol.exploit_episodes if protocol.name == "final" else 0):
        exploit()
    return explored, exploited
