import random

import pytest

import lcs_core
from lcs_core import (
    FROZEN,
    AtLeast,
    GridWorld,
    GymnasiumTask,
    InputError,
    Multiplexer,
    Rule,
    Spaces,
    check_algorithm,
    check_environment,
)
from lcs_core.envs.grid.layout import built_in_maps

ALGORITHMS = [each() for each in map(vars(lcs_core).get, lcs_core.__all__) if {"name", "build"} <= set(dir(each))]
ENVIRONMENTS = [
    *map(GridWorld, built_in_maps()),
    GridWorld("maze4", slip=0.2, irrelevant_bits=3),
    Multiplexer(),
    AtLeast(),
    GymnasiumTask(),
    GymnasiumTask(id="MountainCar-v0"),
    GymnasiumTask(id="Blackjack-v1", reward_offset=1, reward_shaping=True),
    GymnasiumTask(id="lcs/Woods1-v0"),
]


def problems(findings):
    assert findings
    return {name: problem for name, problem in findings if problem is not None}


class Guesser:
    """Its own algorithm and agent, and sound. Each subclass breaks one rule."""

    def build(self, spaces, seed):
        agent = type(self)()
        agent.actions, agent.rng = spaces.actions, random.Random(seed)
        return agent

    def act(self, observation):
        return self.rng.randrange(self.actions)

    def learn(self, reward, observation, terminated, truncated):
        pass


class Coins:
    """A sound environment."""

    spaces = Spaces((2,), 2)

    def reset(self, seed=None):
        if seed is not None:
            self.rng = random.Random(seed)
        return (0,)

    def step(self, action):
        return (self.rng.randrange(2),), 1.0, action == 1, False


def but(base, **changes):
    return type("Broken", (base,), changes)()


def refuse(self, environment):
    raise InputError("not this one")


@pytest.mark.parametrize("algorithm", [*ALGORITHMS, Guesser(), but(Guesser, act=lambda *_: 0)])
@pytest.mark.slow
def test_a_sound_algorithm_passes(algorithm):
    assert problems(check_algorithm(algorithm)) == {}


@pytest.mark.parametrize("environment", [*ENVIRONMENTS, Coins()])
@pytest.mark.slow
def test_a_sound_environment_passes(environment):
    assert problems(check_environment(environment)) == {}


SHARED = random.Random(0)

BROKEN_ALGORITHMS = [
    (object(), "builds an agent", "has no build()"),
    (but(Guesser, learn=None), "builds an agent", "has no learn()"),
    (but(Guesser, build=lambda *_: exit(3)), "builds an agent", "SystemExit: 3"),
    (but(Guesser, review=refuse), "builds an agent", "refuses every trial task"),
    (but(Guesser, act=lambda *_: 0.0), "trains on Woods1", "act() returned 0.0"),
    (but(Guesser, act=lambda *_: 7), "trains on the 6-multiplexer", "the actions are 0 to 1"),
    (but(Guesser, learn=lambda *_: 1 / 0), "trains on Woods1", "ZeroDivisionError: division by zero (test_check.py, l"),
    (but(Guesser, metrics=lambda _: {"size": "big"}), "trains on Woods1", "'big'"),
    (but(Guesser, act=lambda *_: SHARED.randrange(2)), "one seed gives one result", "differ"),
    (but(Guesser, metrics=lambda _: {"time": SHARED.random()}), "one seed gives one result", "differ"),
    (but(Guesser, build=lambda self, spaces, _: Guesser().build(spaces, 42)), "the seed is used", "rng starts the"),
    (but(Guesser, greedy=Guesser.act), "measuring changes nothing", "changed what the agent does"),
    (but(Guesser, greedy=lambda *_: 99), "measuring changes nothing", "greedy() must return an action"),
    (but(Guesser, rules=lambda _: ["0#1"]), "measuring changes nothing", "condition"),
]


