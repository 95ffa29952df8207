"""Short trials that show whether an algorithm or an environment keeps its protocol, determinism included."""

import contextlib
import copy
import math
import random
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .abilities import AgentAbilities, AlgorithmAbilities, EnvironmentAbilities
from .adapters.checked_world import CheckedWorld
from .adapters.plug_in_state import has_kernel, uncompiled
from .baselines.q_learning import QLearning
from .baselines.random_walk import RandomWalk
from .declarations import declarations_of
from .envs.boolean import Multiplexer
from .envs.grid.world import GridWorld
from .envs.plug_in import CompiledTask
from .envs.task import instances_of
from .errors import ContractError, InputError
from .interfaces import measure_of
from .primitives.rng import Stream
from .result import Result
from .settings import Budget, Record
from .spaces import Observation, Spaces
from .training.protocol import AlternateProtocol, FinalProtocol, TrainingProtocol
from .training.runner import run
from .zcs.variant import VariantAgent

MEASURES = ("steps", "accuracy", "return")

_BUDGET = Budget(steps=600, max_episode_steps=40)
_BEFORE_FREEZING = Budget(episodes=5, max_episode_steps=10)  # so that there is much left to learn
_FROZEN_EPISODES = 60
_PLAY_STEPS = 2_000
_SAME_BITS = "compiles, to the bits of its Python source"
_UNLIKE_PYTHON = (
    "compiled integers wrap at 64 bits, globals are constants there, and exp, log and ** may round otherwise"
)
_SEEDING = "take every random number from a generator made from `seed`, and keep nothing from one run to the next"


class Finding(NamedTuple):
    """One check of `check_algorithm` or `check_environment`.

    Attributes:
        name: What was checked.
        problem: What is wrong, or None if it passed.
    """

    name: str
    problem: str | None


def _finding(name: str, check: Callable[..., object], *arguments: Any) -> Finding:
    try:
        check(*arguments)
    except (ContractError, InputError) as error:
        return Finding(name, str(error))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        # A cached kernel names its file in whichever install compiled it.
        theirs = [frame for frame in frames if "lcs_core" not in Path(frame.filename).parts]
        place = f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""
        return Finding(name, f"{type(error).__name__}: {error}{place}")
    return Finding(name, None)


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise ContractError(problem)


def _require_methods(component: object, role: str, *names: str) -> None:
    for name in names:
        _require(callable(getattr(component, name, None)), f"The {role}, {type(component).__name__}, has no {name}()")


def _require_seeded(seeded_with: Callable[[int], object]) -> None:
    """Needing no random numbers is allowed. Holding generators that all start alike under every seed is not."""
    first, second = (_generator_states(seeded_with(seed)) for seed in (1, 2))
    _require(not first or first != second, f"{', '.join(first)} starts the same under every seed; {_SEEDING}")


def _generator_states(component: Any) -> dict[str, float]:
    """The next number of each generator among the attributes."""
    states = {}
    attributes = component._asdict() if has_kernel(component, "act") else getattr(component, "__dict__", {})
    for name, value in attributes.items():
        if isinstance(value, random.Random | np.random.Generator | np.random.RandomState):
            states[name] = copy.deepcopy(value).random()
        elif isinstance(value, Stream):
            states[name] = float(value.state["a"])
    return states


class _Ring:
    """Unlike the built-in tasks: features of unequal sizes, three actions, small rewards, and its own truncation."""

    spaces = Spaces((5, 2, 3), 3)

    def __init__(self) -> None:
        self.actions: list[int] = []
        self._place = self._steps = 0

    def reset(self, seed: int | None = None) -> Observation:
        self._place = self._steps = 0
        return 0, 0, 0

    def step(self, action: int) -> tuple[Observation, float, bool, bool]:
        self.actions.append(action)
        self._place, self._steps = (self._place + action) % 5, self._steps + 1
        arrived = self._place == 4
        return (self._place, self._steps % 2, action), 10.0 if arrived else 1.0, arrived, self._steps == 5


def _trial_tasks(algorithm: Any) -> dict[str, Callable[[], Any]]:
    """Those that the algorithm does not refuse. A supervised learner needs one that gives the correct action."""
    tasks: dict[str, Callable[[], Any]] = {}
    review = AlgorithmAbilities.of(algorithm).review
    for name, task in (("Woods1", GridWorld), ("the 6-multiplexer", Multiplexer), ("a task that truncates", _Ring)):
        with contextlib.suppress(InputError):
            if review:
                review(task())
            tasks[name] = task
    _require(tasks, "review() refuses every trial task, so nothing can be checked")
    if AgentAbilities.of(algorithm.build(next(iter(tasks.values()))().spaces, 0)).learn_label:
        tasks = {name: task for name, task in tasks.items() if EnvironmentAbilities.of(task()).correct_action}
    return tasks


