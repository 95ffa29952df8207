"""S-classifiers: conditions as trees, evolved by genetic programming (Wilson 1994, section 5.4)."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, Slots, Words
from ...errors import InputError
from ...jit import compiled
from ...primitives.rng import Stream
from ...primitives.strings import next_mutation, survival_table
from . import trees
from .tree_index import TreeIndex, new_tree_index, unpack
from .trees import Grammar, Nodes, copy_nodes, evaluate, grow, put, subtree_end


@compiled
class SExpressions(NamedTuple):
    nodes: Nodes  # (rows, most nodes)
    length: Ints
    grammar: Grammar
    clauses: int
    survival: Floats
    match_index: TreeIndex
    drafts: Nodes  # (2, most nodes)

    def match(self, message: Words, members: Slots) -> int:
        return self.match_index.match(self.nodes, self.length, message, members)

    def enlist(self, slot: int) -> None:
        self.match_index.enlist(slot, self.nodes[slot], self.length[slot])

    def randomize(self, row: int, message: Words, must_match: bool, rng: Stream) -> None:
        """Join random clauses by `and`. A clause is negated if it must match and does not, or else by a coin."""
        tree, clause, body = self.nodes[row], self.drafts[0], self.drafts[1]
        index = self.match_index
        unpack(message, index.bits)
        ands, length = -1, 0
        for _ in range(1 + rng.below(self.clauses)):
            room = len(tree) - length - (ands + 1) - 1  # less the `and` nodes and a possible `not`
            if room < 1:
                break
            size = grow(self.grammar, clause, room, rng)
            if must_match:
                negate = evaluate(clause, size, index.bits, index.stack) & np.uint64(1) == 0
            else:
                negate = rng.uniform() < 0.5
            if negate:
                put(body, length, trees.NOT, 1, 0)
                length += 1
            length = copy_nodes(clause, 0, size, body, length)
            ands += 1
        for at in range(ands):
            put(tree, at, trees.AND, 2, 0)
        self.length[row] = copy_nodes(body, 0, length, tree, ands)

    def copy(self, source: int, target: int) -> None:
        self.length[target] = copy_nodes(self.nodes[source], 0, self.length[source], self.nodes[target], 0)

    def graft(self, row: int, start: int, donor: Nodes, size: int) -> None:
        """Replace the subtree at `start` by the donor's first `size` nodes, unless the tree would be too large."""
        tree, tail = self.nodes[row], self.drafts[1]
        tail_length = copy_nodes(tree, subtree_end(tree, start), self.length[row], tail, 0)
        if start + size + tail_length <= len(tree):
            self.length[row] = copy_nodes(tail, 0, tail_length, tree, copy_nodes(donor, 0, size, tree, start))

    def cross(self, one: int, other: int, action_length: int, rng: Stream) -> int:
        """Exchange a uniformly drawn subtree of each. The actions stay where they are."""
        first, second = rng.below(self.length[one]), rng.below(self.length[other])
        saved = self.drafts[0]
        saved_size = copy_nodes(self.nodes[one], first, subtree_end(self.nodes[one], first), saved, 0)
        self.graft(one, first, self.nodes[other, second:], subtree_end(self.nodes[other], second) - second)
        self.graft(other, second, saved, saved_size)
        return action_length

    def mutate(self, row: int, rng: Stream) -> None:
        """With probability μ, each node gives way to a random subtree."""
        tree = self.nodes[row]
        at = next_mutation(self.survival, 0, self.length[row], rng)
        while at < self.length[row]:
            room = len(tree) - self.length[row] + subtree_end(tree, at) - at
            size = grow(self.grammar, self.drafts[0], room, rng)
            self.graft(row, at, self.drafts[0], size)
            at = next_mutation(self.survival, at + size, self.length[row], rng)

    def allele(self, row: int, position: int) -> int:
        if position >= 0:  # always, but a kernel that only raises has no type
            raise InputError("A tree has no alleles: allele() and set_allele() need conditions=ternary")
        return 0

    def set_allele(self, row: int, position: int, allele: int) -> None:
        self.allele(row, position)


def new_sexpressions(
    size: int, bits: int, mu: float, tree_size: int, clauses: int, depth: int, with_sum: bool, with_if: bool
) -> SExpressions:
    functions = [trees.NOT, trees.AND, trees.OR] + [trees.IF] * with_if + [trees.AT_LEAST] * with_sum
    return SExpressions(
        nodes=np.zeros((size + 2, tree_size), trees.NODE),
        length=np.zeros(size + 2, np.int64),
        grammar=Grammar(np.array(functions, np.int64), bits, depth, np.zeros(tree_size, np.int64)),
        clauses=clauses,
        survival=survival_table(mu, tree_size),
        match_index=new_tree_index(size, bits, tree_size),
        drafts=np.zeros((2, tree_size), trees.NODE),
    )


def describe(conditions: SExpressions, slot: int, input_bits: int) -> str:
    return trees.to_text(conditions.nodes[slot, : conditions.length[slot]], input_bits)
