"""What `search.runs` leaves for the stages that are still to come."""

import bisect

from lcs_core import InputError
from lcs_core.store.seeds import Seeds

from ..limits import MAX_SEARCH_RUNS
from . import schedule
from .problem import Problem
from .stages import SearchStage


class RunBudget:
    """Every stage of the search counts, those that ended it under a smaller budget too.

    Attributes:
        stages: Those taken so far. The search loop adds to them.
        everything: The settings of a space that is so small that they all race, or None.
        scoring_seeds: Those of the final scoring, if the search has one.
        ending: What tells this budget's race and scoring from another's.

    Raises:
        InputError: The budget is too small for a round, the race and the scoring.
    """

    def __init__(self, problem: Problem, stages: list[SearchStage], scores: bool) -> None:
        self._problem, self.stages, self._scores = problem, stages, scores
        self._tasks = len(problem.defaults.configs)
        self._runs = problem.options.runs // self._tasks
        self.everything = problem.space.everything(schedule.MAX_ENUMERATED)
        self._named_seeds = (problem.unseen_seeds() or problem.seeds) if scores else None
        self.scoring_seeds = self._scoring_seeds(self._runs)
        self.ending = f"{problem.options.runs} runs, seeds {self.scoring_seeds.json}"
        is_over = any(stage.ending == self.ending for stage in stages)
        if not is_over and self._runs < self._needed(self._runs):
            raise self._too_small()

    def has_room_for_round(self, number: int) -> bool:
        is_ending = any(stage.ending == self.ending for stage in self.stages)
        cost = self._problem.round_size * schedule.seeds_in_round(number)
        return not is_ending and self._spent() + cost + self._reserved(self._runs) <= self._runs

    def race_runs(self) -> int:
        """For each task: all that is left, but for the scoring."""
        start = next((index for index, stage in enumerate(self.stages) if stage.ending == self.ending), None)
        return self._runs - sum(stage.runs for stage in self.stages[:start]) - 2 * self.scoring_seeds.count

    def spent_through(self, stage: SearchStage) -> int:
        """The runs of all tasks, up to the end of this stage."""
        return self._tasks * sum(each.runs for each in self.stages[: self.stages.index(stage) + 1])

    def _spent(self) -> int:
        return sum(stage.runs for stage in self.stages if stage.ending != self.ending)

    def _reserved(self, runs: int) -> int:
        """For the race and the scoring."""
        race = schedule.least_race_runs(len(self.everything)) if self.everything else schedule.race_runs(runs)
        return race + 2 * self._scoring_seeds(runs).count

    def _scoring_seeds(self, runs: int) -> Seeds:
        if not self._scores:
            return Seeds()
        return self._named_seeds or Seeds(((0, schedule.scoring_seeds(runs)),))

    def _needed(self, runs: int) -> int:
        roles = {stage.role for stage in self.stages}
        first_round = 0 if self.everything or "round" in roles else self._problem.round_size
        return self._spent() + schedule.PILOT_SEEDS * ("pilot" not in roles) + first_round + self._reserved(runs)

    def _too_small(self) -> InputError:
        least = self._tasks * bisect.bisect(range(MAX_SEARCH_RUNS), False, key=lambda runs: runs >= self._needed(runs))
        if self.stages and self._scores:
            cause = f"this search has used {self._spent() * self._tasks:,}, and needs a new race and scoring"
        else:
            first = "" if self.everything else f"one round of {self._problem.round_size} settings, "
            last = ", and scoring the winner and the defaults" if self._scores else ""
            cause = f"it must pay for {first}a race of the finalists{last}"
        return InputError(f"search.runs={self._problem.options.runs} is too small: {cause}. Give it {least} or more")
