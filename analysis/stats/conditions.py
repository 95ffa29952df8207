"""Which inputs a rule matches, read from the text of its condition. A memory register counts as empty."""

import re
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lcs_core import InputError

Truths: TypeAlias = NDArray[np.bool_]

_TERNARY = re.compile(r"[01#]+(,[01#]+)?")
_TOKEN = re.compile(r"[()]|[^\s()]+")
_LEAF = re.compile(r"([bm])([0-9]{1,6})")


def matches(conditions: Sequence[str], bits: Truths) -> Truths:
    """Shape (inputs, conditions), from `bits` of shape (inputs, bits).

    Raises:
        InputError: The conditions are neither strings of 0, 1 and # nor trees, over that many bits.
    """
    if all(map(_TERNARY.fullmatch, conditions)):
        return _ternary(conditions, bits)
    truths = {condition: _tree(condition, bits) for condition in dict.fromkeys(conditions)}
    return np.stack([truths[condition] for condition in conditions], axis=1)


def _unreadable(condition: str, bits: Truths) -> InputError:
    return InputError(f"A census needs conditions of {bits.shape[1]} of 0, 1 and #, or trees, not '{condition[:60]}'")


def _ternary(conditions: Sequence[str], bits: Truths) -> Truths:
    parts = [condition.partition(",") for condition in conditions]
    for condition, (view, _, _) in zip(conditions, parts, strict=True):
        if len(view) != bits.shape[1]:
            raise _unreadable(condition, bits)
    symbols = np.frombuffer("".join(view for view, _, _ in parts).encode(), "S1").reshape(len(parts), bits.shape[1]).T
    ones = bits.astype(np.float32)
    misses = ones @ (symbols == b"0") + (1 - ones) @ (symbols == b"1")
    matched: Truths = (misses == 0) & np.array(["1" not in register for _, _, register in parts], bool)
    return matched


def _tree(condition: str, bits: Truths) -> Truths:
    """Such as "(at-least 2 b3 b5 (not m0))". Each open bracket holds its words and the truths of its terms."""
    brackets: list[tuple[list[str], list[Truths]]] = [([], [])]
    try:
        for token in _TOKEN.findall(condition):
            if token == "(":
                brackets.append(([], []))
            elif token == ")":
                truth = _applied(*brackets.pop())
                brackets[-1][1].append(truth)
            elif leaf := _LEAF.fullmatch(token):
                brackets[-1][1].append(bits[:, int(leaf[2])] if leaf[1] == "b" else np.zeros(len(bits), bool))
            else:
                brackets[-1][0].append(token)
        ((words, (truth,)),) = brackets
    except (IndexError, ValueError):
        raise _unreadable(condition, bits) from None
    if words:
        raise _unreadable(condition, bits)
    return truth


def _applied(words: list[str], terms: list[Truths]) -> Truths:
    match words, terms:
        case ["not"], [term]:
            return ~term
        case ["and"], [one, other]:
            return one & other
        case ["or"], [one, other]:
            return one | other
        case ["if"], [test, then, otherwise]:
            return np.where(test, then, otherwise)
        case ["at-least", threshold], [_, *_]:
            return np.asarray(np.sum(terms, axis=0) >= int(threshold))
    raise ValueError
