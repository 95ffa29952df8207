"""The engine against the naive oracle: the same action, classifiers, traces and estimates after every step."""

import functools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lcs_core import YACS, Budget, GridWorld, Multiplexer, Record, run
from lcs_core.spaces import pack_bits
from support.oracles.yacs import NaiveYACS
from support.yacs.mazes import Maze, random_maze
from support.yacs.worlds import Tangle


def play_in_step(params, environment, steps, seed=0):
    spaces = environment.spaces
    agent, naive = params.build(spaces, seed), NaiveYACS(params).build(spaces, seed)
    pool = agent.state.classifiers

    @functools.cache
    def packed(pattern):
        mask = "".join("01"[value is not None] * width for value, width in zip(pattern, spaces.widths, strict=True))
        return [pack_bits(mask).tolist(), spaces.pack([value or 0 for value in pattern]).tolist()]

    observation = environment.reset(seed=seed)
    for step in range(steps):
        action = agent.act(observation)
        assert action == naive.act(observation), step
        observation, reward, terminated, truncated = environment.step(action)
        for learner in (agent, naive):
            learner.learn(reward, observation, terminated, truncated)
        if terminated or truncated:
            observation = environment.reset()

        slots, expected = agent.slots(action), naive.lists[action]
        assert pool.conditions[slots].tolist() == [packed(c.condition) for c in expected], step
        assert pool.effects[slots].tolist() == [packed(c.effect) for c in expected], step
        assert pool.traces.marks[slots].tolist() == [len(c.trace) for c in expected], step
        good = [sum(mark << age for age, mark in enumerate(reversed(c.trace))) for c in expected]
        assert pool.traces.good[slots].tolist() == good, step
        estimates = [[value for _, value in sorted((c.i_s | c.i_g).items())] for c in expected]
        assert pool.estimates[slots].tolist() == estimates, step
        assert agent.state.planner.running[: len(naive.known)].tolist() == list(naive.known.values()), step

    assert agent.rules() == naive.rules()
    greedy = agent.policy(np.stack([spaces.pack(situation) for situation in naive.known])).action[:, 0]
    assert greedy.tolist() == [naive.greedy(situation) for situation in naive.known]
    return agent, naive


CASES = {
    "the paper's settings": (YACS(), GridWorld("maze4"), 5000),
    "no generalization": (YACS(generalization=False), GridWorld("maze6", irrelevant_bits=2), 2000),
    "several blocks of P": (YACS(trace_length=3, merging=True), GridWorld("woods1", irrelevant_bits=4), 2500),
    "random choices": (YACS(specialization_choice="random", generalization_choice="random"), GridWorld("maze5"), 1500),
    "acting on the policy": (YACS(exploration="epsilon_greedy", epsilon=0.3, planning_steps=2), GridWorld(), 800),
    "cells that look alike": (YACS(specialization_rate=0.4, generalization_rate=0.2), GridWorld("woods7"), 1500),
    "slips": (YACS(merging=True), GridWorld("woods101", slip=0.2), 1000),
    "three-bit cells": (YACS(trace_length=2, split_when="any"), GridWorld(random_maze(0, rocks="OQ").text), 1000),
    "pruning by pairs": (YACS(pruning="containment"), GridWorld(random_maze(1, rocks="OQ").text), 1000),
    "pruning overlaps": (YACS(pruning="overlap"), GridWorld("woods1", irrelevant_bits=3), 1000),
    "two words": (YACS(), GridWorld(irrelevant_bits=60), 500),
    "full lists": (YACS(max_classifiers=40, max_situations=9, merging=True), GridWorld("maze4"), 1000),
    "a single-step task": (YACS(exploration="epsilon_greedy"), Multiplexer(), 200),
    "features across words": (YACS(merging=True), Tangle((2**31, 2**31, 7, 2**70, 1, 3), noise=0.02), 600),
    "the longest trace": (YACS(trace_length=60), Tangle((3, 3), actions=1, places=6), 600),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.slow
def test_the_engine_agrees_with_the_oracle_step_by_step(case):
    play_in_step(*CASES[case])


@settings(derandomize=True, max_examples=30, deadline=None, database=None)
@given(
    params=st.builds(
        YACS,
        generalization=st.booleans(),
        merging=st.booleans(),
        pruning=st.sampled_from(["union", "containment", "overlap"]),
        split_when=st.sampled_from(["all", "any"]),
        trace_length=st.integers(2, 4),
        specialization_rate=st.sampled_from([0.1, 1.0]),
        generalization_rate=st.sampled_from([0.1, 1.0]),
        specialization_choice=st.sampled_from(["estimate", "random"]),
        generalization_choice=st.sampled_from(["estimate", "random"]),
        exploration=st.sampled_from(["random", "epsilon_greedy"]),
        epsilon=st.just(0.5),
        gamma=st.sampled_from([0.0, 0.7]),
        max_classifiers=st.sampled_from([1000, 12, 1]),
        max_situations=st.sampled_from([1000, 4, 1]),
    ),
    features=st.lists(st.integers(1, 12), min_size=1, max_size=5),
    noise=st.sampled_from([0, 0.1]),
    seed=st.integers(0, 1000),
)
def test_in_any_small_world_the_engine_agrees_with_the_oracle_and_its_books_balance(params, features, noise, seed):
    agent, naive = play_in_step(params, Tangle(features, noise=noise, layout_seed=seed), 200, seed)
    pool = agent.state.classifiers
    slots = [slot for action in range(3) for slot in agent.slots(action).tolist()]
    assert sorted([*slots, *pool.spare[agent.size :]]) == list(range(params.max_classifiers))
    for slot, classifier in zip(slots, [c for listed in naive.lists for c in listed], strict=True):
        covered = naive.cover(classifier.condition)
        assert pool.covers[0, slot] == sum(1 << row for row, s in enumerate(naive.known) if s in covered)


@pytest.mark.parametrize(
    ("cells", "bits", "steps"),
    [("maze4", 0, 3000), ("woods1", 2, 1500), ("woods1", 7, 1000), ("woods102", 1, 1000), ("woods7", 0, 1000)],
)
@pytest.mark.slow
def test_knowledge_is_the_share_of_true_transitions_that_only_reliable_right_classifiers_match(cells, bits, steps):
    params, world = YACS(trace_length=3), GridWorld(cells, irrelevant_bits=bits)
    agent, naive = play_in_step(params, world, steps)
    expected = naive.knowledge(Maze(world.cells).transitions(bits))
    assert 0 < expected < 1
    assert params.monitor(agent, world)() == {"knowledge": expected, "classifiers": len(naive.rules())}


def test_the_oracle_runs_as_an_algorithm_and_gives_the_engines_results():
    params, record = YACS(trace_length=3), Record(population=True)
    engine, naive = (run(each, GridWorld(), Budget(steps=1500), 3, record) for each in (params, NaiveYACS(params)))
    assert naive.rules == engine.rules
    assert naive.metrics.items() <= engine.metrics.items()
