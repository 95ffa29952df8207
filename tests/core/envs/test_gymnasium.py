import copy
import math
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env

from lcs_core import (
    NO_ACTION,
    ZCS,
    Budget,
    GridWorld,
    GymnasiumTask,
    InputError,
    QLearning,
    RandomWalk,
    Record,
    register_gymnasium,
    run,
)
from lcs_core.envs.grid.layout import built_in_maps
from lcs_core.envs.gym.binning import Binning
from lcs_core.errors import ContractError

CART_POLE = {"id": "CartPole-v1", "low": [None, -3, None, -3], "high": [None, 3, None, 3]}


class Dial(gymnasium.Env):
    """Shows and pays the action that it was given."""

    observation_space = action_space = spaces.Discrete(3, start=-1)

    def __init__(self, pays=1):
        self.pays = pays

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        assert action in self.action_space
        return action, np.multiply(action, self.pays), action == 1, False, {}


gymnasium.register("test/Dial-v0", Dial, max_episode_steps=3)


class Unseeded(Dial):
    def reset(self, *, seed=None, options=None):
        return np.random.default_rng().integers(-1, 2), {}


class Unrelated(Dial):
    def __init__(self, table):
        super().__init__()
        self.P, self.reward_range = table, None


class Bandit(Dial):
    def step(self, action):
        return action, action, True, False, {}


gymnasium.register("test/Bandit-v0", Bandit)
gymnasium.register("test/Declared-v0", Dial, nondeterministic=True)
gymnasium.register("test/Unseeded-v0", Unseeded)
gymnasium.register("test/Unrelated-v0", Unrelated)


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ({"id": "FrozenLake-v1", "kwargs": {"map_name": None}}, "two instances differ"),
        ({"id": "test/Unseeded-v0"}, "two instances differ"),
        ({"id": "test/Declared-v0"}, "registered as nondeterministic"),
    ],
)
def test_a_task_that_cannot_be_replayed_is_refused_before_it_runs(task, message):
    with pytest.raises(InputError, match=message):
        run(Scripted(), GymnasiumTask(**task))


@pytest.mark.parametrize(
    "table", [0.5, {"gain": 2}, {"a": {"b": 1}}, {"a": {"b": ["text"]}}, {"a": {"b": [[1, 2, -9]]}}]
)
def test_an_attribute_p_that_is_no_transition_table_is_passed_over(table):
    assert GymnasiumTask(id="test/Unrelated-v0", kwargs={"table": table}).spaces.lowest_reward == -1000


class Scripted:
    def __init__(self, *actions):
        self.actions, self.lessons = iter(actions), []

    def build(self, spaces, seed):
        return self

    def act(self, observation):
        return next(self.actions)

    def learn(self, *lesson):
        self.lessons.append(lesson)


def test_the_learner_sees_shifted_rewards_and_the_result_holds_the_tasks_own():
    agent = Scripted(0, 0, 1, NO_ACTION, 2)
    task = GymnasiumTask(id="test/Dial-v0", reward_offset=2, reward_scale=10, reward_shaping=True)
    result = run(agent, task, Budget(episodes=2), record=Record(bin=1))
    assert task.spaces.lowest_reward == 10
    assert [lesson[:2] for lesson in agent.lessons] == [(10, (0,)), (10, (0,)), (20, (1,)), (0, (1,)), (30, (2,))]
    assert result.curves["return"].values.tolist() == [-2, 1]
    assert result.metrics["final_return"] == 1


def test_a_time_limit_truncates_and_a_goal_terminates():
    agent = Scripted(1, 1, 1, 2)
    result = run(agent, GymnasiumTask(id="test/Dial-v0"), Budget(episodes=2))
    assert [lesson[2:] for lesson in agent.lessons] == [(False, False), (False, False), (False, True), (True, False)]
    assert result.truncated_episodes == 1


