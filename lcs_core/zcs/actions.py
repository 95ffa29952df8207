"""The action side of a classifier: an external action and, with memory, a write to the register (section 5.1).

Its alleles are the digits of the external action, then one of 0, 1, # per register bit, then, in the exclusive
variant, a bit that says which of the two parts is expressed. The digits' bases are the prime factors of the number
of external actions: 8 actions have the paper's three bits, and no string is ever out of range.

What a string expresses is summed up in a code from 0 to `count - 1`. Classifiers with one code form an action set.
"""

import math
from typing import NamedTuple

import numpy as np

from ..jit import kernel
from ..primitives.rng import Stream
from ..primitives.strings import SYMBOLS, WILDCARD, Strings, new_strings
from ..result import Action
from ..spaces import NO_ACTION


class Actions(NamedTuple):
    genes: Strings
    codes: int  # how many there are
    moves: int  # the environment's actions
    externals: int  # those, and the null action if there is one
    digits: int
    memory_bits: int
    exclusive: bool


def new_actions(rows: int, moves: int, memory_bits: int, null_action: bool, exclusive: bool, mu: float) -> Actions:
    null_action, exclusive = null_action and memory_bits > 0, exclusive and memory_bits > 0
    externals = moves + null_action
    bases: list[int] = []
    for factor in range(2, externals + 1):
        while externals % (math.prod(bases) * factor) == 0:
            bases.append(factor)
    codes = externals + 3**memory_bits if exclusive else externals * 3**memory_bits
    genes = new_strings(rows, bases + [3] * memory_bits + [2] * exclusive, mu)
    return Actions(genes, codes, moves, externals, len(bases), memory_bits, exclusive)


@kernel
def _read_number(genes: Strings, row: int, start: int, stop: int) -> int:
    number = 0
    for position in range(start, stop):
        number = number * genes.arity[position] + genes.alleles[row, position]
    return number


@kernel
def _write_number(genes: Strings, row: int, start: int, stop: int, number: int) -> None:
    for position in range(stop - 1, start - 1, -1):
        genes.alleles[row, position] = number % genes.arity[position]
        number //= genes.arity[position]


@kernel
def code_of(actions: Actions, row: int) -> int:
    end = actions.digits + actions.memory_bits
    external = _read_number(actions.genes, row, 0, actions.digits)
    write = _read_number(actions.genes, row, actions.digits, end)
    if actions.exclusive:
        return actions.externals + write if actions.genes.alleles[row, end] else external
    return external + actions.externals * write


@kernel
def randomize(actions: Actions, row: int, rng: Stream) -> None:
    for position in range(len(actions.genes.arity)):
        actions.genes.alleles[row, position] = rng.below(int(np.int64(actions.genes.arity[position])))


@kernel
def express(actions: Actions, row: int, code: int) -> None:
    """Change the string so that its code is `code`. A part that is not expressed stays as it is."""
    end = actions.digits + actions.memory_bits
    external, write = split(actions, code)
    if external >= 0:
        _write_number(actions.genes, row, 0, actions.digits, external)
    if write >= 0:
        _write_number(actions.genes, row, actions.digits, end, write)
    if actions.exclusive:
        actions.genes.alleles[row, end] = write >= 0


@kernel
def split(actions: Actions, code: int) -> tuple[int, int]:
    """The external action, and the write as a number in base 3. A part that is not expressed is -1."""
    if actions.memory_bits == 0:
        return code, -1
    if actions.exclusive:
        return (code, -1) if code < actions.externals else (-1, code - actions.externals)
    return code % actions.externals, code // actions.externals


@kernel
def carry_out(actions: Actions, code: int, register: int) -> tuple[int, int]:
    """The action for the environment, and the register after the write. Bit i of `register` is its position i."""
    external, write = split(actions, code)
    if write >= 0:
        for position in range(actions.memory_bits - 1, -1, -1):
            if write % 3 != WILDCARD:
                register = (register & ~(1 << position)) | ((write % 3) << position)
            write //= 3
    return external if 0 <= external < actions.moves else NO_ACTION, register


def describe(actions: Actions, code: int) -> Action:
    """Such as 3, or with memory "3,#0" and "null,1#"."""
    if actions.memory_bits == 0:
        return code
    external, write = split(actions, code)
    digits = np.base_repr(write, 3).zfill(actions.memory_bits) if write >= 0 else str(WILDCARD) * actions.memory_bits
    return f"{external if 0 <= external < actions.moves else 'null'},{''.join(SYMBOLS[int(d)] for d in digits)}"
