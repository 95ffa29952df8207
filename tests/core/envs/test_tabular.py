"""A Gymnasium task's table in the compiled loop, against the task itself."""

import numpy as np
import pytest
from scipy import stats

from lcs_core import Budget, GymnasiumTask, QLearning, RandomWalk, Record, Training, run
from lcs_core.adapters.greedy import GreedyPolicy, greedy_policy
from support.trainings import put_together, taken_apart

TASKS = [
    ("FrozenLake-v1", {"max_episode_steps": 9}),
    ("CliffWalking-v1", {"is_slippery": True, "max_episode_steps": 15}),
    ("Taxi-v4", {"is_rainy": True, "max_episode_steps": 10}),
]


@pytest.mark.parametrize(("task_id", "kwargs"), TASKS)
@pytest.mark.slow
def test_episodes_are_distributed_as_in_the_task_itself(task_id, kwargs):
    tasks = [GymnasiumTask(id=task_id, kwargs=kwargs, compiled=compiled) for compiled in (True, False)]
    ours, theirs = (run(RandomWalk(), task, Budget(episodes=1_500), 0, Record(bin=1)) for task in tasks)
    assert ours.digest() != theirs.digest()
    for name in ("steps", "return"):
        assert stats.ks_2samp(ours.curves[name].values, theirs.curves[name].values).pvalue > 0.01
    assert ours.truncated_episodes == pytest.approx(theirs.truncated_episodes, abs=100)


@pytest.mark.parametrize(("task_id", "kwargs"), TASKS)
@pytest.mark.slow
def test_every_step_is_one_of_the_tasks_own(task_id, kwargs):
    task = GymnasiumTask(id=task_id, kwargs=kwargs, reward_scale=7)
    table, own = task.instances(0)[0], task._task.unwrapped
    for episode in range(100):
        (state,), over = table.reset(seed=episode), False
        assert own.initial_state_distrib[state] > 0
        while not over:
            action = (episode + state) % table.spaces.actions
            (following,), reward, terminated, truncated = table.step(action)
            assert (following, reward, terminated) in [outcome[1:] for outcome in own.P[state][action] if outcome[0]]
            state, over = following, terminated or truncated


def test_a_task_that_goes_by_more_than_its_table_is_played_itself():
    for task in (GymnasiumTask(id="Taxi-v4", kwargs={"fickle_passenger": True}), GymnasiumTask(id="Blackjack-v1")):
        assert task.instances(0)[0] is task
        assert "compiled" in task.idle()


def test_the_greedy_return_is_the_mean_of_played_episodes():
    training = Training(QLearning(gamma=0.95), GymnasiumTask(kwargs={"max_episode_steps": 30}))
    training.advance(3_000)
    table, spaces = training.instance, training.instance.spaces
    policy, returns = GreedyPolicy(greedy_policy(training.agent, spaces), spaces), []
    for episode in range(1_000):
        observation, over = table.reset(seed=0 if episode == 0 else None), False
        while not over:
            observation, reward, *endings = table.step(policy(observation))
            over = any(endings)
        returns.append(reward)
    assert np.mean(returns) > 0.03
    assert training.result().metrics["greedy_return"] == pytest.approx(np.mean(returns), abs=4 * stats.sem(returns))


class InPython:
    """Q-learning behind a Python face."""

    def build(self, spaces, seed):
        agent = QLearning().build(spaces, seed)
        self.act, self.learn, self.rules = agent.act, agent.learn, agent.rules
        return self


def test_the_learner_is_paid_the_scaled_reward_and_results_hold_the_tasks_own_in_either_loop(tmp_path):
    task, budget, record = GymnasiumTask(), Budget(episodes=300), Record(population=True, greedy=False)
    training = Training(QLearning(), task, budget=budget, record=record)
    assert {step.reward for _ in range(250) for step in training.trace()} == {0, 1}
    training.save(tmp_path / "t")
    training = Training.load(tmp_path / "t", environment=task)
    training.advance()
    assert max(rule.strength for rule in training.result().rules) > 1
    assert training.result().digest() == run(InPython(), task, budget, 0, record).digest()


def test_a_training_that_was_saved_before_tables_goes_on_in_the_task_itself(tmp_path):
    training = Training(QLearning(), GymnasiumTask(compiled=False))
    training.advance(20)
    training.save(path := tmp_path / "t")
    header, arrays = taken_apart(path)
    del header["environment"]["parameters"]["compiled"]
    put_together(path, header, arrays)
    assert Training.load(path, environment=GymnasiumTask()).result().digest() == training.result().digest()
