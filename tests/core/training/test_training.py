"""A run that is advanced in pieces, read, traced, saved, loaded and moved."""

import random

import numpy as np
import pytest

from lcs_core import (
    YACS,
    ZCS,
    AlternateProtocol,
    Budget,
    ContinuousProtocol,
    FinalProtocol,
    GridWorld,
    InputError,
    Multiplexer,
    QLearning,
    Record,
    Training,
    run,
)
from support.trainings import ALGORITHMS, Drifter

RECORD = Record(bin=7, step_bin=90, population=True, diagnostics=True, greedy_every=25)
PROTOCOLS = [ContinuousProtocol(), AlternateProtocol(), FinalProtocol(exploit_episodes=15)]


@pytest.mark.parametrize("protocol", PROTOCOLS, ids=lambda protocol: protocol.name)
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_random_pieces_saved_and_loaded_in_between_give_the_bits_of_an_undisturbed_run(algorithm, protocol, tmp_path):
    world, chooser = GridWorld("woods1", irrelevant_bits=1, slip=0.1), random.Random(str(protocol))
    budget = Budget(episodes=60, steps=700, max_episode_steps=20)
    training = Training(algorithm, world, 8, budget=budget, record=RECORD, protocol=protocol)
    while training.episodes < budget.episodes and training.steps < budget.steps:
        training.save(tmp_path / "t")
        training = Training.load(tmp_path / "t")
        training.result()
        episodes, steps = chooser.randrange(40), chooser.randrange(400)
        training.advance(min(episodes, budget.episodes - training.episodes), min(steps, budget.steps - training.steps))
    training.save(tmp_path / "t")
    expected = run(algorithm, world, budget, 8, RECORD, protocol).digest()
    assert Training.load(tmp_path / "t").result().digest() == training.result().digest() == expected


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.slow
def test_a_trace_shows_the_episodes_that_the_run_scores_and_changes_nothing(algorithm):
    world, budget, record = GridWorld(), Budget(episodes=30, max_episode_steps=25), Record(bin=1, population=True)
    for protocol in PROTOCOLS[1:]:
        expected = run(algorithm, world, budget, 2, record, protocol)
        training = Training(algorithm, world, 2, budget=budget, record=record, protocol=protocol)
        for number, exploit, curve in ((9, False, "explore_steps"), (11, True, "steps"), (12, True, "steps")):
            steps = training.trace(number, exploit=exploit)
            assert len(steps) == expected.curves[curve].values[number - 1]
            assert [step.position for step in steps[1:]] == [step.next_position for step in steps[:-1]]
            row, column = steps[-1].next_position
            assert (world.layout.rows[row][column] == "F") == steps[-1].terminated == (steps[-1].reward == 1000)
        with pytest.raises(InputError, match="over already"):
            training.trace(12, exploit=True)
        training.advance()
        assert training.result().digest() == expected.digest()


@pytest.mark.parametrize("algorithm", [ZCS(), QLearning(), pytest.param(YACS(), marks=pytest.mark.slow)], ids=type)
def test_an_exploit_step_takes_the_action_of_the_highest_value_among_rules_that_match(algorithm):
    world = GridWorld("maze4")
    training = Training(algorithm, world, 1, protocol=AlternateProtocol())
    for step in training.trace(150, exploit=True):
        assert step.values[step.action] == max(step.values.values())
        seen = (
            "".join(map(str, step.observation)) if algorithm.name == "yacs" else world.spaces.to_bits(step.observation)
        )
        assert step.match_set
        for rule in step.match_set:
            assert all(wanted in ("#", value) for wanted, value in zip(rule.condition, seen, strict=True))


def test_at_any_moment_the_result_is_that_of_a_run_that_ends_there_even_beyond_the_budget():
    training = Training(QLearning(), GridWorld(), 3, budget=Budget(episodes=100), record=RECORD)
    assert np.isnan(training.result().final_steps)
    for more in (33, 67, 20_000):
        training.advance(more)
        expected = run(QLearning(), GridWorld(), Budget(episodes=training.episodes), 3, RECORD)
        assert training.result().digest() == expected.digest()
    assert training.episodes == 20_100


def test_a_table_that_has_grown_is_loaded(tmp_path):
    task, training = (
        Multiplexer(bits=11, irrelevant_bits=2),
        Training(QLearning(), Multiplexer(bits=11, irrelevant_bits=2)),
    )
    training.advance(6_000)
    training.save(tmp_path / "t")
    loaded = Training.load(tmp_path / "t")
    loaded.advance()
    assert loaded.agent.rules() == list(run(QLearning(), task, record=Record(population=True)).rules)


def test_a_moved_agent_keeps_what_it_has_learnt_and_is_saved_where_it_is(tmp_path):
    training = Training(QLearning(), GridWorld("maze4"), 1)
    training.advance(steps=20_001)
    assert training.result().unfinished_steps > 0
    ended = training.episodes
    with pytest.raises(InputError, match="cannot move to an environment with the features"):
        training.move_to(Multiplexer())
    training.move_to(GridWorld("maze5"))
    moved = training.result()
    assert (moved.episodes, moved.unfinished_steps, moved.references) == (ended + 1, 0, GridWorld("maze5").references())
    assert moved.metrics["greedy_loops"] > 0
    training.save(tmp_path / "t")
    loaded = Training.load(tmp_path / "t")
    for each in (training, loaded):
        each.advance(3_000)
    assert loaded.result().digest() == training.result().digest()
    assert loaded.result().metrics["greedy_steps"] == pytest.approx(moved.references["optimal_steps"])
    loaded.move_to(GridWorld("maze4"))
    assert loaded.result().metrics["greedy_loops"] < 1


def test_strengths_that_were_edited_between_pieces_are_taken_in_or_refused(tmp_path):
    training = Training(ZCS(), GridWorld())
    training.agent.strength[:] *= 1e6
    training.save(tmp_path / "t")
    assert Training.load(tmp_path / "t").agent.strength.min() == 2e7
    training.agent.strength[0] = -1
    with pytest.raises(ValueError, match="negative"):
        training.advance(1)


@pytest.mark.parametrize("protocol", PROTOCOLS, ids=lambda protocol: protocol.name)
def test_a_run_with_python_in_its_loop_is_computed_again(protocol, tmp_path):
    budget = Budget(steps=200, max_episode_steps=9)
    training = Training(Drifter(), GridWorld(), 4, budget=budget, protocol=protocol)
    for _ in range(4):
        training.advance(steps=50)
        training.save(tmp_path / "t")
        training = Training.load(tmp_path / "t", algorithm=Drifter())
    assert training.result().digest() == run(Drifter(), GridWorld(), budget, 4, protocol=protocol).digest()
    with pytest.raises(InputError, match="gives another run"):
        Training.load(tmp_path / "t", algorithm=Drifter(shift=1))
    training.move_to(GridWorld("maze4"))
    with pytest.raises(InputError, match="once it has moved"):
        training.save(tmp_path / "t")


@pytest.mark.parametrize("counts", [{"episodes": -1}, {"steps": 0.5}, {"episodes": 10**9}])
def test_a_bad_count_is_refused(counts):
    with pytest.raises(InputError, match=r"must be|curve points"):
        Training(QLearning(), GridWorld()).advance(**counts)
