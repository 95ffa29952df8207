"""A run: drive the loop in stretches, and take measurements between them."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

from ..abilities import AgentAbilities, AlgorithmAbilities, EnvironmentAbilities
from ..adapters.compiled_agent import CompiledAgent
from ..adapters.plug_in_agent import adopted
from ..adapters.python_agent import check_condenses, check_exploits
from ..adapters.supervision import check_labels
from ..envs.base import is_ours
from ..envs.task import as_seen_by, check_same_spaces, instances_for
from ..errors import InputError
from ..interfaces import EXPLOIT, EXPLORE, FROZEN, Algorithm, Environment, measure_of
from ..limits import MAX_EPISODES, MAX_SEED, MAX_STEPS
from ..parameters import Field, held_back
from ..paths import user_path
from ..primitives.rng import Purpose, derive_seed
from ..result import Result
from ..settings import Budget, Record
from .arguments import check_arguments
from .history import History
from .loop import Orders, new_log
from .measurements import Measurements
from .pairing import ASKS_PLUG_INS, Pairing
from .probes import Moment
from .protocol import AlternateProtocol, ExploitingProtocol, FinalProtocol, TrainingProtocol, protocol_for
from .saving import contents
from .trace import TracedStep, Tracer

SEED = Field("seed", 0, int, low=0, high=MAX_SEED)
_EPISODES = Field("episodes", None, int, optional=True, low=0, high=MAX_EPISODES)
_EPISODE = Field("episode", None, int, optional=True, low=1, high=MAX_EPISODES)
_STEPS = Field("steps", None, int, optional=True, low=0, high=MAX_STEPS)

# Compiled code cannot be interrupted, so it returns to Python at least this often.
_STRETCH = 131_072
_BUDGET, _RECORD = Budget(), Record()


class Training:
    """A run that is advanced in pieces. However it is cut up, it gives the bits of `run` with the same arguments.

    Args:
        algorithm: What builds the agent, such as `ZCS()`.
        environment: The task, such as `GridWorld("woods1")`.
        seed: From 0 to 2**63 - 1. The agent and the environment each get a random stream from it.
        budget: Where `advance()` ends, and where the exploit episodes of `FinalProtocol` are played. By default, the
            algorithm's own budget, or 10,000 episodes.
        record: What is measured and kept. It never changes what the agent does.
        protocol: Which episodes exploit and are scored. By default, the algorithm's own protocol.

    Attributes:
        agent: The learner. Its `rules()`, if it has any, can be read at any moment.

    Raises:
        InputError: The seed is out of range, the curves would be too long, or the agent cannot follow the protocol.
    """

    _can_pass_budget: ClassVar[bool] = True

    def __init__(
        self,
        algorithm: Algorithm,
        environment: Environment,
        seed: int = 0,
        *,
        budget: Budget | None = None,
        record: Record | None = None,
        protocol: TrainingProtocol | None = None,
    ) -> None:
        check_arguments(algorithm, environment, budget, record)
        self._algorithm, self._seed = algorithm, SEED.coerce(seed)
        self._budget, self._record = (budget or _BUDGET).for_algorithm(algorithm, environment), record or _RECORD
        self._protocol = protocol = protocol_for(algorithm, protocol)
        self._of_algorithm = AlgorithmAbilities.of(algorithm)
        check_curves(self._record, self._budget, protocol, self._of_algorithm.monitor is not None)
        self._alternates = isinstance(protocol, AlternateProtocol)
        self._final_episodes = protocol.exploit_episodes if isinstance(protocol, FinalProtocol) else 0
        self._exploit_mode = EXPLORE
        instances = instances_for(algorithm, environment, self._seed)
        self.agent: Any = algorithm.build(instances[0].spaces, self._seed)
        self._driven = adopted(self.agent, instances[0].spaces)
        self._abilities = AgentAbilities.of(self.agent)
        self._condense_after = protocol.condense_after  # until that has been done
        if protocol.condense_after:
            check_condenses(self._abilities, algorithm)
        if isinstance(protocol, ExploitingProtocol):
            check_exploits(self._abilities, algorithm, protocol.name)
            self._exploit_mode = EXPLOIT if protocol.learn else FROZEN
            if isinstance(self.agent, CompiledAgent):
                self.agent._cover_in_exploit_episodes(protocol.covers)

        self._explore, self._exploit = new_log(), new_log()
        end = None if self._can_pass_budget else self._budget
        self._explored = History(self._record.bin, end)
        self._exploited = History(self._record.bin, end, of_all=self._final_episodes > 0)
        self._moves = 0
        self._measurements = Measurements(self._record, self._abilities, self._seed, self._budget.max_episode_steps)
        self._asks_plug_ins = ASKS_PLUG_INS not in held_back()
        self._check_labels(instances)
        self._enter(environment, instances)

    @property
    def algorithm(self) -> Algorithm:
        """What built the agent."""
        return self._algorithm

    @property
    def environment(self) -> Environment:
        """The one that the run was given, or has been moved to."""
        return self._environment

    @property
    def instance(self) -> Environment:
        """Where the agent is now: `environment`, or one of its `instances`, such as the map after a change."""
        environment: Environment = self._pairing.environment
        return environment

    @property
    def protocol(self) -> TrainingProtocol:
        """The one that the run follows."""
        return self._protocol

    @property
    def episodes(self) -> int:
        """The explore episodes that have ended."""
        return int(self._explore.clock["episodes"])

    @property
    def steps(self) -> int:
        """The steps of explore episodes so far."""
        return int(self._explore.clock["steps"])

    def advance(self, episodes: int | None = None, steps: int | None = None) -> None:
        """Play on, with the exploit episodes that fall due on the way. With neither count, play to the budget's end.

        Args:
            episodes: So many more explore episodes, even beyond the budget. One in progress is the first of them.
            steps: So many more steps of explore episodes. With both counts, whichever comes first ends the piece.

        Raises:
            InputError: A count is out of range, the curves would be too long, or the algorithm cannot learn this task.
            Exception: An agent or environment of your own broke its contract; the message says how.
        """
        episodes, steps = _EPISODES.coerce(episodes), _STEPS.coerce(steps)
        if episodes is None and steps is None:
            self._play(self._budget.steps, self._budget.episodes)
            return
        last_step = None if steps is None else self.steps + steps
        last_episode = None if episodes is None else self.episodes + episodes
        if 0 not in (last_step, last_episode):
            has_step_curves = "monitor" in self._measurements.probes
            self._record.check_size(Budget(episodes=last_episode, steps=last_step), has_step_curves)
        self._play(last_step, last_episode)

    def result(self) -> Result:
        """What `run` would give if it ended here. Asking changes nothing in the run.

        Returns:
            The counts, metrics and curves so far, and the rules if `record` asks for them. Away from the budget's end,
            the curves of diagnostics stop at the last whole bin.
        """
        now, explore, exploit = self._now(), self._explore.clock, self._exploit.clock
        at_the_end = now.step == self._budget.steps or now.episode == self._budget.episodes
        pairing, exploits = self._pairing, self._exploit_mode != EXPLORE
        measure = measure_of(self.instance)
        scored = self._exploited if exploits else self._explored
        metrics, curves = scored.performance(measure, True, pairing.answers_midway)
        if exploits:
            unscored_metrics, unscored_curves = self._explored.performance(measure, False, pairing.answers_midway)
            metrics |= {"final_truncated": scored.final_means().truncated} | unscored_metrics
            metrics["exploit_episodes"] = exploit["episodes"]
            curves |= unscored_curves
        self._measurements.close(now, at_the_end)
        self._measurements.add_to(metrics, curves, now)
        return Result(
            episodes=now.episode,
            total_steps=int(explore["steps"] + exploit["steps"]),
            truncated_episodes=int(explore["truncated"] + exploit["truncated"]),
            metrics={name: float(value) for name, value in metrics.items()},
            references=pairing.references(self._budget.max_episode_steps),
            curves=curves,
            rules=self._measurements.final_rules(),
            unfinished_steps=int(explore["episode_steps"]),
            earlier_rules=tuple(self._measurements.populations.rules),
        )

    def move_to(self, environment: Environment) -> None:
        """Go on in another environment, with the same agent, counts and curves. An episode in progress is ended first.

        Args:
            environment: One with the same features, actions and measure.

        Raises:
            InputError: It differs in one of those, or the algorithm refuses it. The run is then as it was.
        """
        instances = instances_for(self._algorithm, environment, self._seed)
        check_same_spaces(self.instance, instances[0])
        self._check_labels(instances)
        if self._of_algorithm.review:
            self._of_algorithm.review(as_seen_by(self._algorithm, environment))
        self._play(None, self.episodes + 1 if self._explore.clock["episode_steps"] else self.episodes)
        self._moves += 1
        self._enter(environment, instances)

    def trace(self, episode: int | None = None, *, exploit: bool = False) -> tuple[TracedStep, ...]:
        """Play on to an episode, and play it step by step. The run is the same as if it had been advanced.

        Args:
            episode: Its number among the episodes of its kind, from 1. By default, the next one.
            exploit: Whether it is an exploit episode.

        Returns:
            What the agent saw, went by and did in each step; for an episode in progress, in the steps that were left.

        Raises:
            InputError: The episode is over already, or the protocol has no such episode.
        """
        ended = int((self._exploit if exploit else self._explore).clock["episodes"])
        number = _EPISODE.coerce(episode) or ended + 1
        if number <= ended:
            raise InputError(f"Episode {number:,} is over already; the next one is {ended + 1:,}")
        if exploit and not self._alternates and number > self._final_episodes:
            raise InputError(f"protocol={self._protocol.name} has {self._final_episodes or 'no'} exploit episodes")
        tracer = Tracer(lambda: self._pairing, self._abilities)
        if exploit:
            steps, episodes = (None, number) if self._alternates else (self._budget.steps, self._budget.episodes)
            self._play(steps, episodes, number - 1)
            self._play(steps, episodes, number, tracer.watch)
        else:
            self._play(None, number - 1)
            self._play(None, number, int(self._exploit.clock["episodes"]), tracer.watch)
        return tuple(tracer.steps)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the whole run to a file of plain data, from which `load` goes on with the same bits.

        Args:
            path: The file. One that is there already is replaced only by a whole one.

        Raises:
            InputError: The file cannot be written, or the run has moved and has Python code in its loop.
        """
        self._take_in_edits()
        contents.save(self, user_path(path))

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        *,
        algorithm: Algorithm | None = None,
        environment: Environment | None = None,
    ) -> Self:
        """Open what `save` wrote. Nothing that the file names is imported or run.

        Args:
            path: The file.
            algorithm: The one that was saved. It is needed unless that is built in.
            environment: Likewise, and a Gymnasium task is needed too. For another one, use `move_to` afterwards.

        Returns:
            The run as it was. One with Python code in its loop is computed again, which takes as long as it took.

        Raises:
            InputError: The file is missing, damaged or from a newer version, or a component is missing or differs.
        """
        training: Self = contents.load(cls, user_path(path), algorithm, environment)
        return training

    def _take_in_edits(self) -> None:
        if is_ours(self._driven, CompiledAgent):
            self._driven._take_in_edits()

    def _check_labels(self, instances: Mapping[int, Environment]) -> None:
        if self._abilities.learn_label:
            for instance in instances.values():
                check_labels(self._algorithm, EnvironmentAbilities.of(instance))

    def _enter(self, environment: Environment, instances: dict[int, Environment]) -> None:
        self._environment, self._coming = environment, instances
        self._begin(max(self.episodes - 1, 0))

    def _begin(self, episodes: int) -> None:
        """Make the changes that come before the explore episode that follows so many."""
        if due := [start for start in self._coming if start <= episodes]:
            self._pair(self._coming[due[-1]], due[-1])
            self._coming = {start: instance for start, instance in self._coming.items() if start > episodes}
        if self._condense_after and self._condense_after <= episodes and self._abilities.condense:
            self._abilities.condense()
            self._condense_after = None

    def _pair(self, instance: Environment, start: int) -> None:
        # No seed is as large as that after a move or a change, so its episodes are not those of another run.
        world_seed = derive_seed(self._seed + (self._moves << 64) + (start << 128), Purpose.ENVIRONMENT)
        exploits = self._exploit_mode != EXPLORE
        self._pairing = Pairing(self._driven, self._abilities, instance, world_seed, exploits, self._asks_plug_ins)
        monitor = self._of_algorithm.monitor(self.agent, instance) if self._of_algorithm.monitor else None
        self._measurements.enter(self._pairing, monitor, self.steps)

    def _now(self) -> Moment:
        return Moment(self.steps, self.episodes)

    def _play(
        self,
        last_step: int | None,
        last_episode: int | None,
        last_exploit_episode: int = MAX_STEPS,
        watch: Callable[[Any], Any] | None = None,
    ) -> None:
        """Play until either explore count is reached and no exploit episode is due, or one is due beyond the last."""
        if self._can_pass_budget:
            self._take_in_edits()
        end = Moment(*(MAX_STEPS if last is None else last for last in (last_step, last_episode)))
        try:
            while orders := self._next_orders(end, last_exploit_episode):
                self._pairing.play(self._explore, self._exploit, orders, watch)
                if self._explore.is_full or self._exploit.is_full:
                    self._empty_logs()
        finally:  # Ctrl-C takes effect as compiled code returns, and must lose none of its episodes
            self._empty_logs()

    def _empty_logs(self) -> None:
        self._explored.add(self._explore)
        self._exploited.add(self._exploit)

    def _next_orders(self, end: Moment, last_exploit_episode: int) -> Orders | None:
        """Measure and change whatever is due now, and say how far to play next; None at the end."""
        now, exploited = self._now(), int(self._exploit.clock["episodes"])
        budget = Moment(self._budget.steps or MAX_STEPS, self._budget.episodes or MAX_STEPS)
        is_spent = now.has_reached(budget)
        final_episodes = self._final_episodes if is_spent else 0
        alternating_episodes = now.episode if self._alternates else 0
        if exploited >= alternating_episodes:
            self._measurements.take_those_due(now)
        stops = (end, self._measurements.next_due, end if is_spent else budget)
        last_step, last_episode = map(min, *stops)
        if final_episodes and self._exploit.clock["steps"] == 0:
            self._measurements.close(now, is_the_end=True)  # these curves are of the training, which ends here
        if exploited < alternating_episodes + final_episodes:
            if exploited >= last_exploit_episode:
                return None
        elif now.has_reached(end):
            return None
        else:
            self._begin(now.episode)
        return Orders(
            exploit_mode=self._exploit_mode,
            alternates=self._alternates,
            final_episodes=final_episodes,
            last_step=last_step,
            last_episode=min(last_episode, *self._coming, self._condense_after or MAX_STEPS),
            last_exploit_episode=last_exploit_episode,
            cut_step=budget.step if self._final_episodes and not is_spent else 2 * MAX_STEPS,
            max_episode_steps=self._budget.max_episode_steps,
            room=_STRETCH,
        )


