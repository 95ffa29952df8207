"""The conditions of XCS and UCS, on strings and tuples. They share only the order of draws with the engine."""

import math

from lcs_core.mixed_spaces import MixedSpaces


def naive_conditions(params, spaces, chance):
    return (NaiveIntervals if isinstance(spaces, MixedSpaces) else NaiveBits)(params, spaces, chance)


def between_cuts(crossover, alleles, chance):
    if crossover == "one_point":
        return range(1 + chance.below(alleles - 1), alleles)
    return range(*sorted(chance.below(alleles + 1) for _ in range(2)))


class NaiveBits:
    def __init__(self, params, spaces, chance):
        self.p, self.spaces, self.chance = params, spaces, chance

    def read(self, observation):
        return self.spaces.to_bits(observation)

    def matches(self, condition, bits):
        return all(allele in ("#", bit) for allele, bit in zip(condition, bits, strict=True))

    def is_more_general(self, one, other):
        return one != other and all(mine in ("#", theirs) for mine, theirs in zip(one, other, strict=True))

    def generality(self, condition):
        return condition.count("#") / len(condition)

    def text(self, condition):
        return condition

    def cover(self, bits):
        return "".join("#" if self.chance.uniform() < self.p.p_wildcard else bit for bit in bits)

    def cross(self, one, other):
        length = len(one)
        if self.p.crossover == "uniform":
            coins = sum(self.chance.word() << start for start in range(0, length, 64))
            swapped = [position for position in range(length) if coins >> position & 1]
        else:
            swapped = between_cuts(self.p.crossover, length, self.chance)
        first, second = list(one), list(other)
        for position in swapped:
            first[position], second[position] = second[position], first[position]
        return "".join(first), "".join(second)

    def mutate(self, condition, bits):
        alleles, position = list(condition), -1
        while (position := self.chance.next_success(self.p.mu, position + 1, len(bits))) < len(bits):
            alleles[position] = bits[position] if alleles[position] == "#" else "#"
        return "".join(alleles)


class NaiveIntervals:
    """A number's part is (lower, upper). A category's is (value,), or ("#",). A missing value is None."""

    def __init__(self, params, spaces, chance):
        self.p, self.spaces, self.chance = params, spaces, chance
        self.wildcards = [("#",) if count else (0, 1) for count in spaces.features]
        self.share = min(1, params.column_limit / len(self.wildcards))

    def read(self, observation):
        return [None if math.isnan(value) else value for value in observation]

    def matches(self, condition, row):
        def fits(part, value, wildcard):
            if value is None:
                return self.p.missing == "any" or part == wildcard
            return part[0] <= value <= part[1] if len(part) == 2 else part[0] in ("#", value)

        return all(map(fits, condition, row, self.wildcards))

    def is_more_general(self, one, other):
        def contains(mine, theirs):
            return mine[0] <= theirs[0] and theirs[1] <= mine[1] if len(mine) == 2 else mine[0] in ("#", theirs[0])

        return one != other and all(map(contains, one, other))

    def generality(self, condition):
        """Widths count in whole 2⁻²⁰, which decides ties."""
        widths = [part[1] - part[0] if len(part) == 2 else part == ("#",) for part in condition]
        return sum(math.floor(width * 2**20) for width in widths) / 2**20 / len(widths)

    def text(self, condition):
        parts = enumerate(zip(condition, self.wildcards, strict=True))
        return self.spaces.condition((column, part[0], part[-1]) for column, (part, any_) in parts if part != any_)

    def cover(self, row):
        def part(value, wildcard):
            if self.chance.uniform() < 1 - self.share * (1 - self.p.p_wildcard) or value is None:
                return wildcard
            if len(wildcard) == 1:
                return (value,)
            below, above = (self.p.cover_spread * self.chance.uniform() for _ in range(2))
            return max(value - below, 0), min(value + above, 1)

        return tuple(map(part, row, self.wildcards))

    def cross(self, one, other):
        alleles = [(column, side) for column, part in enumerate(one) for side in range(len(part))]
        if self.p.crossover == "uniform":
            coins = sum(self.chance.word() << start for start in range(0, 2 * len(one), 64))
            swapped = [(column, side) for column, side in alleles if coins >> 2 * column + side & 1]
        else:
            swapped = [alleles[place] for place in between_cuts(self.p.crossover, len(alleles), self.chance)]
        first, second = ([list(part) for part in condition] for condition in (one, other))
        for column, side in swapped:
            first[column][side], second[column][side] = second[column][side], first[column][side]
        return [tuple(tuple(sorted(part)) for part in condition) for condition in (first, second)]

    def mutate(self, condition, row):
        parts, column = list(condition), -1
        while (column := self.chance.next_success(self.share * self.p.mu, column + 1, len(row))) < len(row):
            if row[column] is None:
                continue
            if len(parts[column]) == 1:
                parts[column] = (row[column],) if parts[column] == ("#",) else ("#",)
                continue
            bounds, side = list(parts[column]), self.chance.below(2)
            bounds[side] = min(max(bounds[side] + self.p.mutation_step * (2 * self.chance.uniform() - 1), 0), 1)
            parts[column] = tuple(sorted(bounds))
        return tuple(parts)
