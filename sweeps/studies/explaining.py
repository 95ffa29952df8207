"""The ablation path (Fawcett and Hoos 2016): from one arm to another, by the most helpful change first."""

import itertools
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from lcs_analysis.claims.record import AblationPath, Cell, Scored, Step
from lcs_analysis.frames.results import Results
from lcs_analysis.stats.summary import samples_of
from lcs_core import InputError, Parameters, parameter
from lcs_core.store.reader import Store
from lcs_core.store.schema import Planned
from lcs_core.store.stages import Goal, Stage

from ..config.grid import Grid
from ..config.values import Settings
from ..planning.plan import make_plan
from ..searching.in_step import Planning
from ..searching.unseen_seeds import unseen_seeds
from . import seeds
from .arms import ArmOnTask
from .cells import Cells, is_selection
from .study_file import mapping, read_settings


@dataclass(frozen=True, kw_only=True)
class Explain(Parameters):
    """The settings under `explain`, beside `from`, `to` and the keys that choose tasks."""

    seeds: int = parameter(10, "The seeds on which each step is chosen", low=1, high=100_000)


def read_paths(written: Any, cells: Cells) -> tuple[list[AblationPath], Explain]:
    """One for each task that both arms have."""
    keys = mapping(written)
    if not {"from", "to"} <= keys.keys():
        raise InputError("it needs `from` and `to`, which name two arms")
    selection = {key: value for key, value in keys.items() if is_selection(key)}
    options = read_settings(Explain, {key: keys[key] for key in keys.keys() - selection.keys() - {"from", "to"}})
    ends = {cells.task(cell): cell for cell in cells.select(keys["to"], selection)}
    paths = [
        AblationPath(cell, ends[cells.task(cell)])
        for cell in cells.select(keys["from"], selection)
        if cells.task(cell) in ends
    ]
    if not paths or keys["from"] == keys["to"]:
        raise InputError("it needs two arms that have a task in common")
    for path in paths:
        start, end = (cells.planned[cell].config for cell in (path.start, path.end))
        kinds = [(c.components[0].target, c.components[1].parameters, c.budget, c.protocol) for c in (start, end)]
        if kinds[0] != kinds[1]:
            raise InputError("its arms may differ only in the parameters of one algorithm")
    return paths, options


class PathFinder:
    """A tuned arm stands for the winner of its first search, whose seed is `search`."""

    def __init__(self, planned: ArmOnTask, cell: Cell, options: Explain, study: str, search: int) -> None:
        self._planned, self._cell, self._options, self._search = planned, cell, options, search
        self._stage = Stage("path", study=study, arm=cell.arm, goals=(Goal(cell.metric, cell.better),))

    def steps(self, start: Planned, end: Planned, store: Store) -> Planning[list[tuple[Step, Planned]]]:
        """Each step, on the seeds that are to confirm it. Those have chosen nothing."""
        values, wanted = (_parameters(config) for config in (start, end))
        found: list[tuple[Settings, Planned]] = [({}, start)]
        for number in itertools.count():
            left = {key: value for key, value in wanted.items() if values.get(key) != value}
            candidates = self._candidates(values, left, found[-1][1])
            if not candidates:
                break
            chosen = candidates[0]
            if len(candidates) > 1:
                chosen = yield from self._best_of(candidates, number, store)
            found.append(({key: [values.get(key), value] for key, value in chosen[0].items()}, chosen[1]))
            values |= chosen[0]
        unseen = unseen_seeds([start], self._planned.plan.assets, self._search)
        fresh = unseen or seeds.confirming_a_path(self._planned.seeds)
        return [(Step(changes, Scored(c.config_id, fresh.json)), c._replace(seeds=fresh)) for changes, c in found]

    def _candidates(self, values: Settings, left: Settings, current: Planned) -> list[tuple[Settings, Planned]]:
        """A parameter that has no effect yet changes together with the one that gives it an effect."""
        alone = {key: self._config(values | {key: value}) for key, value in left.items()}
        idle = [key for key, config in alone.items() if config and config.config_id == current.config_id]
        found = []
        for key, config in alone.items():
            if config and key not in idle:
                changes = {key: left[key]}
                for other in idle:
                    both = self._config(values | changes | {other: left[other]})
                    if both and both.config_id != config.config_id:
                        changes[other], config = left[other], both
                found.append((changes, config))
        # The algorithm may refuse each of some values without the others.
        if not found and len(idle) < len(left) and (config := self._config(values | left)):
            return [(left, config)]
        return found

    def _best_of(
        self, candidates: Sequence[tuple[Settings, Planned]], number: int, store: Store
    ) -> Planning[tuple[Settings, Planned]]:
        own = seeds.choosing_a_step(self._options.seeds, number, self._search)
        configs = [config._replace(seeds=own) for _, config in candidates]
        yield [replace(self._planned.plan, configs=configs, stage=self._stage)]
        try:
            order = samples_of(Results(store, configs).only(configs), self._cell.metric, self._cell.better == "less")[
                1
            ].places
        except InputError:  # every run failed
            return candidates[0]
        return next(each for each in candidates if each[1].config_id == order.index[0])

    def _config(self, values: Settings) -> Planned | None:
        request = self._planned.request
        with suppress(InputError):
            return make_plan(replace(request, grids=[request.grids[0] | Grid(values)])).configs[0]
        return None


def _parameters(config: Planned) -> Settings:
    return {f"algorithm.{name}": value for name, value in config.components[0].parameters.items()}