class _WholeRun(Training):
    """It ends at its budget, so its memory need not grow with its episodes."""

    _can_pass_budget = False


def run(
    algorithm: Algorithm,
    environment: Environment,
    budget: Budget | None = None,
    seed: int = 0,
    record: Record | None = None,
    protocol: TrainingProtocol | None = None,
) -> Result:
    """Train one agent. The result depends on the arguments alone, to the bit.

    Args:
        algorithm: What builds the agent, such as `ZCS()`.
        environment: The task, such as `GridWorld("woods1")`.
        budget: When exploration ends. By default, at the algorithm's own budget, or after 10,000 episodes.
        seed: From 0 to 2**63 - 1. The agent and the environment each get a random stream from it.
        record: What is measured and kept. It never changes what the agent does.
        protocol: Which episodes exploit and are scored. By default, the algorithm's own protocol.

    Returns:
        The run's counts, metrics and curves, and its final rules if `record` asks for them.

    Raises:
        InputError: The seed is out of range, the curves would be too long, or the algorithm cannot learn this task
            or follow the protocol.
        Exception: An agent or environment of your own broke its contract; the message says how.
    """
    training = _WholeRun(algorithm, environment, seed, budget=budget, record=record, protocol=protocol)
    training.advance()
    return training.result()


def check_curves(record: Record, budget: Budget, protocol: TrainingProtocol, has_step_curves: bool) -> None:
    """Raise `InputError` if a curve of such a run could outgrow memory."""
    record.check_size(budget, has_step_curves)
    if isinstance(protocol, FinalProtocol):
        replace(record, greedy_every=0, population_every=0).check_size(
            Budget(episodes=protocol.exploit_episodes), False
        )
