"""A study's arms, planned: one configuration or one search for each arm and task."""

import copy
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from lcs_analysis.frames.configs import settings_of
from lcs_core import InputError
from lcs_core.store.schema import Planned
from lcs_core.store.seeds import Seeds

from ..config import experiments
from ..config.catalog import Catalog
from ..config.grid import Grid
from ..config.intervals import Interval
from ..config.keys import DEFAULT_SEEDS
from ..config.request import Request, request_of
from ..config.search import Search
from ..config.values import UNSET, FileList, Settings, Sweep, count_of, values_of
from ..limits import MAX_STUDY_TASKS, MAX_TUNING_REPEATS
from ..planning.axes import Product
from ..planning.options import Options
from ..planning.plan import Plan, make_plan
from ..planning.seeds import read_seeds
from ..searching.problem import Problem
from .seeds import check_seeds
from .study_file import COMMAND_LINE, StudyFile, mapping

_NAMING_THE_ENV = ("env", "env.path")


@dataclass(frozen=True)
class ArmOnTask:
    """What becomes a cell of the study.

    Attributes:
        arm: The arm's name.
        request: One without axes.
        plan: It has the maps and plug-ins that the arm needs.
        config: The configuration, or the defaults of its search.
        settings: That configuration's, by their keys.
        axes: The keys, beside the environment's name, by which the study's tasks differ.
        seeds: Those on which it is scored.
        problem: What is searched, if the arm is tuned. Its tasks share one, unless each is tuned apart.
    """

    arm: str
    request: Request
    plan: Plan
    config: Planned
    settings: Settings
    axes: tuple[str, ...]
    seeds: Seeds
    problem: Problem | None = None

    @property
    def identity(self) -> tuple[str, str, str | None]:
        """Two that share it have the same runs."""
        return self.config.config_id, self.seeds.json, self.problem.identity if self.problem else None

    def has(self, key: str, wanted: Any) -> bool:
        names = ("env", "env_option", "env.path") if key == "env" else (key, f"{key}_option")
        return any(self.settings[name] == wanted for name in names if name in self.settings)


def requests_of(file: StudyFile, catalog: Catalog, words: Sequence[str], under: Settings) -> dict[str, Request]:
    """Each arm's, with all its tasks, and with nothing tuned. No code is imported yet."""
    arms = file.entries("arms")
    if not arms:
        raise InputError(f"{file.path} has no `arms`. For an experiment without them, use `lcs run`")
    removed = [key for key, value in file.typed.items() if value is UNSET]
    shared = under | {key: value for key, value in file.shared.items() if key not in removed}
    typed = {key: value for key, value in file.typed.items() if key not in removed}
    requests = {}
    for name, arm in arms.items():
        keys = {key: value for key, value in arm.items() if key != "tune"}
        layers = {file.place(): shared, COMMAND_LINE: typed, file.place("arms", name): keys}
        if file.is_built_in:
            layers |= {place: _with_built_ins(layers[place], catalog) for place in layers if place != COMMAND_LINE}
        with file.at("arms", name):
            if keys.keys() & {"out", "cluster"}:
                raise InputError("`out` and `cluster` belong to the whole study")
            requests[name] = request_of(catalog, layers, words)
    return requests


def _with_built_ins(keys: Settings, catalog: Catalog) -> Settings:
    """A built-in study means the built-in options, whatever the user has under their names."""

    def ours(group: str, value: Any) -> Any:
        return [ours(group, each) for each in value] if isinstance(value, list) else catalog.built_in(group, value)

    return keys | {group: ours(group, keys[group]) for group in ("algorithm", "env", "protocol") if group in keys}


