"""The random streams, the portable exponential, the table of inputs and the lanes."""

import math
from decimal import Decimal

import numpy as np
import pytest

from lcs_core.jit import as_python, count_ones, kernel, scalars, simd, trailing_zeros
from lcs_core.primitives import exact_math, roulette
from lcs_core.primitives.input_table import ABSENT, new_input_table
from lcs_core.primitives.rng import Purpose, derive_seed, stream
from support.oracles.zcs_chance import Chance


def stream_at(*words):
    made = stream(0, Purpose.AGENT)
    made.state["a"], made.state["b"], made.state["c"], made.state["d"] = words
    return made


def test_the_generator_gives_the_known_outputs_of_xoshiro256_star_star():
    rng = stream_at(1, 2, 3, 4)
    assert [rng.word() for _ in range(4)] == [11520, 0, 1509978240, 1215971899390074240]


def test_a_seeded_stream_agrees_with_whole_number_arithmetic():
    rng, chance = stream(12345, Purpose.AGENT), Chance(12345)
    for n in range(1, 300):
        assert (rng.word(), rng.uniform(), rng.below(n)) == (chance.word(), chance.uniform(), chance.below(n))


def stream_about_to_give(word):
    unrotated = word * pow(9, -1, 2**64) % 2**64
    return stream_at(1, ((unrotated >> 7 | unrotated << 57) * pow(5, -1, 2**64)) % 2**64, 1, 1)


@pytest.mark.parametrize("n", [1, 3, 8, 10**6 + 1, 2**32])
def test_the_extreme_words_stay_inside_the_range(n):
    assert stream_about_to_give(2**64 - 1).uniform() == 1 - 2**-53
    assert (stream_about_to_give(0).below(n), stream_about_to_give(2**64 - 1).below(n)) == (0, n - 1)


@pytest.mark.parametrize(("word", "sector"), [(0, 18), (2**64 - 1, 36)])
def test_the_extreme_words_never_land_on_an_empty_sector(word, sector):
    wheel = roulette.new_wheel(70)
    wheel.weights[18:37] = 0.1
    roulette.load(wheel, wheel.weights)
    assert roulette.spin_loaded(wheel, wheel.weights, stream_about_to_give(word)) == sector


def test_each_seed_and_purpose_has_a_stream_of_its_own():
    pairs = [(seed, purpose) for seed in range(50) for purpose in Purpose]
    assert len({stream(*pair).word() for pair in pairs}) == len({derive_seed(*pair) for pair in pairs}) == len(pairs)


@kernel
def exp_of_all(values):
    for first in range(0, len(values), simd.WIDTH):
        simd.store(values, first, exact_math.exp_of_lanes(simd.load(values, first)))


def test_exp_of_lanes_gives_the_bits_of_exp():
    values = np.array([0.0, -700.0, -700.5, -math.inf, *-np.geomspace(1e-20, 800, 500)])
    expected = [exact_math.exp(x) for x in values]
    exp_of_all(values)
    assert values.tolist() == expected


def test_a_wheel_sums_each_block_in_the_order_that_the_lanes_define():
    wheel = roulette.new_wheel(300)
    wheel.weights[:300] = np.random.default_rng(0).lognormal(0, 5, 300)
    roulette.load(wheel, wheel.weights)
    sums = [simd.total(block[:8] + block[8:]) for block in wheel.weights[:-1].reshape(-1, 16)]
    assert wheel.borders[1 : len(sums) + 1].tolist() == np.cumsum(sums).tolist()


def test_exp_is_within_two_units_in_the_last_place_and_the_same_compiled_or_not():
    for x in [0.0, -700.0, *-np.geomspace(1e-20, 700, 1000), *np.linspace(-3, 0, 1000)]:
        exact = Decimal(x).exp()
        assert abs(Decimal(exact_math.exp(x)) - exact) <= 2 * math.ulp(exact)
        assert exact_math.exp(x) == as_python(exact_math.exp)(x)


def test_exp_is_exact_at_its_ends():
    assert [exact_math.exp(x) for x in (0.0, -700.5, -1e300, -math.inf)] == [1, 0, 0, 0]


def test_the_table_numbers_inputs_in_order_until_it_is_full():
    table = new_input_table(40, 2)
    keys = [np.array([n % 7 << 60, n // 7], np.uint64) for n in range(45)]
    expected = [*range(40), *[ABSENT] * 5]
    assert [table.add(key) for key in keys] == [table.add(key) for key in keys] == expected
    assert [table.find(key) for key in keys] == expected
    table.clear()
    assert (table.find(keys[3]), table.add(keys[3])) == (ABSENT, 0)


@kernel
def use_every_operation(numbers, slots, words, out):
    picked, plain = simd.gather(numbers, slots, 1), simd.load(numbers, 3)
    small = (picked <= plain) & (simd.load(slots, 0) <= 12)
    simd.scatter(out, slots, 1, simd.where(small, 1.0 / picked, picked * plain + 0.1))
    simd.store(words, 1, simd.load(words, 0) & simd.load(words, 2))
    return simd.total(picked), simd.count(small), simd.count(picked == numbers[slots[1]])


@kernel
def count_bits(word):
    return count_ones(word), trailing_zeros(word)


@pytest.mark.parametrize("seed", range(10))
def test_compiled_lanes_give_the_bits_of_their_definitions(seed):
    def outcome(function):
        rng = np.random.default_rng(seed)
        words, out = rng.integers(2**64, size=10, dtype=np.uint64), np.zeros(20)
        returned = function(rng.lognormal(0, 3, 20), rng.permutation(20).astype(np.uint32), words, out)
        return returned, words.tolist(), out.tolist()

    assert outcome(use_every_operation) == outcome(as_python(use_every_operation))


@pytest.mark.parametrize(("word", "counts"), [(0, (0, 64)), (40, (2, 3)), (2**63, (1, 63)), (2**64 - 1, (64, 0))])
def test_bit_counts(word, counts):
    assert count_bits(np.uint64(word)) == as_python(count_bits)(np.uint64(word)) == counts


@kernel
def list_ones(word, offset, array, first):
    simd.list_ones(word, offset, array, first)


@pytest.mark.parametrize("ones", [0, 1, 7, 8, 9, 15, 16, 17, 32, 33, 48, 49, 63, 64])
def test_set_bits_are_listed_in_order_and_within_their_room(ones):
    positions = sorted(np.random.default_rng(ones).permutation(64)[:ones].tolist())
    for function in (list_ones, as_python(list_ones)):
        array = np.full(100, 7, np.uint32)
        function(np.uint64(sum(1 << position for position in positions)), 448, array, 3)
        assert array[: 3 + ones].tolist() == [7, 7, 7] + [448 + position for position in positions]
        assert (array[3 + ones + simd.LIST_ROOM :] == 7).all()


def test_zeros_start_on_a_cache_line():
    for length in range(1, 40):
        array = simd.zeros(length, np.uint32)
        assert (array.tolist(), array.dtype, array.ctypes.data % 64) == ([0] * length, np.uint32, 0)


def test_a_field_hides_numpys_attribute_of_its_name():
    record = scalars(size=np.int64, reward=np.float64)()
    record.size, record.reward = 5, 0.5
    assert (record.size, record.reward, record.ndim, hasattr(record, "other")) == (5, 0.5, 0, False)
