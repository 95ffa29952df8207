"""Learning curves and last-tenth means, from running totals, without keeping every episode."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..result import Curve
from ..settings import Budget
from ..spaces import FULL_REWARD
from .loop import Log

_ENDLESS = Budget()


class Means(NamedTuple):
    """Per episode."""

    steps: float
    reward: float
    truncated: float


def _before_last_tenth(episodes: int) -> int:
    return episodes - math.ceil(episodes / 10)


class History:
    """Takes in what a log holds. A total is a triple: steps, reward and truncated episodes so far.

    Args:
        bin_size: Episodes per curve point.
        budget: Where the run will end for good, if that is known. It saves memory.
        of_all: The final means are of all episodes, and not of the last tenth.
    """

    def __init__(self, bin_size: int, budget: Budget | None, of_all: bool = False) -> None:
        self._of_all = of_all
        self._budget = budget or _ENDLESS
        self._bin = bin_size
        self._episodes = 0
        self._latest: Floats = np.zeros(3)
        self._at_bin_ends: list[Floats] = [np.zeros((1, 3))]
        # The stretches of totals in which the last tenth may yet begin, each with the number of its first episode.
        self._candidates: deque[tuple[int, Floats]] = deque([(0, np.zeros((1, 3)))])

    def add(self, log: Log) -> None:
        count = int(log.clock["logged"])
        if count == 0:
            return
        totals, log.clock["logged"] = log.totals[:count], 0
        first, self._episodes = self._episodes + 1, self._episodes + count
        self._latest = totals[-1].copy()
        if -first % self._bin < count:
            self._at_bin_ends.append(totals[-first % self._bin :: self._bin].copy())

        if self._of_all:
            return
        budget = self._budget
        sure_to_end = budget.episodes if budget.episodes and budget.steps is None else self._episodes
        if budget.episodes is None or first <= _before_last_tenth(budget.episodes):
            too_early = min(max(_before_last_tenth(sure_to_end) - first, 0), count - 1)
            self._candidates.append((first + too_early, totals[too_early:].copy()))
        while len(self._candidates) > 1 and self._candidates[1][0] <= _before_last_tenth(sure_to_end):
            self._candidates.popleft()

    def lengths(self, episodes: int) -> tuple[int, int]:
        """Of the two `totals` after so many episodes."""
        return 1 + episodes // self._bin, 1 if self._of_all else 1 + episodes - _before_last_tenth(episodes)

    def totals(self) -> tuple[Floats, Floats]:
        """Those at the start and at the end of each bin, and the latest ones. The history must have no budget."""
        latest = [self._latest] if self._of_all else [totals for _, totals in self._candidates]
        return np.vstack(self._at_bin_ends), np.vstack(latest)[-self.lengths(self._episodes)[1] :]

    def restore(self, episodes: int, at_bin_ends: Floats, latest: Floats) -> None:
        self._episodes, self._at_bin_ends, self._latest = episodes, [at_bin_ends], latest[-1]
        self._candidates = deque([(episodes + 1 - len(latest), latest)])

    def final_means(self) -> Means:
        """Over the last tenth of the episodes, rounded up, or over all of them; NaN if none ended."""
        if self._episodes == 0:
            return Means(math.nan, math.nan, math.nan)
        if self._of_all:
            return Means(*(self._latest / self._episodes).tolist())
        before = _before_last_tenth(self._episodes)
        first, totals = self._candidates[0]
        return Means(*((self._latest - totals[before - first]) / (self._episodes - before)).tolist())

    def curves(self) -> tuple[Curve, Curve]:
        """Steps and reward per episode, by bin."""
        rest = self._episodes % self._bin
        totals = np.concatenate([*self._at_bin_ends, self._latest[None]] if rest else self._at_bin_ends)

        def curve(running: Floats) -> Curve:
            means = (running[1:] - running[:-1]) / self._bin
            if rest:
                means[-1] = (running[-1] - running[-2]) / rest
            return Curve("episode", self._bin, self._episodes, means)

        return curve(totals[:, 0]), curve(totals[:, 1])

    def performance(
        self, measure: str, scored: bool, answers_midway: bool = False
    ) -> tuple[dict[str, float], dict[str, Curve]]:
        """The metrics and curves that suit an environment's measure. Those of unscored episodes are `explore_*`.

        Accuracy is a share of episodes or, where they have answers midway, of steps.
        """
        final, (steps, returns) = self.final_means(), self.curves()
        metrics, curves = {"steps": final.steps}, {"steps": steps}
        if measure == "accuracy":
            final_answers, answers = (final.steps, steps.values) if answers_midway else (1, 1)
            metrics["accuracy"] = final.reward / final_answers / FULL_REWARD
            curves = {"accuracy": returns._replace(values=returns.values / answers / FULL_REWARD)}
        elif measure != "steps":
            metrics["return"], curves = final.reward, {"return": returns, "steps": steps}
        of_metric, of_curve = ("final_", "") if scored else ("explore_", "explore_")
        return (
            {of_metric + name: value for name, value in metrics.items()},
            {of_curve + name: curve for name, curve in curves.items()},
        )
