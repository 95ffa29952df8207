"""What a compiled plug-in can get wrong, and the view that a stage of ZCS has."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pytest

from lcs_core import (
    ZCS,
    Budget,
    FinalProtocol,
    GridWorld,
    InputError,
    Record,
    Spaces,
    Training,
    ZCSAgent,
    check_algorithm,
    run,
)
from lcs_core.compiled import CompiledTask, compiled, observation_table, random_stream, scalars, uncompiled, zcs_with

pytestmark = pytest.mark.slow


@dataclass
class Builds:
    agent: Any

    def build(self, spaces, seed):
        return self.agent


def agent_that(acts, number=0):
    @compiled
    class Agent(NamedTuple):
        number: Any
        values: np.ndarray

        act = acts

        def learn(self, reward, observation, terminated, truncated):
            pass

    return Builds(Agent(number, np.zeros(3)))


def plain(number):
    return number


def calls_python(self, observation):
    first = observation[0]
    return plain(first)  # wrong


def allocates(self, observation):
    first = observation[0]
    values = np.zeros(3)  # wrong
    return first + int(values[0])


def adds_arrays(self, observation):
    first = observation[0]
    values = self.values + self.values  # wrong
    return first + int(values[0])


def makes_a_list(self, observation):
    first = observation[0]
    values = [first, 1]  # wrong
    return values[first]


def misspells(self, observation):
    first = observation[0]
    return first + self.numbr  # wrong


def sets_a_field(self, observation):
    first = observation[0]
    self.number = first  # wrong
    return 0


@pytest.mark.parametrize(
    ("acts", "reason"),
    [
        (calls_python, "'plain' is not known to compiled code. A function of your own needs @compiled"),
        (allocates, "cannot make an array"),
        (adds_arrays, "cannot make an array"),
        (makes_a_list, "cannot make an array, a list"),
        (misspells, "Agent has no 'numbr'"),
        (sets_a_field, "scalars"),
    ],
)
def test_code_that_cannot_be_compiled_gets_a_short_message_with_its_own_line(acts, reason):
    with pytest.raises(InputError) as raised:
        run(agent_that(acts), GridWorld())
    first, source = str(raised.value).splitlines()
    assert first.startswith(
        f"Cannot compile {acts.__name__} (test_mistakes.py, line {acts.__code__.co_firstlineno + 2})"
    )
    assert reason in first
    assert len(first) < 220
    assert source.endswith("# wrong")


def looks_up(self, observation):
    return int(self.values[self.number]) + 7 + self.number


def test_an_index_or_an_action_out_of_range_raises_and_the_check_names_the_line():
    algorithm = agent_that(looks_up, 1)
    with pytest.raises(InputError, match="neither NO_ACTION nor from 0"):
        run(algorithm, GridWorld())
    algorithm.agent = algorithm.agent._replace(number=10**9)
    with pytest.raises(IndexError):
        run(algorithm, GridWorld())
    assert f"line {looks_up.__code__.co_firstlineno + 1})" in check_algorithm(algorithm)[-1].problem


def draws(self, observation):
    return self.number.below(2)


def test_the_check_finds_a_stream_that_ignores_the_seed():
    algorithm = agent_that(draws, random_stream(0))
    algorithm.build = lambda spaces, seed: algorithm.agent._replace(number=random_stream(0))
    assert "number starts the same under every seed" in dict(check_algorithm(algorithm))["the seed is used"]


def test_what_compiled_code_cannot_hold_or_do_is_refused_by_name():
    with pytest.raises(InputError, match=r"Agent\.number is a list"):
        run(agent_that(looks_up, [1]), GridWorld())
    with pytest.raises(InputError, match="Builds cannot follow protocol=final"):
        Training(agent_that(looks_up), GridWorld(), protocol=FinalProtocol())
    with pytest.raises(InputError, match="NamedTuple"):
        compiled(Builds)
    with pytest.raises(InputError, match="takes numbers"):
        scalars(name="text")
    for name in ("data", "dtype"):  # compiled code would change a copy of such a record
        with pytest.raises(InputError, match=name):
            scalars(**{name: 0})
    with pytest.raises(InputError, match="one of cover, select"):
        zcs_with(agent_that(looks_up).agent, ZCS(), GridWorld().spaces, 0)
    table = observation_table(Spaces((5, 3), 2), 2)
    assert [table.row(np.array(each)) for each in ((4, 2), (0, 1), (4, 2))] == [0, 1, 0]
    with pytest.raises(InputError, match="table is full"):
        table.row(np.array((1, 1)))


@compiled
class Pays(NamedTuple):
    reward: float
    value: int
    observation: np.ndarray

    def reset(self):
        pass

    def step(self, action):
        self.observation[0] = self.value
        return self.reward, True, False


@dataclass(frozen=True)
class Paying(CompiledTask):
    reward: float = 1.0
    value: int = 0
    lowest: float = 0.0

    @property
    def spaces(self):
        return Spaces((3,), 2, self.lowest)

    def world(self, seed):
        return Pays(self.reward, self.value, np.zeros(1, np.int64))


@pytest.mark.parametrize(
    ("task", "message"),
    [
        (Paying(value=3), "does not fit"),
        (Paying(reward=1e200), "greater in size"),
        (Paying(reward=-1), "lowest_reward"),
        (Paying(reward=-1, lowest=-1), "ZCS cannot learn from the negative reward"),
    ],
)
def test_an_environment_that_breaks_its_contract_is_stopped(task, message):
    with uncompiled(), pytest.raises(InputError, match=message):
        run(ZCS(), task)


@compiled
class EveryStage(NamedTuple):
    """It uses all of the view."""

    counts: Any

    def cover(self, zcs):
        zcs.cover()
        self.counts.members += zcs.action_set_size()

    def select(self, zcs):
        if zcs.rng.uniform() < 0.3:
            return zcs.action(zcs.match_set(zcs.rng.below(zcs.match_set_size())))
        return zcs.strongest() if zcs.rng.uniform() < 0.5 else zcs.select()

    def credit(self, zcs, reward):
        for index in range(zcs.action_set_size()):
            zcs.set_strength(zcs.action_set(index), zcs.strength(zcs.action_set(index)) + 1)
        zcs.credit(reward)
        for index in range(zcs.previous_action_set_size()):
            zcs.set_strength(zcs.previous_action_set(index), zcs.strength(zcs.previous_action_set(index)) / 2)

    def discover(self, zcs):
        zcs.set_strength(zcs.size() - 1, 5)
        zcs.discover()


class EveryStageInPython(ZCSAgent):
    def select(self):
        if self.rng.uniform() < 0.3:
            return self.action[self.match_set[self.rng.below(len(self.match_set))]]
        if self.rng.uniform() < 0.5:
            return np.bincount(self.action[self.match_set], self.strength[self.match_set]).argmax()
        return super().select()

    def credit(self, reward):
        self.strength[self.action_set] += 1
        super().credit(reward)
        self.strength[self.previous_action_set] /= 2

    def discover(self):
        self.strength[-1] = 5
        super().discover()


def test_the_view_does_what_a_python_subclass_does():
    params, world, stages = ZCS(population_size=45, rho_niche=0.2), GridWorld(), EveryStage(scalars(members=0))
    agents = zcs_with(stages, params, world.spaces, 1), EveryStageInPython(params, world.spaces, 1)
    view, plain = (run(Builds(agent), world, Budget(steps=400), 1, Record(bin=1, population=True)) for agent in agents)
    assert view.curves["steps"].values.tolist() == plain.curves["steps"].values.tolist()
    assert [rule[:2] for rule in view.rules] == [rule[:2] for rule in plain.rules]
    assert [rule.strength for rule in view.rules] == pytest.approx([rule.strength for rule in plain.rules], rel=1e-9)
    assert stages.counts.members == 0


@pytest.mark.parametrize(
    ("selects", "message"),
    [
        (lambda self, zcs: 8, "select() returned what is no action"),
        (lambda self, zcs: zcs.action(400), "no classifier in that slot"),
        (lambda self, zcs: zcs.match_set(-1), "no member with that index"),
        (lambda self, zcs: zcs.action_set(0), "no member with that index"),
        (lambda self, zcs: zcs.set_strength(0, -1.0), "negative"),
        (lambda self, zcs: zcs.scale_strengths(np.nan), "negative or NaN"),
        (lambda self, zcs: zcs.credit(1.0), "only from the stage that replaces it"),
    ],
)
def test_a_stage_cannot_make_zcs_leave_its_arrays(selects, message):
    @compiled
    class Stage(NamedTuple):
        select = selects

    with uncompiled(), pytest.raises((InputError, IndexError), match=re.escape(message)):
        run(Builds(zcs_with(Stage(), ZCS(), GridWorld().spaces, 0)), GridWorld())