def plan_arms(file: StudyFile, catalog: Catalog, words: Sequence[str], warnings: dict[str, None]) -> list[ArmOnTask]:
    """Arms with different default protocols all run under `alternate`, as the algorithms of one grid do."""
    planned = _plan_arms(file, requests_of(file, catalog, words, {}), found := dict[str, None]())
    unnamed = [each for each in planned if "protocol" not in each.request.grids[0].values]
    if len({each.settings["protocol"] for each in unnamed}) > 1:
        found = {"The arms' algorithms have different default protocols, so all run under protocol=alternate": None}
        planned = _plan_arms(file, requests_of(file, catalog, words, {"protocol": "alternate"}), found)
    warnings |= found
    return planned


def _plan_arms(file: StudyFile, requests: dict[str, Request], warnings: dict[str, None]) -> list[ArmOnTask]:
    axes = tuple(dict.fromkeys(key for request in requests.values() for key in _axes_of(request.grids)))
    planned: list[ArmOnTask] = []
    said = []
    for name, request in requests.items():
        with file.at("arms", name):
            tasks = [replace(request, grids=[grid]) for grid in _tasks_of(request)]
            space = _space_of(file, name, request)
            if space:
                own = list(_tuned(file, name, request, tasks, space, axes))
                said.append([text for each in own if each.problem for text in each.problem.warnings])
            else:
                said.append(list(make_plan(request).warnings))
                own = [_on_task(name, task, make_plan(task), axes) for task in tasks]
        planned += {each.config.config_id: each for each in own}.values()
    # A parameter at the top of the file need not belong to every arm's algorithm.
    warnings |= {
        text: None for own in said for text in own if "is left out" not in text or all(text in o for o in said)
    }
    first: dict[object, str] = {}
    for each in planned:
        if (twin := first.setdefault(each.identity, each.arm)) != each.arm:
            warnings[f"The arms {twin} and {each.arm} are one configuration on {each.settings['env']}"] = None
    return _with_fewest_axes(planned)


def _with_fewest_axes(planned: list[ArmOnTask]) -> list[ArmOnTask]:
    """An axis names a task only where it tells apart tasks of one environment that the axes before it do not."""

    def labels(cells: list[ArmOnTask], axes: list[str]) -> int:
        return len({(each.arm, *(each.settings.get(key) for key in axes)) for each in cells})

    by_env: dict[str, list[ArmOnTask]] = {}
    for each in planned:
        by_env.setdefault(each.settings["env"], []).append(each)
    kept: dict[str, list[str]] = {env: [] for env in by_env}
    for env, cells in by_env.items():
        for key in dict.fromkeys(key for each in cells for key in each.axes):
            if labels(cells, [*kept[env], key]) > labels(cells, kept[env]):
                kept[env].append(key)
    return [
        replace(each, axes=tuple(key for key in each.axes if key in kept[each.settings["env"]])) for each in planned
    ]


def _axes_of(grids: list[Grid]) -> Iterator[str]:
    for grid in grids:
        for key, value in grid.values.items():
            varies = count_of(value) > 1 or value != grids[0].values.get(key)
            if varies and key not in (*_NAMING_THE_ENV, "seeds"):
                yield key


def _tasks_of(request: Request) -> list[Grid]:
    """A grid without axes for each combination of them."""
    tasks, options = list[Grid](), Options(request.catalog)
    for row in (row for grid in request.grids for row in grid.unpaired()):
        axes = {key: _values_of(key, row, options) for key in row.settings if key != "seeds"}
        if len(tasks) + math.prod(count_of(Sweep(values)) for values in axes.values()) > MAX_STUDY_TASKS:
            raise InputError(f"it has more tasks than the limit of {MAX_STUDY_TASKS:,}")
        # As for a later layer, a parameter that only the axis's other options have is left out.
        chosen = {group: row.places[group] for group in ("algorithm", "env") if len(axes.get(group, ())) > 1}
        row = row.under(Grid(places=chosen))
        for values in itertools.product(*axes.values()):
            tasks.append(replace(row, settings=row.settings | dict(zip(axes, values, strict=True))))
    return tasks