@pytest.mark.parametrize(
    ("space", "features", "observation", "encoded"),
    [
        (spaces.Discrete(5, start=-2), (5,), -1, (1,)),
        (spaces.MultiDiscrete([[2, 3]], start=[[1, -1]]), (2, 3), np.array([[2, 1]]), (1, 2)),
        (spaces.MultiBinary([2, 2]), (2,) * 4, np.eye(2, dtype=np.int8), (1, 0, 0, 1)),
        (spaces.Box(-1, 1, (6,)), (4,) * 6, [-1, -0.51, -0.5, 0, 1, math.inf], (0, 0, 1, 2, 3, 3)),
        (spaces.Box(0, 255, (3,), np.uint8), (4,) * 3, np.array([63, 64, 255], np.uint8), (0, 1, 3)),
        (spaces.Box(-1, 1, (3,), np.int64), (3,) * 3, [-1, 0, 1], (0, 1, 2)),
        (spaces.Box(0, 1, (), np.float64), (4,), 0.3, (1,)),
        (
            spaces.Dict(b=spaces.Tuple([spaces.Discrete(2), spaces.Box(0, 1)]), a=spaces.Discrete(7)),
            (2, 4, 7),
            {"a": 6, "b": (True, [0.6])},
            (1, 2, 6),
        ),
    ],
)
def test_a_space_becomes_features(space, features, observation, encoded):
    binning = Binning(space, 4, None, None)
    assert binning.features == features
    assert binning.encode(observation) == encoded


def test_stated_bounds_replace_the_boxs_own_and_clip():
    binning = Binning(spaces.Box(-np.inf, 8, (2,)), [2, 4], 0, [1, None])
    assert binning.features == (2, 4)
    assert [binning.encode(each) for each in ([-9, 1.9], [0.5, 2], [7, 8])] == [(0, 0), (1, 1), (1, 3)]
    with pytest.raises(ContractError, match="does not fit"):
        binning.encode([math.nan, 0])


@pytest.mark.parametrize(
    ("space", "message"),
    [
        (spaces.Text(4), "Text observations are not supported"),
        (spaces.Tuple([spaces.Sequence(spaces.Discrete(2))]), "Sequence observations are not supported"),
        (spaces.Box(0, 255, (210, 160, 3), np.uint8), "100,800 values are over the limit"),
        (spaces.Box(0, np.finfo(np.float32).max), "unbounded in dimension 0"),
    ],
)
def test_an_unsupported_space_is_refused_by_name(space, message):
    with pytest.raises(InputError, match=message):
        Binning(space, 4, None, None)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"id": "FrozenLak-v1"}, "'FrozenLak-v1'.*Did you mean: `FrozenLake`"),
        ({"id": "FrozenLake"}, "name its version, as in 'FrozenLake-v1'"),
        ({"kwargs": {"slippery": False}}, "unexpected keyword argument 'slippery'"),
        ({"kwargs": "is_slippery"}, "kwargs must map names"),
        ({"kwargs": {"pays": [{1: 5}]}}, "kwargs has the key 1"),
        ({"id": "Pendulum-v1"}, "'Pendulum-v1': its Box actions are not supported"),
        ({"id": "CartPole-v1"}, "^Cannot use the Gymnasium task 'CartPole-v1': its Box .* in dimension 1, 3"),
        ({**CART_POLE, "bins": [4, 4]}, "bins has 2 values, but the task has 4"),
        ({**CART_POLE, "bins": 0}, "bins must be a whole number from 1"),
        ({**CART_POLE, "low": 4}, "low must be below high"),
        ({"id": "test/Dial-v0", "kwargs": {"pays": 1e300}}, r"its reward -?1e\+300 is not supported"),
        ({"id": "test/Dial-v0", "kwargs": {"pays": [1, 2]}}, "a reward is one number"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*unversioned")
def test_an_unusable_task_is_refused_before_any_run(parameters, message):
    with pytest.raises(InputError, match=message):
        GymnasiumTask(**parameters).spaces  # noqa: B018


@pytest.mark.parametrize(("task", "lowest"), [("CliffWalking-v1", -100), ("MountainCar-v0", -1), ("Blackjack-v1", -1)])
def test_an_offset_that_may_change_the_best_policy_is_neither_advised_nor_taken_unasked(task, lowest):
    with pytest.raises(InputError, match=rf"negative reward {lowest}(\.0)?\b") as refusal:
        ZCS().review(GymnasiumTask(id=task))
    assert "offset" not in str(refusal.value)
    with pytest.raises(InputError, match="reward_shaping"):
        run(QLearning(), GymnasiumTask(id=task, reward_offset=-lowest))
    assert ZCS().review(GymnasiumTask(id=task, reward_offset=-lowest, reward_shaping=True)) == []


def test_an_offset_is_free_where_all_episodes_are_equally_long():
    assert GymnasiumTask(id="test/Bandit-v0", reward_offset=1).spaces.lowest_reward == 0


def test_gymnasium_is_imported_late_and_its_absence_is_bad_input():
    script = (
        "import sys, lcs_core.envs.gym.task as module; task = module.GymnasiumTask();"
        "assert 'gymnasium' not in sys.modules; sys.modules['gymnasium'] = None; task.spaces"
    )
    error = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr.splitlines()[-1]
    assert error.startswith("lcs_core.errors.InputError")
    assert "pip install 'lcs-sweeps[gymnasium]'" in error


def test_equal_settings_are_one_task_and_a_copy_starts_afresh():
    task = GymnasiumTask(**CART_POLE, bins=[4.0] * 4)
    task.reset(0)
    assert {task} == {copy.deepcopy(task)} == {GymnasiumTask(**CART_POLE, bins=(4,) * 4)}
    assert list(task.idle()) == ["compiled", "same_draw"]
    assert set(GymnasiumTask().idle()) == {"bins", "low", "high", "same_draw"}


@pytest.mark.parametrize("algorithm", [ZCS(), QLearning()], ids=["zcs", "q_learning"])
@pytest.mark.slow
def test_frozen_lake_is_learnt_far_beyond_chance(algorithm):
    def returns(algorithm):
        task, budget = GymnasiumTask(kwargs={"is_slippery": False}), Budget(episodes=1000)
        return [run(algorithm, task, budget, seed).metrics["final_return"] for seed in range(3)]

    # A random walk reaches the goal in 1.4% of episodes.
    assert min(returns(algorithm)) > 0.3
    assert max(returns(RandomWalk())) < 0.1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [*built_in_maps(), "grid"])