def _trial(
    algorithm: Any, task: Callable[[], Any], seed: int, protocol: TrainingProtocol | None = None, **record: Any
) -> tuple[Result, list[object]]:
    """The result, and all that shows how the agent behaved in training."""
    environment = task()
    result = run(algorithm, environment, _BUDGET, seed, Record(bin=1, step_bin=200, **record), protocol)
    curves = [result.curves[name].values.tolist() for name in MEASURES if name in result.curves]
    return result, [curves, getattr(environment, "actions", None)]


def _knowledge(algorithm: Any, task: Callable[[], Any], frozen_episodes: int) -> str:
    """The rules and the greedy policy's figures after so many frozen episodes. As text, NaN equals itself."""
    protocol = FinalProtocol(exploit_episodes=frozen_episodes, learn=False)
    result = run(algorithm, task(), _BEFORE_FREEZING, 1, Record(population=True), protocol)
    figures = {name: value for name, value in result.metrics.items() if name.startswith("greedy_")}
    return repr((figures, [(rule, dict(rule.details)) for rule in result.rules]))


def _require_frozen(algorithm: Any, tasks: dict[str, Callable[[], Any]]) -> None:
    for name, task in tasks.items():
        _require(
            _knowledge(algorithm, task, 1) == _knowledge(algorithm, task, _FROZEN_EPISODES),
            f"rules() or greedy() changed on {name} under protocol.learn=false; in the mode FROZEN, neither act() nor "
            "learn() may add a rule or change an estimate",
        )


def check_algorithm(algorithm: Any) -> list[Finding]:
    """Put an algorithm through short trials of its protocol, determinism included.

    Args:
        algorithm: An object with `build(spaces, seed)`.

    Returns:
        A finding per check. What the component raises becomes a finding's problem. Where a check fails, those that
        would only repeat its problem are left out.
    """
    return list(_algorithm_findings(algorithm))


def _algorithm_findings(algorithm: Any) -> Iterator[Finding]:
    tasks: dict[str, Callable[[], Any]] = {}
    in_python: dict[str, tuple[Result, list[object]]] = {}

    def build(seed: int) -> object:
        return algorithm.build(next(iter(tasks.values()))().spaces, seed)

    def builds() -> None:
        _require_methods(algorithm, "algorithm", "build")
        tasks.update(_trial_tasks(algorithm))
        _require_methods(build(0), "agent from build()", "act", "learn")

    def trains(task: Callable[[], Any]) -> None:
        _trial(algorithm, task, 0, greedy=False)

    def trains_as_python() -> None:
        with uncompiled():
            in_python.update({name: _trial(algorithm, task, 0, population=True) for name, task in tasks.items()})

    def compiles_to_the_same() -> None:
        for name, task in tasks.items():
            result, behaviour = _trial(algorithm, task, 0, population=True)
            same = result.digest() == in_python[name][0].digest() and behaviour == in_python[name][1]
            _require(same, f"The two differ on {name}; {_UNLIKE_PYTHON}")

    def exploits() -> None:
        name, task = next(iter(tasks.items()))
        for protocol in (AlternateProtocol(), AlternateProtocol(learn=False)):
            first, again = (_trial(algorithm, task, 1, protocol, greedy=False)[0].digest() for _ in range(2))
            _require(first == again, f"Two runs on {name} with exploit episodes and one seed differ; {_SEEDING}")

    def repeats() -> None:
        for name, task in tasks.items():
            # The run in between disturbs whatever is shared: global generators, class attributes, caches.
            first, _, again = (_trial(algorithm, task, seed, greedy=False) for seed in (1, 2, 1))
            same = first[0].digest() == again[0].digest() and first[1] == again[1]
            _require(same, f"Two runs on {name} with one seed differ; {_SEEDING}")

    def measures_quietly() -> None:
        for name, task in tasks.items():
            _, plain = _trial(algorithm, task, 1, greedy=False)
            first, again = (
                _trial(algorithm, task, 1, greedy_every=50, diagnostics=True, population=True) for _ in range(2)
            )
            _require(first[1] == plain, f"greedy() or diagnostics() changed what the agent does on {name}")
            _require(first[0].digest() == again[0].digest(), f"greedy(), diagnostics() or rules() varies on {name}")

    yield (built := _finding("builds an agent", builds))
    if built.problem:
        return
    agent = build(0)
    if has_kernel(agent, "act") or isinstance(agent, VariantAgent):
        # Python's errors name their line, and those of machine code do not.
        yield (as_python := _finding("trains as Python", trains_as_python))
        if as_python.problem:
            return
        yield (as_compiled := _finding(_SAME_BITS, compiles_to_the_same))
        if as_compiled.problem:
            return
    trained = [_finding(f"trains on {name}", trains, task) for name, task in tasks.items()]
    yield from trained
    if any(finding.problem for finding in trained):
        return
    yield (repeated := _finding("one seed gives one result", repeats))
    yield _finding("the seed is used", _require_seeded, build)
    if not repeated.problem:
        yield _finding("measuring changes nothing", measures_quietly)
        if AgentAbilities.of(agent).set_episode_mode:
            yield (exploited := _finding("plays exploit episodes", exploits))
            if not exploited.problem:
                yield _finding("a frozen agent does not change", _require_frozen, algorithm, tasks)


