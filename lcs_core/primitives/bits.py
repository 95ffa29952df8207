"""The bits of a packed string: bit i is bit i % 64 of word i // 64."""

import numpy as np

from ..arrays import Words
from ..jit import count_ones, kernel
from .rng import Stream


@kernel
def get_bit(words: Words, position: int) -> int:
    return int(np.int64((words[np.uint64(position >> 6)] >> np.uint64(position & 63)) & np.uint64(1)))


@kernel
def set_bit(words: Words, position: int, value: int) -> None:
    word, shift = np.uint64(position >> 6), np.uint64(position & 63)
    words[word] = (words[word] & ~(np.uint64(1) << shift)) | (np.uint64(value) << shift)


@kernel
def draw_bits(words: Words, first: int, count: int, rng: Stream) -> None:
    """Overwrite `count` bits, from position `first` on, with random ones."""
    for start in range(0, count, 32):
        drawn, wanted = np.uint64(rng.below(1 << 32)), lowest_bits(min(32, count - start))
        word, shift = (first + start) >> 6, np.uint64((first + start) & 63)
        words[word] ^= (words[word] ^ (drawn << shift)) & (wanted << shift)
        written = np.uint64(64) - shift
        if written < 32 and wanted >> written != 0:
            words[word + 1] ^= (words[word + 1] ^ (drawn >> written)) & (wanted >> written)


@kernel
def count_bits(words: Words) -> int:
    count = 0
    for word in range(len(words)):
        count += count_ones(words[word])
    return count


@kernel
def same_bits(one: Words, other: Words) -> bool:
    different = np.uint64(0)
    for word in range(len(one)):
        different |= one[word] ^ other[word]
    return bool(different == 0)


@kernel
def is_subset(part: Words, whole: Words) -> bool:
    outside = np.uint64(0)
    for word in range(len(part)):
        outside |= part[word] & ~whole[word]
    return bool(outside == 0)


@kernel
def swap_where(one: Words, other: Words, word: int, where: np.uint64) -> None:
    """Exchange those bits of one word that are set in `where`."""
    different = (one[word] ^ other[word]) & where
    one[word] ^= different
    other[word] ^= different


@kernel
def lowest_bits(count: int) -> np.uint64:
    """A word with its `count` lowest bits set: none for 0 or less, and all from 64 on."""
    return ~np.uint64(0) if count >= 64 else (np.uint64(1) << np.uint64(max(count, 0))) - np.uint64(1)


@kernel
def swap_between(one: Words, other: Words, cut: int, other_cut: int) -> None:
    """Two-point crossover. Cut i lies just before bit i, and the cuts may come in either order."""
    for word in range(len(one)):
        swap_where(one, other, word, lowest_bits(cut - 64 * word) ^ lowest_bits(other_cut - 64 * word))
