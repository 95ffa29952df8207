"""Measure side by side: interleaved, in CPU time, with medians and spread.

A shared machine changes speed from one second to the next. So each round runs every contender once, and a ratio is
taken within a round before the median is taken over the rounds.
"""

import resource
import statistics
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

Job: TypeAlias = Callable[[int], float]
"""Takes the round's number, to use as a seed, and returns the units of work that it did, such as steps or runs."""


@dataclass(frozen=True)
class Sample:
    """One value per round."""

    values: tuple[float, ...]

    @property
    def median(self) -> float:
        return statistics.median(self.values)

    def __truediv__(self, other: "Sample") -> "Sample":
        return Sample(tuple(mine / theirs for mine, theirs in zip(self.values, other.values, strict=True)))

    def text(self, scale: float = 1.0, digits: int = 0) -> str:
        """The median, and the quartiles in brackets: "210 (204-221)"."""
        low, _, high = statistics.quantiles(self.values, method="inclusive") if self.values[1:] else self.values * 3
        return "{} ({}-{})".format(*(f"{value * scale:,.{digits}f}" for value in (self.median, low, high)))


def cpu_seconds() -> float:
    """Used so far by this process, and by the children that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def interleave(
    jobs: Mapping[str, Job], rounds: int, *, warm_up: bool = True, clock: Callable[[], float] = cpu_seconds
) -> dict[str, Sample]:
    """Seconds per unit of work, by job. The warm-up is an uncounted call of each, which compiles and fills caches."""
    if warm_up:
        for job in jobs.values():
            job(0)
    costs: dict[str, list[float]] = {name: [] for name in jobs}
    for number in range(rounds):
        for name in reversed(list(jobs)) if number % 2 else jobs:  # so that no job always follows the same one
            started = clock()
            work = jobs[name](number)
            costs[name].append((clock() - started) / work)
    return {name: Sample(tuple(values)) for name, values in costs.items()}


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, ready for docs/performance.md."""
    print(f"\n{title}\n")
    for cells in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
