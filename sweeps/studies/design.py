"""A study, checked and planned. Whatever can be known to be wrong with it is refused here, with its place."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from lcs_analysis.claims.outputs import FIGURES, TABLES, files_of
from lcs_analysis.claims.record import AblationPath, Cell, Claim, Output, Side, StudyRecord
from lcs_core import InputError
from lcs_core.errors import count, suggest
from lcs_core.store.files.locations import Place
from lcs_core.store.seeds import Seeds
from lcs_core.store.stages import Stage

from ..config.catalog import Catalog, ConfigDir
from ..config.request import Request
from ..config.values import Settings
from ..limits import MAX_RUNS
from ..planning.plan import Plan
from ..searching.problem import Problem
from ..searching.search_loop import SearchLoop
from .arms import ArmOnTask, plan_arms, repeats_of, requests_of
from .cells import Cells, NoSuchTask, is_selection
from .claims import read_claim
from .explaining import Explain, read_paths
from .study_file import StudyFile, read_files


class StudyDesign:
    """`check` sees each arm's request before any code that it names is imported.

    Attributes:
        record: What the folder is to record, as yet without any runs.
        planned: Each of its cells.
        searches: Each repeat of each tuned cell, by the cell. Cells that share a setting share their searches.
        unseen_seeds: For each of those repeats, the only seeds that may score its winner, if its tasks name any.
        explain: The options of each path, by the cell at which it starts.
        families: For each cell, its file's name, and the most seeds that `precision` may give it.
    """

    def __init__(
        self,
        name: str,
        overrides: Sequence[str],
        config_dir: ConfigDir,
        check: Callable[[Request], None] | None = None,
    ) -> None:
        catalog = Catalog(config_dir)
        main, files, words = read_files(catalog, name, overrides)
        self._name = main.path.stem
        self.planned: list[ArmOnTask] = []
        self.searches: dict[int, list[Problem]] = {}
        self.unseen_seeds: dict[int, list[Seeds | None]] = {}
        self.explain: dict[int, Explain] = {}
        self.families: list[tuple[str, int]] = []
        self._cells: list[Cell] = []
        self._claims: list[Claim] = []
        self._paths: list[AblationPath] = []
        self._outputs: list[Output] = []
        said: list[dict[str, None]] = [{} for _ in files]
        for file, warnings in zip(files, said, strict=True):
            if check:
                for request in requests_of(file, catalog, words, {}).values():
                    check(request)
            self._add(Cells(file, plan_arms(file, catalog, words, warnings), len(self.planned)))
        self.warnings = _warnings_of(said, files[0].typed)
        if self.request.share:
            raise InputError("A study cannot be shared out, as each stage waits for the last. Use cluster=slurm or Ray")
        if self.runs > MAX_RUNS:
            raise InputError(f"{main.path} has {self.runs:,} runs, over the limit of {MAX_RUNS:,}")
        notes = dict.fromkeys(filter(None, (file.heading.note for file in (main, *files))))
        runs = max(file.tuning.runs for file in files)
        question = main.heading.question or self._name
        self.record = StudyRecord(question, [*notes], self._cells, self._claims, self._paths, self._outputs, runs)

    @property
    def request(self) -> Request:
        """Any arm's, for the cluster and the folder."""
        return self.planned[0].request

    @property
    def plans_by_defaults(self) -> list[Plan]:
        """The cells' configurations, with a plan for each set of corrected defaults that their arms leave alone."""
        groups: dict[frozenset[str], list[ArmOnTask]] = {}
        for each in self.planned:
            groups.setdefault(each.plan.corrected.difference(each.request.grids[0].values), []).append(each)
        neutral = {target: values for each in self.planned for target, values in each.plan.neutral.items()}
        return [
            Plan([each.config for each in cells], {}, neutral=neutral, corrected=corrected)
            for corrected, cells in groups.items()
        ]

    @property
    def folder(self) -> Place:
        return self.request.out or Path("results", re.sub(r"[^\w.+-]", "_", self._name))

    @property
    def identity(self) -> str:
        cells = [[each.config.config_id, each.seeds.json] for each in self.planned]
        searches = [search_id(problem) for problems in self.searches.values() for problem in problems]
        parts = [self.record.stored, cells, searches, self.families, [each.seeds for each in self.explain.values()]]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]

    @property
    def distinct_searches(self) -> dict[str, tuple[str, Problem]]:
        """With the first arm that needs each, by its id."""
        found: dict[str, tuple[str, Problem]] = {}
        for cell, problems in self.searches.items():
            for problem in problems:
                found.setdefault(search_id(problem), (self.planned[cell].arm, problem))
        return found

    @property
    def runs(self) -> int:
        """Of the tuning and the scoring, without what `precision` and `explain` add."""
        scoring = sum(map(self.scoring_runs, range(len(self.planned))))
        return scoring + sum(problem.options.runs for _, problem in self.distinct_searches.values())

    def scoring_runs(self, cell: int) -> int:
        return sum((unseen or self.planned[cell].seeds).count for unseen in self.unseen_seeds.get(cell, [None]))

    @property
    def outline(self) -> str:
        arms, tasks = ({getattr(cell, name) for cell in self._cells} for name in ("arm", "task"))
        searches = f", {len(self.distinct_searches):,} searches" if len(self.distinct_searches) > 1 else ""
        return f"{count(len(arms), 'arm')}, {count(len(tasks), 'task')}{searches}, {count(self.runs, 'run')}"

    def _add(self, cells: Cells) -> None:
        file = cells.file
        for name in set(cells.arms) & {each.arm for each in self.planned}:
            raise InputError(f"{file.place('arms', name)}: an earlier study has an arm of this name")
        self.planned += cells.planned.values()
        self.families += [(file.path.stem, file.heading.max_seeds)] * len(cells.planned)
        for index, planned in cells.planned.items():
            with file.at("arms", planned.arm):
                self._cells.append(cells.recorded(index))
            if planned.problem:
                self.searches[index] = _searches_of(planned.problem, self._cells[-1], file)
                self.unseen_seeds[index] = _unseen_seeds_of(self.searches[index])
        for name, keys in file.entries("claims").items():
            with file.at("claims", name):
                if any(claim.id == name for claim in self._claims):
                    raise InputError("an earlier study has a claim of this name")
                self._claims.append(read_claim(name, keys, cells))
        if file.heading.precision and not file.entries("claims"):
            raise InputError(f"{file.place('precision')}: it is that of the claims' intervals, and there is no claim")
        if file.own.get("explain") is not None:
            with file.at("explain"), _unless_overridden(file):
                paths, options = read_paths(file.own["explain"], cells)
                self._paths += paths
                self.explain |= {path.start: options for path in paths}
        for name, keys in file.entries("outputs").items():
            with file.at("outputs", name), _unless_overridden(file):
                output = _read_output(name, keys, cells)
                if any(set(files_of(output)) & set(files_of(earlier)) for earlier in self._outputs):
                    raise InputError("an earlier output has a file of this name")
                self._outputs.append(output)


