"""The stages of a study: all searches in step, the scoring, more seeds for precision, and the ablation paths.

Every decision follows from the design and from whole earlier stages. So a study that was killed, or has grown, goes
through its stages again, and only what the folder lacks is computed.
"""

import math
from dataclasses import replace
from typing import Any

from lcs_analysis.claims.evidence import Evidence
from lcs_analysis.claims.judging import judge, sides_of
from lcs_analysis.claims.record import AblationPath, Scored, StudyRecord, recording_stages
from lcs_analysis.claims.verdicts import NOT_TESTED
from lcs_analysis.frames.results import Results
from lcs_analysis.numerics.intervals import LEVEL
from lcs_core.store.reader import Store, StoredStage
from lcs_core.store.schema import Planned, joined
from lcs_core.store.stages import Stage

from ..outcome import SweepError
from ..planning.plan import Plan
from ..searching.in_step import Planning, in_step
from ..searching.outcomes import Outcomes
from ..searching.problem import Candidate, Problem
from ..searching.search_loop import SearchLoop
from ..terminal.display import note
from . import seeds
from .design import StudyDesign, search_id
from .explaining import PathFinder


class StudyLoop:
    """`asked` is what the stages record of the command, for `lcs resume`."""

    def __init__(self, design: StudyDesign, store: Store, asked: dict[str, Any], quiet: bool) -> None:
        self._design, self._store, self._asked, self._quiet = design, store, asked, quiet
        self._id = design.identity
        self._seeds = [planned.seeds for planned in design.planned]
        self._winners: dict[str, Candidate | SweepError] = {}
        self._searches = len(design.distinct_searches)
        self._paths = list(design.record.paths)
        self._path_configs: list[Planned] = []
        # The folder's last record is its study, so one that is asked for again after another is recorded anew.
        records = [stored.stage for stored in recording_stages(store)]
        while records and records[-1].study == self._id and asked.items() <= records[-1].details.items():
            records.pop()
        self._after = len(records)

    def plans(self, outcomes: Outcomes) -> Planning[None]:
        self._outcomes = outcomes
        if self._design.searches:
            yield from self._tune()
        has_more = bool(self._paths) or any(claim.precision for claim in self._design.record.claims)
        if has_more:
            yield self._scoring()
            while self._add_seeds():
                yield self._scoring()
            self._say("Finding the ablation paths", bool(self._paths))
            self._paths = yield from in_step(list(map(self._find_path, self._paths)))
        yield self._scoring(is_complete=True)

    def _tune(self) -> Planning[None]:
        """The arms that are not tuned run beside the first stage."""
        searches, stored = self._design.distinct_searches, self._store.searches(of_studies=True)
        pieces = [self._search(name, *searches[name], stored.get(name, [])) for name in searches]
        work, spent = in_step(pieces), 0
        total = sum(problem.options.runs for _, problem in searches.values())
        kept = ". Those that the folder holds are not computed again" if stored else ""
        for number, plans in enumerate(work):
            spent += sum(plan.runs for plan in plans)
            self._say(f"Tuning, stage {number + 1}: {spent:,} of up to {total:,} runs{'' if number else kept}")
            yield plans if number else [*self._scoring(), *plans]
        self._say("Scoring the winners on fresh seeds")

    def _search(self, name: str, arm: str, problem: Problem, stored: list[StoredStage]) -> Planning[None]:
        owner = Stage(search=name, study=self._id, arm=arm, details=self._asked)
        try:
            winner = yield from SearchLoop(problem, owner, stored, quiet=True).plans(self._outcomes)
            self._winners[name] = problem.candidate(winner.setting)  # without the limit that stopped slow runs
        except SweepError as error:
            self._winners[name] = error

    def _scored(self, cell: int) -> tuple[list[tuple[Scored, Planned]], str]:
        """The cell's configurations so far, and why one of its searches has none."""
        planned, own = self._design.planned[cell], self._seeds[cell]
        if cell not in self._design.searches:
            return [(Scored(planned.config.config_id, own.json), planned.config._replace(seeds=own))], ""
        found, trouble = [], ""
        for repeat, problem in enumerate(self._design.searches[cell]):
            winner = self._winners.get(search_id(problem)) if len(self._winners) == self._searches else None
            if isinstance(winner, SweepError):
                trouble = str(winner)
            elif winner:
                config = winner.configs[problem.defaults.configs.index(planned.config)]
                config = config._replace(seeds=self._design.unseen_seeds[cell][repeat] or seeds.of_repeat(own, repeat))
                edges = [
                    key for key, side in problem.space.edges(winner.setting).items() if problem.can_widen(key, side)
                ]
                found.append((Scored(config.config_id, config.seeds.json, winner.setting, edges), config))
        return found, trouble

    def _scoring(self, is_complete: bool = False) -> list[Plan]:
        """The stage that records the study as far as it has come."""
        design, cells, configs = self._design, [], list(self._path_configs)
        for index, cell in enumerate(design.record.cells):
            scored, trouble = self._scored(index)
            cells.append(replace(cell, scored=[each for each, _ in scored], trouble=trouble))
            configs += [config for _, config in scored]
        if not configs:
            if len(self._winners) == self._searches:
                raise SweepError(f"No arm has a setting to score. {cells[0].trouble}")
            return []
        record = replace(
            design.record, cells=cells, paths=self._paths, is_complete=is_complete, warnings=design.warnings
        )
        stage = Stage("scoring", study=self._id, details=self._asked | {"record": record.stored, "after": self._after})
        plans = [planned.plan for planned in design.planned]
        whole = Plan(
            list(joined(configs).values()),
            {name: content for plan in plans for name, content in plan.assets.items()},
            frozenset().union(*(plan.libraries for plan in plans)),
            sources={path: content for plan in plans for path, content in plan.sources.items()},
        )
        return [replace(whole, stage=stage)]

    def _add_seeds(self) -> bool:
        """Whether any were added. Only the widths of the intervals decide that, and never the verdicts."""
        design, ratios = self._design, dict[str, float]()
        if not any(claim.precision for claim in design.record.claims):
            return False
        (plan,) = self._scoring()
        record = StudyRecord.from_stored(plan.stage.details["record"])
        for claim, of_tasks, shown, verdict, _ in judge(
            Evidence(Results(self._store, plan.configs), record, plan.configs)
        ):
            if claim.precision and shown and verdict != NOT_TESTED:
                ends = [each.interval(LEVEL) for each in ([shown] if claim.tasks == "mean" else of_tasks)]
                widest = max(math.inf if math.isnan(low) else high - low for low, high in ends)
                if math.isfinite(widest) or not any(record.cells[side.cell].repeats for side in sides_of(claim)):
                    ratios[claim.family] = max(ratios.get(claim.family, 0), widest / claim.precision)
        before = list(self._seeds)
        for cell, (family, most) in enumerate(design.families):
            if (ratio := ratios.get(family, 0)) > 1:
                self._seeds[cell] = seeds.grown(
                    self._seeds[cell], seeds.for_precision(self._seeds[cell].count, ratio, most)
                )
        has_grown = self._seeds != before
        self._say(f"Going on to {max(each.count for each in self._seeds):,} seeds, for precision", has_grown)
        return has_grown

    def _find_path(self, path: AblationPath) -> Planning[AblationPath]:
        design, ends = self._design, [self._scored(cell)[0] for cell in (path.start, path.end)]
        if not all(ends):
            return replace(path, trouble="An arm at its end has no winner.")
        planned = replace(design.planned[path.start], seeds=self._seeds[path.start])
        searches = (design.searches[cell][0] for cell in (path.start, path.end) if cell in design.searches)
        search = next((problem.options.seed for problem in searches), 0)
        finder = PathFinder(planned, design.record.cells[path.start], design.explain[path.start], self._id, search)
        steps = yield from finder.steps(ends[0][0][1], ends[1][0][1], self._store)
        self._path_configs += [config for _, config in steps]
        return replace(path, steps=[step for step, _ in steps])

    def _say(self, text: str, applies: bool = True) -> None:
        if applies and not self._quiet:
            note(text)
