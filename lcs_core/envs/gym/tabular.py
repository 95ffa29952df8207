"""A Gymnasium task that publishes its table of transitions, played in the compiled loop."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ...adapters.compiled_agent import require_within
from ...adapters.greedy import GreedyPolicy
from ...arrays import Floats, Ints, Scalars, Words
from ...jit import compiled, kernel, scalars
from ...limits import MAX_STEPS
from ...primitives.rng import Purpose, Stream, stream
from ...spaces import NO_ACTION, Observation, Spaces
from ..base import CompiledEnvironment

# A subclass, or another task with a table of that name, may step in a way that its table does not show.
_PUBLISHERS = {
    f"gymnasium.envs.toy_text.{name}"
    for name in ("frozen_lake.FrozenLakeEnv", "taxi.TaxiEnv", "cliffwalking.CliffWalkingEnv")
}

_now = scalars(state=np.int64, steps=np.int64, reward=np.float64)


class Table(NamedTuple):
    """The last four arrays have the shape (states, actions, outcomes). A chance is summed with those before it."""

    time_limit: int
    views: Words  # (states, 1): each state as a packed observation
    start_chance: Floats
    chance: Floats
    next_state: Ints
    reward: Floats
    ends: Ints


def table_of(task: Any, time_limit: int | None) -> Table | None:
    """Of an unwrapped task, if its table is all that it goes by."""
    if f"{type(task).__module__}.{type(task).__name__}" not in _PUBLISHERS or vars(task).get("fickle_passenger"):
        return None
    states, actions = int(task.observation_space.n), int(task.action_space.n)
    most = max(len(outcomes) for moves in task.P.values() for outcomes in moves.values())
    entries = np.zeros((states, actions, most, 4))
    for state, moves in task.P.items():
        for action, outcomes in moves.items():
            entries[state, action, : len(outcomes)] = outcomes
    chance, next_state, reward, ends = np.moveaxis(entries, -1, 0)
    spaces = Spaces((states,), actions)
    views = np.array([spaces.pack((state,)) for state in range(states)])
    outcome_arrays = (_summed(chance), next_state.astype(np.int64), reward.copy(), ends.astype(np.int64))
    return Table(time_limit or MAX_STEPS, views, _summed(task.initial_state_distrib), *outcome_arrays)


def _summed(chances: Floats) -> Floats:
    """The last sum is exactly 1."""
    sums: Floats = np.cumsum(chances, axis=-1)
    return np.ascontiguousarray(sums / sums[..., -1:])


@kernel
def _draw(sums: Floats, rng: Stream) -> int:
    low, high, drawn = 0, len(sums) - 1, rng.uniform()
    while low < high:
        middle = (low + high) // 2
        if drawn < sums[middle]:
            high = middle
        else:
            low = middle + 1
    return low


@compiled
class TabularState(NamedTuple):
    table: Table
    reward_offset: float
    reward_scale: float
    now: Scalars
    observation: Words
    rng: Stream

    def reset(self) -> None:
        self.now.steps = 0
        self.arrive(_draw(self.table.start_chance, self.rng))

    def step(self, action: int) -> tuple[float, bool, bool]:
        """The reward is the learner's. `score` has the task's own."""
        table, now = self.table, self.now
        outcome = now.state, action, _draw(table.chance[now.state, action], self.rng)
        now.steps += 1
        now.reward = table.reward[outcome]
        self.arrive(table.next_state[outcome])
        reward = (now.reward + self.reward_offset) * self.reward_scale
        return reward, table.ends[outcome] != 0, now.steps >= table.time_limit

    def score(self, reward: float) -> float:
        return float(self.now.reward)

    def arrive(self, state: int) -> None:
        self.now.state = state
        self.observation[0] = self.table.views[state, 0]


@kernel
def _look_ahead(table: Table, action: Ints, next_memory: Ints, values: Floats, steps: int) -> float:
    """The expected return of so many steps. `values` is room for two tables by state and memory, the first zero."""
    for step in range(steps):
        later, now = values[step % 2], values[1 - step % 2]
        for state in range(action.shape[0]):
            for memory in range(action.shape[1]):
                total, before = 0.0, 0.0
                for index in range(table.chance.shape[2]):
                    outcome = state, action[state, memory], index
                    future = (
                        0.0 if table.ends[outcome] else later[table.next_state[outcome], next_memory[state, memory]]
                    )
                    total += (table.chance[outcome] - before) * (table.reward[outcome] + future)
                    before = table.chance[outcome]
                now[state, memory] = total
    total, before = 0.0, 0.0
    for state in range(action.shape[0]):
        total += (table.start_chance[state] - before) * values[steps % 2, state, 0]
        before = table.start_chance[state]
    return total


@dataclass(frozen=True, kw_only=True)
class TabularTask(CompiledEnvironment):
    """Its episodes are distributed as the Gymnasium task's are, and drawn from the engine's own random stream."""

    measure: ClassVar[str] = "return"
    _unsaved: ClassVar[tuple[str, ...]] = ("table",)

    table: Table
    task_spaces: Spaces
    reward_offset: float
    reward_scale: float

    @property
    def spaces(self) -> Spaces:
        return self.task_spaces

    def start(self, seed: int) -> TabularState:
        rng = stream(seed, Purpose.ENVIRONMENT)
        return TabularState(self.table, self.reward_offset, self.reward_scale, _now(), np.zeros(1, np.uint64), rng)

    def step(self, action: int) -> tuple[Observation, float, bool, bool]:
        observation, _, terminated, truncated = super().step(action)
        return observation, float(self._episode().now["reward"]), terminated, truncated

    def training_reward(self, reward: float) -> float:
        return (reward + self.reward_offset) * self.reward_scale

    def evaluate_policy(self, policy: GreedyPolicy) -> dict[str, float] | None:
        """The exact expected return, unless null actions, which the task's time limit does not count, are among it."""
        choices = policy.table(self.table.views)
        if (choices.action == NO_ACTION).any():
            return None
        steps = min(policy.max_steps, self.table.time_limit)
        return {"greedy_return": _look_ahead(self.table, *choices, np.zeros((2, *choices.action.shape)), steps)}

    def _check_loaded(self, world: Any) -> None:
        super()._check_loaded(world)
        require_within(world.now["state"], 0, len(self.table.views) - 1, "state of the task")
