"""What happens at a given episode: a change of map, the start of condensation, and the keeping of the rules."""

import gymnasium
import numpy as np
import pytest

import lcs_core
from lcs_core import (
    AlternateProtocol,
    Budget,
    ContinuousProtocol,
    FinalProtocol,
    GridWorld,
    InputError,
    QLearning,
    Record,
    Training,
    run,
)
from support.trainings import Drifter

EAST, WEST = "OOOOO\nO..FO\nOOOOO", "OOOOOO\nOOOOOO\nOF...O\nOOOOOO"
PROTOCOLS = [ContinuousProtocol(), AlternateProtocol(), FinalProtocol(exploit_episodes=5)]


def test_the_curves_show_the_recovery_and_the_references_are_of_the_map_that_the_run_ends_on():
    world, record = GridWorld("maze4", change_to="maze5", change_at=2_000), Record(greedy_every=2_000)
    before, changed = (run(QLearning(), world, Budget(episodes=count), 1, record) for count in (2_000, 6_000))
    unchanged = run(QLearning(), GridWorld("maze4"), Budget(episodes=2_000), 1, record)
    assert (before.digest(), before.references) == (unchanged.digest(), unchanged.references)
    assert changed.references == GridWorld("maze5").references()
    steps = changed.curves["steps"].values
    np.testing.assert_array_equal(steps[:40], unchanged.curves["steps"].values)
    assert steps[40] > 3 * steps[-1]
    optimal = [unchanged.references["optimal_steps"], changed.references["optimal_steps"]]
    assert changed.curves["greedy_steps"].values[[0, -1]] == pytest.approx(optimal)


@pytest.mark.parametrize("algorithm", [QLearning(), Drifter()], ids=["compiled", "python"])
def test_the_exploit_episode_that_follows_the_last_explore_episode_is_still_on_the_first_map(algorithm):
    world = GridWorld(EAST, change_to=WEST, change_at=2)
    training = Training(algorithm, world, budget=Budget(max_episode_steps=5), protocol=AlternateProtocol())
    rows = [training.trace(exploit=exploit)[0].position[0] for _ in range(3) for exploit in (False, True)]
    assert rows == [1, 1, 1, 1, 2, 2]


@pytest.mark.parametrize("protocol", PROTOCOLS, ids=lambda protocol: protocol.name)
def test_a_run_that_is_saved_around_a_change_gives_the_bits_of_an_undisturbed_one(protocol, tmp_path):
    world, budget = GridWorld(EAST, change_to=WEST, change_at=3), Budget(episodes=6, max_episode_steps=4)
    record = Record(bin=1, greedy_every=1, population_every=2)
    training = Training(QLearning(), world, budget=budget, record=record, protocol=protocol)
    while training.episodes < budget.episodes:
        training.advance(steps=1)
        training.save(tmp_path / "t")
        training = Training.load(tmp_path / "t")
    assert training.result().digest() == run(QLearning(), world, budget, 0, record, protocol).digest()


def test_in_gymnasium_the_map_changes_after_so_many_resets_and_a_seed_starts_anew():
    lcs_core.register_gymnasium()
    task = gymnasium.make("lcs/Grid-v0", cells=EAST, change_to=WEST, change_at=2, sensor_noise=0.1, render_mode="ansi")
    for _ in range(2):
        assert [task.reset(seed=seed)[1]["position"][0] for seed in (0, None, None, None)] == [1, 1, 2, 2]
        assert len(task.render().split()) == 4


@pytest.mark.parametrize(
    ("parameters", "named"),
    [
        ({"change_at": 5}, "change_to"),
        ({"change_to": "maze4"}, "change_at"),
        ({"change_at": 5, "change_to": "woods2"}, "another length"),
        ({"change_at": 5, "change_to": "maze44"}, "maze4"),
        ({"change_at": 5, "change_to": "mine.txt"}, "change_path"),
    ],
)
def test_a_change_that_cannot_be_made_is_refused(parameters, named):
    with pytest.raises(InputError, match=named):
        GridWorld(**parameters)


class Condensing(Drifter):
    def build(self, spaces, seed):
        self.calls = []
        return super().build(spaces, seed)

    def set_episode_mode(self, mode):
        self.calls.append(mode)

    def condense(self):
        self.calls.append("condense")


def test_an_agent_is_told_once_to_condense_and_one_that_cannot_is_refused():
    agent, budget = Condensing(), Budget(episodes=4, max_episode_steps=3)
    run(agent, GridWorld(), budget, protocol=AlternateProtocol(condense_after=2))
    assert agent.calls == [0, 1, 0, 1, "condense", 0, 1, 0, 1]
    with pytest.raises(InputError, match="condense"):
        Training(Drifter(), GridWorld(), protocol=ContinuousProtocol(condense_after=2))


@pytest.mark.parametrize("protocol", PROTOCOLS[:2], ids=lambda protocol: protocol.name)
def test_the_rules_kept_along_a_run_are_those_of_runs_that_end_there(protocol):
    def result(episodes, **record):
        return run(QLearning(), GridWorld(), Budget(episodes=episodes), 0, Record(**record), protocol)

    kept = result(25, population_every=10)
    assert (kept.metrics, kept.rules) == (result(25).metrics, ())
    expected = [(episode, rule) for episode in (10, 20) for rule in result(episode, population=True).rules]
    assert [(rule.details["episode"], rule) for rule in kept.earlier_rules] == expected
    with pytest.raises(InputError, match="population_every"):
        result(10**6, population_every=1)