def test_a_registered_grid_passes_gymnasiums_checker(name):
    register_gymnasium()
    register_gymnasium()
    check_env(gymnasium.make(f"lcs/{name.capitalize()}-v0", slip=0.3, irrelevant_bits=2).unwrapped)


def test_a_registered_grid_terminates_on_food_and_truncates_on_time(tmp_path):
    register_gymnasium()
    (tmp_path / "map.txt").write_text("O.F\n")
    task = gymnasium.make("lcs/Grid-v0", path=tmp_path / "map.txt", max_episode_steps=2, render_mode="ansi")
    observation, info = task.reset(seed=0)
    assert tuple(observation) == GridWorld("O.F").reset()
    assert (info, task.render()) == ({"position": (0, 1)}, "O@F\n")
    assert task.step(2)[1:4] == (1000, True, False)
    task.reset()
    assert [task.step(6)[1:4] for _ in range(2)] == [(0, False, False), (0, False, True)]


class HiddenGoal(gymnasium.Env):
    """Its seed draws the answer that pays, which is then turned by a cue that each episode draws."""

    observation_space = action_space = gymnasium.spaces.Discrete(4)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        if seed is not None:
            self.goal = self.np_random.integers(4)
        self.cue = self.np_random.integers(4)
        return self.cue, {}

    def step(self, action):
        return self.cue, float(action == (self.goal + self.cue) % 4), True, False, {}


gymnasium.register("test/HiddenGoal-v0", HiddenGoal)


def test_the_greedy_policy_meets_the_goal_that_the_runs_seed_drew():
    def returns(**settings):
        task = GymnasiumTask(id="test/HiddenGoal-v0", **settings)
        return {run(QLearning(), task, Budget(episodes=400), seed).metrics["greedy_return"] for seed in range(6)}

    assert returns() == {1}
    assert 0 in returns(same_draw=False)
