"""The loop of a search: the defaults' pilot, rounds of proposals, a race of the finalists, and the final scoring.

Every decision follows from the search's seed and from whole earlier stages. A stage that the folder has is taken as it
is stored, so a search that was killed, or is given more runs, goes through its stages again without computing them.

The loop runs nothing itself. It yields the plan of each stage and goes on once that has been run, so that the stages
of many searches can share a cluster.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lcs_analysis.frames.metrics import check_metric
from lcs_analysis.frames.reading import number
from lcs_core import InputError
from lcs_core.errors import count
from lcs_core.limits import FIRST_TUNING_SEED
from lcs_core.store.reader import StoredStage
from lcs_core.store.seeds import Seeds
from lcs_core.store.stages import Role, Stage

from ..outcome import SweepError
from ..planning.plan import Plan
from ..terminal.display import note
from ..terminal.search import value_text
from . import schedule
from .in_step import Planning
from .judging import Judge, order_of
from .outcomes import Outcomes
from .problem import Candidate, Problem
from .run_budget import RunBudget
from .samplers import SAMPLERS, Sampler
from .space import Point, Setting, described
from .stages import SearchStage, search_stages

_DRAWS_PER_SETTING = 50
_SETTINGS_BEFORE_GIVING_UP = 32
_LEAST_TIMEOUT_SECONDS = 30.0
_TIMEOUT_PER_SLOWDOWN = 20


class SearchLoop:
    """One search.

    Args:
        problem: What is searched.
        owner: What each of its stages is to record of whose it is, and of how it was asked for. A study scores its
            searches' winners itself, so such a search ends with its race.
        stored: The stages that the folder has of it.
        quiet: Say nothing of its progress.

    Raises:
        InputError: The request cannot be searched in so few runs, or not by that metric.
    """

    def __init__(self, problem: Problem, owner: Stage, stored: list[StoredStage], quiet: bool) -> None:
        self._problem, self._quiet, self._stored = problem, quiet, stored
        self.judge = Judge(problem)
        self._owner = replace(owner, goals=self.judge.goals)
        self._stages = search_stages(stored, problem.space)
        self._run_budget = RunBudget(problem, self._stages, scores=not owner.study)
        self._last_stored = self._stages[-1] if self._stages else None
        self._budget: dict[str, int] = {}
        self._episodes: int | None = None
        self._run_timeout: float | None = None
        self._candidates: dict[str, Candidate] = {}  # by identity
        self._planned: dict[str, Candidate | None] = {}  # by setting
        self._error: str | None = None
        self._failing: set[str] = set()  # the identities of the candidates of which a run has failed

    def plans(self, outcomes: Outcomes) -> Planning[Candidate]:
        """Yield each plan that needs running, and return the winner. Raises SweepError if no setting may win."""
        self._outcomes = outcomes
        yield from self._pilot()
        everything = self._run_budget.everything
        winner = yield from self._race((yield from self._explore()) if everything is None else everything)
        if not self._owner.study:
            yield from self._score(winner)
        return winner

    def _score(self, winner: Candidate) -> Planning[None]:
        """The winner and the defaults as a sweep would plan them, on seeds that chose nothing."""
        self._budget, self._episodes, self._planned = {}, None, {}
        space = self._problem.space
        about: dict[str, Any] = {"space": space.as_text, "edges": space.edges(winner.setting)}
        about |= {"cautions": list(self._cautions(winner)), "files": self._problem.factory.data_files}
        settings: list[Setting | None] = [winner.setting, self._problem.defaults.setting]
        stage = self._find("scoring", 0) or self._new("scoring", 0, settings, self._run_budget.scoring_seeds)
        latest = self._stored[-1].stage if self._stored else None
        if stage in self._stages and latest and (latest.role, latest.details["ending"]) != ("scoring", stage.ending):
            # The search has gone further since. The last scoring that a folder records names its winner.
            yield [self._plan_of(stage, about | {"asked_again_after": len(self._stored)})]
        yield from self._take(stage, about)

    def _cautions(self, winner: Candidate) -> Iterator[str]:
        space = self._problem.space
        for key, side in space.edges(winner.setting).items():
            can_widen = self._problem.can_widen(key, side)
            advice = "so a wider range may hold a better one" if can_widen else "which is as far as the parameter goes"
            value = value_text(winner.setting[key])
            yield f"{key}={value} lies at the {side} edge of {space.dimensions[key]}, {advice}"
        yield from (text for text in winner.warnings if text not in self._problem.warnings)

    def _pilot(self) -> Planning[None]:
        """Run the defaults, and derive from them what a run may cost."""
        defaults, slowdown = self._problem.defaults, self._problem.options.slowdown
        _, runs, _ = yield from self._take(
            self._find("pilot", 0) or self._new("pilot", 0, [defaults.setting], schedule.PILOT_SEEDS)
        )
        runs = runs[runs["status"] == "ok"]
        for metric in set(self.judge.metrics) if len(runs) else ():
            check_metric(runs, metric)
        if slowdown and len(runs):
            configs = self.judge.configs
            # Only where an episode is to end soon does a bad setting take more steps than a good one.
            if (configs["measure"] == "steps").all() and configs["budget.steps"].isna().all():
                episodes = int(configs["budget.episodes"].max())
                steps = slowdown * runs.groupby("config_id")["total_steps"].mean().max()
                self._budget = {"budget.episodes": episodes, "budget.steps": max(math.ceil(steps), episodes)}
            has_plug_in = not all(part.is_built_in for config in defaults.configs for part in config.components)
            if has_plug_in:
                seconds = max(_TIMEOUT_PER_SLOWDOWN * slowdown * runs["cpu_s"].max(), _LEAST_TIMEOUT_SECONDS)
                self._run_timeout = min(float(math.ceil(seconds)), 1e7)
        self._budget = next((stage.budget for stage in self._stages if stage.role in ("round", "race")), self._budget)
        self._episodes = int(runs["episodes"].min()) if self._budget and len(runs) else None
        self._planned = {}

    def _explore(self) -> Planning[list[Setting]]:
        """Run rounds while there is room for them. Return the settings that deserve to race, the likeliest first."""
        problem = self._problem
        sampler = SAMPLERS[problem.options.method](problem.space, problem.round_size)
        judged: list[pd.DataFrame] = []
        told: list[str | None] = []
        for index in itertools.count():
            if not (stage := self._find("round", index)):
                if not self._run_budget.has_room_for_round(index):
                    break
                stage = self._propose(sampler, index)
            candidates, _, new = yield from self._take(stage)
            judged.append(new)
            table = order_of(so_far := pd.concat(judged, ignore_index=True))
            told += [each and each.identity for each in candidates]
            sampler.tell(stage.points, table["place"].reindex(told).fillna(len(table) + 1).tolist())
            self._show_leader(f"Round {index + 1}", stage, table, so_far)
            if len(told) >= _SETTINGS_BEFORE_GIVING_UP and not np.isfinite(so_far["loss"]).any():
                raise self._no_winner(f"none of the first {len(told)} settings gave a value of the metric")
        leaders = [self._candidates[identity].setting for identity in table.index[: schedule.MAX_FINALISTS]]
        likeliest = [*map(problem.space.at, sampler.guesses()), *leaders]
        # Where settings fail on some seeds, the leaders may all have been spared those. So every other place goes to
        # the best of a round in which others failed.
        hard = sorted((each for each in judged if each["failed"].any()), key=lambda each: -each["failed"].mean())
        hardy = [self._candidates[order_of(each).index[0]].setting for each in hard if not each["failed"].all()]
        return [each for pair in itertools.zip_longest(likeliest, hardy) for each in pair if each is not None]

    def _propose(self, sampler: Sampler, index: int) -> SearchStage:
        """A point that the algorithm refuses is drawn again, and costs no run."""
        problem, size = self._problem, self._problem.round_size
        seed = np.random.SeedSequence([problem.options.seed, index]).generate_state(1)[0]
        accepted: list[tuple[Point, Setting | None]] = []
        refused: list[tuple[Point, Setting | None]] = []
        for point in itertools.islice(sampler.proposals(int(seed)), size * _DRAWS_PER_SETTING):
            if self._candidate(setting := problem.space.at(point)):
                accepted.append((point, setting))
            else:
                refused.append((point, None))
            if len(accepted) == size:
                break
        if not accepted:
            raise self._no_winner(f"the algorithm refuses all of {len(refused):,} proposed settings")
        points, settings = zip(*(accepted + refused)[:size], strict=True)
        return self._new("round", index, settings, schedule.seeds_in_round(index), points)

    def _race(self, settings: list[Setting]) -> Planning[Candidate]:
        """By successive halving on new seeds alone, since the rounds' leaders are in part the lucky ones."""
        runs = self._run_budget.race_runs()
        runnable = {each.identity: each.setting for each in map(self._candidate, settings) if each}
        size = len(runnable) if self._run_budget.everything else min(len(runnable), schedule.finalists_for(runs))
        if first := self._find("race", 0):
            size = len(first.settings)
        field = list(runnable.values())
        judged: list[pd.DataFrame] = []
        for index, heat in enumerate(schedule.race_heats(runs, size)):
            stage = self._find("race", index) or self._new("race", index, field[: heat.settings], heat.seeds)
            judged.append((yield from self._take(stage))[2])
            table = order_of(so_far := pd.concat(judged, ignore_index=True))
            # One that has dropped out returns only in place of one that has since failed.
            table = table.assign(fails=table.index.isin(self._failing), heats=-table["runs"])
            table = table.sort_values(["fails", "heats"], kind="stable")
            field = [self._candidates[identity].setting for identity in table.index]
            self._show_leader(f"Race {index + 1}", stage, table, so_far)
        best = table.iloc[0]
        if best["fails"]:
            raise self._no_winner("every finalist has runs that failed")
        if 2 * (best["undefined"] + best["stopped"]) > best["runs"]:
            problem = "were too slow (see search.slowdown)" if best["stopped"] else "gave no value of the metric"
            raise self._no_winner(f"most runs of even the best finalist {problem}")
        return self._candidates[table.index[0]]

    def _candidate(self, setting: Setting) -> Candidate | None:
        """None if the algorithm refuses these values together."""
        if (key := repr(setting)) not in self._planned:
            try:
                self._planned[key] = self._problem.candidate(setting, self._budget)
            except InputError as error:
                self._planned[key], self._error = None, self._error or str(error)
        return self._planned[key]

    def _find(self, role: Role, index: int) -> SearchStage | None:
        wanted = (role, index, self._ending_of(role))
        return next((stage for stage in self._stages if (stage.role, stage.number, stage.ending) == wanted), None)

    def _ending_of(self, role: Role) -> str:
        return self._run_budget.ending if role in ("race", "scoring") else ""

    def _new(
        self, role: Role, index: int, settings: Sequence[Setting | None], seeds: int | Seeds, points: Sequence[Any] = ()
    ) -> SearchStage:
        """A count of `seeds` stands for as many that no stage has had."""
        if isinstance(seeds, int):
            first = FIRST_TUNING_SEED * (self._problem.options.seed + 1)
            first = max([first, *(stage.seeds.stretches[-1][1] for stage in self._stages)])
            seeds = Seeds(((first, first + seeds),))
        runs = len(self._distinct(settings)) * seeds.count
        return SearchStage(role, index, list(settings), seeds, runs, self._ending_of(role), self._budget, list(points))

    def _distinct(self, settings: Sequence[Setting | None]) -> list[Candidate]:
        candidates = (self._candidate(setting) for setting in settings if setting is not None)
        return list({each.identity: each for each in candidates if each}.values())

    def _plan_of(self, stage: SearchStage, about: dict[str, Any]) -> Plan:
        configs = [
            config._replace(seeds=stage.seeds) for each in self._distinct(stage.settings) for config in each.configs
        ]
        recorded = replace(self._owner, role=stage.role, details={**self._owner.details, **stage.details, **about})
        return replace(self._problem.plan, configs=configs, stage=recorded, run_timeout=self._run_timeout)

    def _take(
        self, stage: SearchStage, about: dict[str, Any] | None = None
    ) -> Planning[tuple[list[Candidate | None], pd.DataFrame, pd.DataFrame]]:
        """Finish a stage. Return a candidate for each of its settings, its runs, and what those count for."""
        plan, distinct = self._plan_of(stage, about or {}), self._distinct(stage.settings)
        if not any(stage is stored for stored in self._stages):
            self._stages.append(stage)
            yield [plan]
        else:
            runs = self._outcomes.of(plan.configs)
            # Later stages were chosen in view of an earlier one's failures, so only the last one's are tried again.
            retries = stage is self._last_stored and (runs["status"] != "ok").any()
            if retries or len(runs) < plan.runs:
                yield [replace(plan, stored=True)]
        runs = self._outcomes.of(plan.configs)
        for metric in set(self.judge.metrics):
            runs = self._outcomes.with_metric(runs, metric, self.judge.configs)
        for error in runs["error"].dropna()[:1]:
            self._error = error.splitlines()[0]
        self._candidates |= {each.identity: each for each in distinct}
        judged = self.judge.judge(runs, distinct, self._episodes)
        self._failing |= set(judged.loc[judged["failed"], "candidate"])
        return [None if each is None else self._candidate(each) for each in stage.settings], runs, judged

    def _show_leader(self, label: str, stage: SearchStage, table: pd.DataFrame, judged: pd.DataFrame) -> None:
        if self._quiet:
            return
        own, judge = judged[judged["candidate"] == table.index[0]], self.judge
        means = [
            number(loss if judge.less_is_better[task] else -loss) if math.isfinite(loss) else "none"
            for task, loss in own.groupby("task")["loss"].mean().items()
        ]
        progress = f"{self._run_budget.spent_through(stage):,}/{self._problem.options.runs:,} runs"
        seeds, setting = count(len(own) // len(means), "seed"), described(self._candidates[table.index[0]].setting)
        note(f"{label}, {progress}. Best so far: {' and '.join(means)} on {seeds}, with {setting}")

    def _no_winner(self, reason: str) -> SweepError:
        return SweepError(
            f"The search has no winner: {reason}." + (f" One error: {self._error}" if self._error else "")
        )