@pytest.mark.parametrize(("algorithm", "check", "problem"), BROKEN_ALGORITHMS)
def test_a_broken_algorithm_is_told_what_is_wrong(algorithm, check, problem):
    assert problem in problems(check_algorithm(algorithm))[check]


class Tallier(Guesser):
    """Counts its observations and its steps, except when it is frozen."""

    def __init__(self):
        self.frozen, self.seen, self.steps = False, set(), 0

    def set_episode_mode(self, mode):
        self.frozen = mode == FROZEN

    def act(self, observation):
        if not self.frozen:
            self.seen.add(observation)
        return super().act(observation)

    def learn(self, reward, observation, terminated, truncated):
        self.steps += not self.frozen

    def rules(self):
        return [Rule(str(observation), 0).with_details(steps=self.steps) for observation in sorted(self.seen)]


def cover_always(self, observation):
    self.seen.add(observation)
    return 0


def learn_always(self, *outcome):
    self.steps += 1


@pytest.mark.parametrize(
    "changes",
    [
        {"act": cover_always},
        {"learn": learn_always},
        {"learn": learn_always, "rules": lambda _: [], "greedy": lambda self, _: int(self.steps > 100)},
    ],
    ids=["a new rule", "an estimate", "the policy"],
)
def test_an_agent_that_changes_while_frozen_is_caught(changes):
    assert problems(check_algorithm(Tallier())) == {}
    assert problems(check_algorithm(but(Tallier, **changes))).keys() == {"a frozen agent does not change"}


def seed_shared(self, seed=None):
    if seed is not None:
        SHARED.seed(seed)
    return (0,)


def toss_shared(self, action):
    return (SHARED.randrange(2),), 0.0, False, False


def reseed_every_time(self, seed=None):
    self.rng = random.Random(seed)
    return (0,)


BROKEN_ENVIRONMENTS = [
    (object(), "declares its spaces", "has no reset()"),
    (but(Coins, spaces=(2, 2)), "declares its spaces", "must be a Spaces"),
    (but(Coins, measure="reward"), "declares its spaces", "measure must be"),
    (GymnasiumTask(id="Pendulum-v1"), "declares its spaces", "Box actions"),
    (but(Coins, reset=lambda *_, seed: ((0,), {})), "steps within them", "sequence of whole numbers"),
    (but(Coins, step=lambda *_: ((2,), 0, False, False)), "steps within them", "does not fit"),
    (but(Coins, step=lambda *_: ((0,), 0, False, False, {})), "steps within them", "step() must return"),
    (but(Coins, step=lambda *_: ((0,), None, False, False)), "steps within them", "no finite number"),
    (but(Coins, step=lambda *_: ((0,), -1, False, False)), "declares negative rewards", "A reward is -1"),
    (but(Coins, step=toss_shared), "one seed gives one result", "different episodes"),
    (but(Coins, reset=reseed_every_time), "one seed gives one result", "different episodes"),
    (but(Coins, reset=lambda self, seed: Coins.reset(self, 7)), "the seed is used", "rng starts the same"),
    (but(Coins, reset=seed_shared, step=toss_shared), "a copy is independent", "shares state"),
    (but(Coins, references=lambda _: {"optimal_steps": None}), "completes a run", "TypeError"),
]


@pytest.mark.parametrize(("environment", "check", "problem"), BROKEN_ENVIRONMENTS)
def test_a_broken_environment_is_told_what_is_wrong(environment, check, problem):
    assert problem in problems(check_environment(environment))[check]


def test_an_error_names_the_plug_ins_line_even_if_another_install_compiled_the_kernel_that_raised_it():
    class Stumbler(Guesser):
        def act(self, observation):
            exec(compile("[][0]", "/another/install/lcs_core/zcs/editing.py", "exec"))

    found = problems(check_algorithm(Stumbler()))
    assert found
    assert all("(test_check.py, line" in problem for problem in found.values())