def _values_of(key: str, row: Grid, options: Options) -> Sequence[Any]:
    value = row.settings[key]
    if isinstance(value, Interval):
        raise InputError(f"{key} is an interval. Put it under the arm's `tune`")
    if key in ("algorithm", "env", "protocol"):
        return options.catalog.choices(key, value)
    if key == "env.path" or isinstance(value, FileList):  # the option that has the parameter says what it means
        section, _, name = key.partition(".")
        with row.naming_places():
            given = [axes.given for axes in Product.of(row, options).sections[section]]
        return next((values_of(each[name]) for each in given if name in each), [value])
    return values_of(value)


def _on_task(arm: str, request: Request, plan: Plan, axes: tuple[str, ...], config: Planned | None = None) -> ArmOnTask:
    if not config and len(plan.configs) > 1:
        raise InputError("it has several configurations on one task. Write each axis with its whole key, as env.slip")
    config = config or plan.configs[0]
    settings = settings_of([config]).iloc[0].dropna().to_dict()
    seeds = check_seeds(read_seeds(request.grids[0].settings.get("seeds", DEFAULT_SEEDS)))
    return ArmOnTask(arm, request, plan, config, settings, tuple(key for key in axes if key in settings), seeds)


def _space_of(file: StudyFile, name: str, request: Request) -> Grid | None:
    """What the arm fixes is not tuned. Nor is what the whole study fixes, unless the arm spells out its interval."""
    written, place = file.entries("arms")[name].get("tune"), file.place("arms", name, "tune")
    if written is None:
        return None
    catalog, places = request.catalog, request.grids[0].places
    space: Settings = {}
    with file.at("arms", name, "tune"):
        for part in written if isinstance(written, list) else [written]:
            if isinstance(part, dict):
                grids = experiments.read_layer(catalog, mapping(part), place)
                fixed = {key for key, where in places.items() if where == file.place("arms", name)}
                for key in (key for grid in grids for key in grid.values if not key.startswith("algorithm.")):
                    raise InputError(f"'{key}' cannot be tuned. Name a parameter of the algorithm, as algorithm.NAME")
            elif isinstance(part, str):
                option = catalog.built_in("experiment", part) if file.is_built_in else part
                grids, fixed = experiments.load(catalog, catalog.choices("experiment", option)), set(places)
            else:
                raise InputError("it takes the name of an experiment, a mapping of intervals, or a list of those")
            for key, value in (item for grid in grids for item in grid.settings.items()):
                if isinstance(part, dict) and not isinstance(value, Interval | Sweep):
                    raise InputError(f"{key} needs an interval or a list. A single value belongs beside `tune`")
                if key.startswith("algorithm.") and isinstance(value, Interval | Sweep) and key not in fixed:
                    space[key] = value
        if not space:
            raise InputError("it has no interval or list of a parameter that is left to tune")
    return Grid(space, places=dict.fromkeys(space, place))


def _tuned(
    file: StudyFile, name: str, request: Request, tasks: list[Request], space: Grid, axes: tuple[str, ...]
) -> Iterator[ArmOnTask]:
    tuning = file.tuning
    for group in [[task] for task in tasks] if tuning.per_task else [tasks]:
        problem = Problem(replace(request, grids=[task.grids[0] | space for task in group]))
        if len(problem.defaults.configs) != len(group):
            raise InputError("two of its tasks are the same")
        for task, config in zip(group, problem.defaults.configs, strict=True):
            yield replace(_on_task(name, task, problem.plan, axes, config), problem=problem)


def repeats_of(problem: Problem, options: Search, repeats: int) -> list[Problem]:
    """The same problem under these options, with a search seed of its own for each repeat."""
    found = [copy.copy(problem) for _ in range(repeats)]
    runs = options.runs * len(problem.defaults.configs)
    for number, each in enumerate(found):
        each.options = replace(options, runs=runs, seed=options.seed * MAX_TUNING_REPEATS + number)
    return found
