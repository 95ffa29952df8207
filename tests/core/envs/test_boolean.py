import numpy as np
import pytest

from lcs_core import (
    NO_ACTION,
    AtLeast,
    Budget,
    Carry,
    InputError,
    Majority,
    Multiplexer,
    Parity,
    QLearning,
    RandomWalk,
    run,
)
from lcs_core.adapters.compiled_agent import Policy
from lcs_core.adapters.greedy import greedy_policy


def number(bits):
    return int("".join(map(str, bits)), 2)


def multiplexer(address_bits):
    return lambda bits: bits[address_bits + number(bits[:address_bits])]


TASKS = [
    *((Multiplexer(bits=address + 2**address), multiplexer(address)) for address in (2, 3, 4, 5, 7)),
    (Multiplexer(irrelevant_bits=70), multiplexer(2)),
    (AtLeast(), lambda bits: int(sum(bits) >= 4)),
    (AtLeast(bits=70, k=35, irrelevant_bits=5), lambda bits: int(sum(bits[:70]) >= 35)),
    (Majority(bits=5, irrelevant_bits=3), lambda bits: int(sum(bits[:5]) > 2)),
    (Parity(bits=4, irrelevant_bits=3), lambda bits: sum(bits[:4]) % 2),
    (Carry(bits=8, irrelevant_bits=1), lambda bits: int(number(bits[:4]) + number(bits[4:8]) >= 16)),
]


@pytest.mark.parametrize(("task", "answer"), TASKS)
def test_a_right_answer_pays_and_any_answer_ends_the_episode(task, answer):
    inputs = []
    for episode in range(400):
        inputs.append(task.reset(5 if episode == 0 else None))
        assert task.step(episode % 2)[1:] == (1000 * (episode % 2 == answer(inputs[-1])), True, False)
    assert np.abs(np.mean(inputs, axis=0) - 0.5).max() < 4 * 0.5 / 20


@pytest.mark.parametrize(("task", "answer"), TASKS)
def test_the_function_itself_has_full_greedy_accuracy(task, answer):
    agent = type("Oracle", (), {"greedy": staticmethod(answer)})
    assert task.evaluate(greedy_policy(agent, task.spaces)) == {"greedy_accuracy": 1}


def test_layers_pay_by_the_address_and_its_bit_or_by_the_share_of_bits():
    addressed, counted = Multiplexer(layered=True), Majority(bits=5, layered=True, irrelevant_bits=2)
    for seed in range(40):
        action, bits = seed % 2, addressed.reset(seed)
        answer = multiplexer(2)(bits)
        assert addressed.step(action)[1] == 200 * number(bits[:2]) + 100 * answer + 300 * (action == answer)
        bits = counted.reset(seed)
        assert counted.step(action)[1] == 200 * bits[:5].count(action)


def test_label_noise_flips_the_answer_that_pays():
    task, flips = Multiplexer(label_noise=0.2), []
    for episode in range(1000):
        answer, label = multiplexer(2)(task.reset(1 if episode == 0 else None)), task.correct_action()
        assert task.step(label)[1] == 1000
        flips.append(label != answer)
    assert np.mean(flips) == pytest.approx(0.2, abs=4 * 0.4 / 1000**0.5)


@pytest.mark.parametrize("options", [{"label_noise": 0.3}, {"layered": True, "reward_noise": 50}])
def test_accuracy_goes_by_the_true_answer_whatever_is_paid(options):
    agent = type("Oracle", (), {"act": staticmethod(multiplexer(2)), "learn": lambda *_: None})
    oracle = type("Algorithm", (), {"build": lambda *_: agent()})()
    assert run(oracle, Multiplexer(**options), Budget(episodes=200)).curves["accuracy"].values.min() == 1


def test_accuracy_is_exact_and_waits_for_null_actions():
    def accuracy(action, next_memory):
        def policy_of(inputs):
            return Policy(np.tile(action, (len(inputs), 1)), np.tile(next_memory, (len(inputs), 1)))

        return AtLeast(bits=3, k=1).evaluate(policy_of)["greedy_accuracy"]

    assert accuracy([0], [0]) == 1 / 8
    assert accuracy([NO_ACTION, 1], [1, 0]) == 7 / 8
    assert accuracy([NO_ACTION, NO_ACTION], [1, 0]) == 0


def test_the_curve_is_the_share_of_right_answers():
    guessing, learning = (run(each, Multiplexer(), Budget(episodes=8000)) for each in (RandomWalk(), QLearning()))
    assert guessing.curves["accuracy"].values.mean() == pytest.approx(0.5, abs=4 * 0.5 / np.sqrt(8000))
    assert learning.metrics["final_accuracy"] == learning.metrics["greedy_accuracy"] == 1


@pytest.mark.parametrize(
    ("task", "parameters", "message"),
    [
        (Multiplexer, {"bits": 7}, "bits must be one of 3, 6, 11, 20, 37"),
        (Carry, {"bits": 5}, "bits must be even"),
        (AtLeast, {"bits": 3}, "k must be at most the 3 bits"),
        (AtLeast, {"irrelevant_bits": 1020}, "longer than the limit"),
    ],
)
def test_an_impossible_task_is_refused(task, parameters, message):
    with pytest.raises(InputError, match=message):
        task(**parameters)
