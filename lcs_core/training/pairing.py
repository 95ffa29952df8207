"""An agent in an environment, in the compiled loop if both can run there, and otherwise in the same loop as Python."""

import copy
from collections.abc import Callable
from typing import Any

from ..abilities import AgentAbilities, EnvironmentAbilities, Numbers
from ..adapters.checked_world import CheckedWorld
from ..adapters.compiled_agent import CompiledAgent
from ..adapters.greedy import GreedyPolicy
from ..adapters.plug_in_state import runs_uncompiled
from ..adapters.python_agent import learner
from ..adapters.rollouts import roll_out, seed_changes_the_task
from ..adapters.supervision import JudgedWorld, judged, supervised
from ..envs.base import CompiledEnvironment, is_ours
from ..envs.gym.task import GymnasiumTask
from ..envs.plug_in import is_compiled_task
from ..envs.task import WITHIN_LIMIT
from ..interfaces import measure_of
from ..jit import as_python
from ..primitives.rng import Purpose, derive_seed
from ..spaces import Observation
from .loop import Log, Orders, advance

ASKS_PLUG_INS = "asks_plug_ins"
"""The name of a correction, as `parameters.neutral_defaults` takes them.

Runs that were stored without it ignored a plug-in environment's `metrics()`, took its accuracy to be its return over
1000, and evaluated it under a new seed whatever that drew.
"""


class Pairing:
    """One instance of an environment, for as long as the agent is in it.

    Attributes:
        environment: The instance that the agent is in.
        task: Its abilities, which answer for the episodes of this run.
        world: Its state, as the loop steps it.
    """

    def __init__(
        self, agent: Any, abilities: AgentAbilities, environment: Any, world_seed: int, exploits: bool, asks: bool
    ) -> None:
        self.agent, self.environment, self._world_seed = agent, environment, world_seed
        self._is_built_in, is_own_task = is_ours(environment, object), is_compiled_task(environment)
        self._asks, self._is_supervised = asks or self._is_built_in, abilities.learn_label is not None
        self.is_compiled = (
            is_ours(agent, CompiledAgent)
            and (is_own_task or is_ours(environment, CompiledEnvironment))
            # Only the Python loop refuses a reward that the agent cannot take.
            and (agent._takes_negative_rewards or environment.spaces.lowest_reward >= 0)
        )
        self._in_python = not self.is_compiled or agent._plug_in_runs_as_python or (is_own_task and runs_uncompiled())
        self._played = environment._started(world_seed) if self.is_compiled else environment
        self.task = EnvironmentAbilities.of(self._played)
        self.world: Any = self._played._episode() if self.is_compiled else CheckedWorld(environment, world_seed)
        self._learner = None if self.is_compiled else learner(agent, abilities, self.world, exploits)

        scores_itself = self.is_compiled and self._is_built_in
        self.judge: JudgedWorld | None = None
        if measure_of(environment) == "accuracy" and self._asks and not scores_itself:
            self.judge = judged(self.world, self.task, self._in_python)

    def play(self, explore: Log, exploit: Log, orders: Orders, watch: Callable[[Any], Any] | None = None) -> None:
        """Carry out the orders, or fill a log. `watch` puts a Python object between the loop and the agent."""
        loop = as_python(advance) if self._in_python or watch else advance
        world, left = self.world if self.judge is None else self.judge, orders.room
        while left > 0:  # an agent whose state grows can take only so many steps at a time
            room = min(left, self.agent.reserve()) if self.is_compiled else left
            player = self._player()
            steps_at_most = explore.clock["steps"] + exploit.clock["steps"] + room
            loop(watch(player) if watch else player, world, explore, exploit, orders._replace(room=room))
            left = left - room if explore.clock["steps"] + exploit.clock["steps"] == steps_at_most else 0

    def _player(self) -> Any:
        if not self.is_compiled:
            return self._learner
        state = self.agent._loop_state()
        return supervised(state, self.world, self._in_python) if self._is_supervised else state

    @property
    def answers_midway(self) -> bool:
        """Whether an episode has been seen to be more than one answer."""
        return self.judge is not None and bool(self.judge.notes.answers_midway)

    def evaluate(self, policy: GreedyPolicy, run_seed: int) -> Numbers:
        """The environment's own figures for a policy, or else those of episodes that it plays."""
        if self.task.evaluate_policy:
            evaluated = self._played if self._is_built_in else self._copy()
            if (figures := evaluated.evaluate_policy(policy)) is not None:
                return dict(figures)
        seed = derive_seed(run_seed, Purpose.EVALUATION)
        if type(self.environment) is GymnasiumTask:  # a copy of it is a new task, which has drawn nothing
            return roll_out(policy, self.environment._as_drawn_by(self._world_seed), seed, self._asks)
        if self._is_built_in or not self._asks:
            return roll_out(policy, self.environment, seed, self._asks)
        trained = self._copy()
        return roll_out(policy, trained, None if seed_changes_the_task(policy, trained, seed) else seed)

    def _copy(self) -> Any:
        twin = copy.deepcopy(self._played)
        if not self._has_begun:
            twin.reset(seed=self._world_seed)
        return twin

    @property
    def _has_begun(self) -> bool:
        return bool(self.is_compiled or self.world.has_begun)

    def metrics(self) -> Numbers:
        return self.task.metrics() if self.task.metrics and self._asks and self._has_begun else {}

    def references(self, max_episode_steps: int) -> dict[str, float]:
        """A reader can ask a built-in for its figures under a limit. It runs no plug-in, so those are stored."""
        figures = dict(self.task.references()) if self.task.references else {}
        if self.task.references_within and not isinstance(self.environment, CompiledEnvironment):
            limited = self.task.references_within(max_episode_steps)
            figures |= {name + WITHIN_LIMIT: value for name, value in limited.items()}
        return {name: float(value) for name, value in figures.items()}

    def observation(self) -> Observation:
        seen = self.world.observation
        observation: Observation = self.environment.spaces.unpack(seen) if self.is_compiled else seen
        return observation

    def paid(self, reward: float) -> float:
        """What the environment paid for the step for which the loop has this reward."""
        return float(self.world.score(reward)) if self.is_compiled and self.task.training_reward else reward
