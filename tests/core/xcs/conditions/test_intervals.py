"""Interval conditions: their bounds, missing values, and wide rows."""

import math

import numpy as np
import pytest

from lcs_core import UCS, XCS, Budget, InputError, RealMultiplexer, run
from lcs_core.mixed_spaces import Column, MixedSpaces
from lcs_core.primitives.pool import members, new_pool, new_slot_list
from lcs_core.xcs.conditions.intervals import new_intervals

pytestmark = pytest.mark.slow

SPACES = MixedSpaces.of([Column("size"), Column("colour", categories=("red", "blue"))], 2)


def numbers(count):
    return MixedSpaces.of([Column(f"x{column}") for column in range(count)], 2)


def matching(kind, conditions, row):
    pool, match_set = new_pool(kind.blank(len(conditions))), new_slot_list(len(conditions))
    for condition in conditions:
        slot = pool.add(0)
        pool.conditions[slot, :, : len(row)] = np.transpose(condition)
        kind.enlist(slot, pool.conditions[slot])
    kind.match(pool, np.array(row, float), match_set)
    return members(match_set).tolist()


@pytest.mark.parametrize(
    ("missing", "row", "slots"),
    [
        ("wildcard", (0.25, 1), [0, 1, 2]),
        ("wildcard", (0.5, 0), [0, 1]),
        ("wildcard", (np.nextafter(0.5, 1), 0), [0]),
        ("wildcard", (math.nan, 1), [0, 2]),
        ("wildcard", (0.3, math.nan), [0, 1]),
        ("any", (math.nan, 0), [0, 1]),
        ("any", (0.9, math.nan), [0, 2]),
    ],
)
def test_bounds_are_included_and_a_missing_value_matches_as_the_parameter_says(missing, row, slots):
    conditions = [[(0, 1), (0, 2)], [(0.25, 0.5), (0, 2)], [(0, 1), (1, 1)]]
    assert matching(new_intervals(XCS(missing=missing), SPACES, 3), conditions, row) == slots


def test_a_large_population_is_matched_exactly():
    random = np.random.default_rng(0)
    conditions, row = np.sort(random.random((1200, 3, 2))), random.uniform(0.3, 0.7, 3)
    expected = np.flatnonzero(((conditions[..., 0] <= row) & (row <= conditions[..., 1])).all(axis=1)).tolist()
    assert matching(new_intervals(XCS(), numbers(3), 1200), conditions, row) == expected


@pytest.mark.parametrize(("columns", "specified"), [(4, 2), (8, 4), (500, 4)])
def test_covering_specifies_no_more_columns_beyond_the_limit(columns, specified):
    agent = UCS(p_wildcard=0.5, cover_spread=0, theta_ga=10**6, column_limit=8).build(numbers(columns), 0)
    for row in np.random.default_rng(0).random((300, columns)):
        agent.state.population.pool.action[:] = 1  # so that [C] is empty
        agent.act(row)
        agent.learn_label(0)
    counts = [rule.condition.count("[") for rule in agent.rules()]
    assert np.mean(counts) == pytest.approx(specified, abs=0.47)  # four standard errors of the widest case


def test_a_population_that_would_not_fit_in_memory_is_refused():
    with pytest.raises(InputError, match="population_size"):
        UCS(population_size=10**6).build(numbers(2000), 0)


def test_xcs_learns_the_real_multiplexer_as_xcspp_does():
    algorithm = XCS(theta_ga=12, p_wildcard=0, crossover="uniform", subsumers="population")
    results = [run(algorithm, RealMultiplexer(), Budget(episodes=20_000), seed) for seed in range(20)]
    whole = [result.curves["accuracy"].values.mean() for result in results]
    assert abs(np.mean(whole) - 0.945) <= 4 * np.sqrt(np.var(whole, ddof=1) / 20 + 0.007**2 / 30)
