"""What a run asks its agent and its environment, along the way and at the end, as its `Record` says."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..abilities import AgentAbilities, Numbers
from ..adapters.greedy import GreedyPolicy, PolicyOf, greedy_policy
from ..declarations import confused_classes
from ..envs.task import keeps_rules
from ..errors import ContractError
from ..limits import MAX_STEPS
from ..result import Curve, Rule, plain_rule
from ..settings import Record
from .pairing import Pairing
from .probes import Moment, Populations, Probe
from .trace import TracedStep


class Measurements:
    """Nothing in it refers back to it or to the run, so that a run's memory is freed as soon as the run is dropped."""

    def __init__(self, record: Record, abilities: AgentAbilities, seed: int, max_episode_steps: int) -> None:
        self._record, self._abilities, self._seed, self._max_steps = record, abilities, seed, max_episode_steps
        self.probes: dict[str, Probe] = {}
        self.populations = Populations(record.population_every or 2 * MAX_STEPS, tuple)

    def enter(self, pairing: Pairing, monitor: Callable[[], Numbers] | None, steps: int) -> None:
        """Measure in this instance of the environment from now on, which is after so many explore steps."""
        record, probes, diagnostics = self._record, self.probes, self._abilities.diagnostics
        self._pairing, self._monitor = pairing, monitor
        self._policy_of = greedy_policy(pairing.agent, pairing.environment.spaces)
        self._evaluate = functools.partial(_greedy_metrics, self._policy_of, pairing, self._seed, self._max_steps)
        self.populations.read = functools.partial(_rules, self._abilities, pairing)
        if monitor:
            probes.setdefault("monitor", Probe("step", record.step_bin, dict, taken=steps // record.step_bin))
        if "monitor" in probes:
            probes["monitor"].measure = monitor or dict
        if record.diagnostics and diagnostics and "diagnostics" not in probes:
            probes["diagnostics"] = Probe("episode", record.bin, diagnostics(), repeatable=False)
        if record.greedy_every and self._policy_of:
            probe = probes.setdefault("greedy", Probe("episode", record.greedy_every, dict))
            probe.measure = functools.partial(_without_confusion, self._evaluate)

    def take_those_due(self, now: Moment) -> None:
        for reader in self._readers():
            if now.along(reader.axis) == reader.due:
                reader.take()

    @property
    def next_due(self) -> Moment:
        """The next reading on each axis."""
        due = {"step": MAX_STEPS, "episode": MAX_STEPS}
        for reader in self._readers():
            due[reader.axis] = min(due[reader.axis], reader.due)
        return Moment(**due)

    def _readers(self) -> list[Probe | Populations]:
        return [*self.probes.values(), self.populations]

    def close(self, now: Moment, is_the_end: bool) -> None:
        """Take the readings that fall between two points. One that cannot be repeated waits for the end."""
        for probe in self.probes.values():
            if probe.repeatable or is_the_end:
                probe.close(now)

    def add_to(self, metrics: dict[str, float], curves: dict[str, Curve], now: Moment) -> None:
        for probe in self.probes.values():
            _add(curves, probe.curves(now), "curve")
        evaluate = self._evaluate if self._record.greedy else None
        for source in (self._monitor, evaluate, self._abilities.metrics, self._pairing.metrics):
            _add(metrics, source() if source else {}, "metric")

    def final_rules(self) -> tuple[Rule, ...]:
        is_wanted = self._record.population or keeps_rules(self._pairing.environment)
        return tuple(self.populations.read()) if is_wanted else ()

    def draw(self, steps: Sequence[TracedStep]) -> str | None:
        """The environment's picture of an episode that has just been traced, if it draws one."""
        draw, spaces = self._pairing.task.draw_episode, self._pairing.environment.spaces
        return draw(steps, GreedyPolicy(self._policy_of, spaces) if self._policy_of else None) if draw else None


def _greedy_metrics(policy_of: PolicyOf | None, pairing: Pairing, seed: int, max_steps: int) -> Numbers:
    return pairing.evaluate(GreedyPolicy(policy_of, pairing.environment.spaces, max_steps), seed) if policy_of else {}


def _without_confusion(evaluate: Callable[[], Numbers]) -> Numbers:
    return {name: value for name, value in evaluate().items() if not confused_classes(name)}


def _rules(abilities: AgentAbilities, pairing: Pairing) -> list[Rule]:
    rules, reword = list(map(plain_rule, abilities.rules())) if abilities.rules else [], pairing.task.reword_rule
    return [plain_rule(reword(rule)).with_details(**rule.details) for rule in rules] if reword else rules


def _add(known: dict[str, Any], new: Mapping[str, Any], kind: str) -> None:
    if taken := sorted(known.keys() & new.keys()):
        raise ContractError(f"The {kind} '{taken[0]}' is measured already. Give yours another name")
    known |= new