def search_id(problem: Problem) -> str:
    """With its runs, so that a study's tables do not depend on what its folder held before."""
    return f"{problem.identity}-{problem.options.runs}"


def _warnings_of(said: list[dict[str, None]], typed: Settings) -> list[str]:
    """From those of each file. A typed parameter need not belong to an algorithm of every file."""
    left_out = tuple(f"{key} is left out" for key in typed)
    texts = dict.fromkeys(text for own in said for text in own)
    return [text for text in texts if not text.startswith(left_out) or all(text in own for own in said)]


def _searches_of(problem: Problem, cell: Cell, file: StudyFile) -> list[Problem]:
    tuning = file.tuning
    if not tuning.metric and file.heading.metric:
        tuning = replace(tuning, metric=cell.metric, better=tuning.better or cell.better)
    with file.at("tuning"):
        try:
            problems = repeats_of(problem, tuning, tuning.repeats)
            SearchLoop(problems[0], Stage(study="any"), [], quiet=True)
        except InputError as error:
            raise InputError(f"for the arm {cell.arm}, {str(error).replace('search.', 'tuning.')}") from None
    return problems


def _unseen_seeds_of(repeats: list[Problem]) -> list[Seeds | None]:
    """Most tasks name none, and are asked only once."""
    has_any = repeats[0].unseen_seeds() is not None
    return [problem.unseen_seeds() if has_any else None for problem in repeats]


@contextmanager
def _unless_overridden(file: StudyFile) -> Iterator[None]:
    """What is about a task that the command leaves out is left out too."""
    try:
        yield
    except NoSuchTask as error:
        if not file.typed.keys() & error.keys:
            raise


def _read_output(name: str, keys: Settings, cells: Cells) -> Output:
    selection = {key: value for key, value in keys.items() if is_selection(key)}
    for key in keys.keys() - selection.keys() - set(known := ("table", "figure", "arms", "curves", "metric")):
        raise InputError(f"unknown key '{key}'; {suggest(key, known)}")
    if ("table" in keys) == ("figure" in keys):
        raise InputError(f"it needs either a table ({', '.join(TABLES)}) or a figure ({', '.join(FIGURES)})")
    kind, choices = ("table", TABLES) if "table" in keys else ("figure", FIGURES)
    if (shows := str(keys[kind])) not in choices:
        raise InputError(f"there is no {kind} '{shows}'; {suggest(shows, choices)}")
    if shows == "path" and cells.file.own.get("explain") is None:
        raise InputError("a path needs `explain`")
    arms, curves = (each if isinstance(each, list) else [each] for each in (keys.get("arms"), keys.get("curves", [])))
    chosen = [cell for arm in arms for cell in cells.select(arm, selection)]
    if not chosen:
        raise InputError("`arms` is empty")
    metric = None if keys.get("metric") is None else str(keys["metric"])
    for cell in chosen:
        for each in filter(None, [metric, *curves]):
            cells.metric(Side(cell, str(each)), may_be_curve=each != metric)
        if shows == "moves" and not cells.planned[cell].settings["record.population"]:
            raise InputError(f"moves are drawn from the rules, so {cells.planned[cell].arm} needs record.population")
    output = Output(name, "table" if kind == "table" else "figure", shows, chosen, list(map(str, curves)), metric)
    files_of(output)  # which checks its name
    return output