def _play(environment: Any, seed: int) -> Iterator[tuple[Observation, float | None, bool, bool]]:
    """The same random actions under every seed, in episodes that are cut short now and then, as a run's may be."""
    world, chooser, over = CheckedWorld(environment, seed), random.Random(0), True
    for step in range(_PLAY_STEPS):
        if over or step % 250 == 0:
            world.reset()
            yield world.observation, None, False, False
        reward, terminated, truncated = world.step(chooser.randrange(environment.spaces.actions))
        over = terminated or truncated
        yield world.observation, reward, terminated, truncated


def check_environment(environment: Any) -> list[Finding]:
    """Put an environment through short trials of its protocol, determinism included.

    Args:
        environment: An object with `spaces`, `reset` and `step`.

    Returns:
        A finding per check. What the component raises becomes a finding's problem. Where a check fails, those that
        would only repeat its problem are left out.
    """
    instances: list[Any] = []
    finding = _finding("declares its spaces", lambda: instances.extend(instances_of(environment, 0).values()))
    return [finding] if finding.problem else list(_environment_findings(instances[0]))


def _environment_findings(environment: Any) -> Iterator[Finding]:
    def declares() -> None:
        _require_methods(environment, "environment", "reset", "step")
        _require(isinstance(environment.spaces, Spaces), f"spaces must be a Spaces, not {environment.spaces!r}")
        measure = measure_of(environment)
        _require(measure in MEASURES, f"measure must be {' or '.join(MEASURES)}, not {measure!r}")
        declarations_of(environment, {}, {})

    def declares_negative_rewards() -> None:
        shape = EnvironmentAbilities.of(environment).training_reward or float
        lowest = min(shape(reward) for _, reward, _, _ in _play(environment, 0) if reward is not None)
        declared = environment.spaces.lowest_reward
        _require(lowest >= 0 or declared < 0, f"A reward is {lowest}, but spaces.lowest_reward is {declared}")

    def repeats() -> None:
        first, _, again = (list(_play(environment, seed)) for seed in (1, 2, 1))
        _require(first == again, f"The same seed and actions gave different episodes; {_SEEDING}")

    def reset_with(seed: int) -> object:
        environment.reset(seed=seed)
        return environment

    def copies() -> None:
        alone = list(_play(environment, 1))
        together = zip(_play(environment, 1), _play(copy.deepcopy(environment), 2), strict=False)
        same = all(step == expected for (step, _), expected in zip(together, alone, strict=False))
        _require(same, "A copy shares state, such as a global generator, so greedy evaluation would disturb training")

    def runs() -> None:
        figures = run(RandomWalk(), environment, _BUDGET).references
        _require(not any(map(math.isnan, figures.values())), f"references() must give numbers, not {figures}")

    def evaluates() -> None:
        plain, evaluated = (run(QLearning(), environment, _BUDGET, 1, Record(greedy_every=every)) for every in (0, 200))
        _require(repr(plain.metrics) == repr(evaluated.metrics), "Evaluating a policy changed the run, or varies")

    def play_as_python() -> list[object]:
        with uncompiled():
            return list(_play(environment, 0))

    def compiles_to_the_same() -> None:
        _require(list(_play(environment, 0)) == play_as_python(), f"The two differ; {_UNLIKE_PYTHON}")

    first = [("declares its spaces", declares), ("steps within them", play_as_python)]
    if isinstance(environment, CompiledTask):
        first.append((_SAME_BITS, compiles_to_the_same))
    for name, check in first:
        yield (finding := _finding(name, check))
        if finding.problem:
            return
    yield _finding("declares negative rewards", declares_negative_rewards)
    yield (repeated := _finding("one seed gives one result", repeats))
    yield _finding("the seed is used", _require_seeded, reset_with)
    if not repeated.problem:
        yield _finding("a copy is independent", copies)
    yield (completed := _finding("completes a run", runs))
    if not completed.problem and EnvironmentAbilities.of(environment).evaluate_policy:
        yield _finding("evaluates a policy", evaluates)
