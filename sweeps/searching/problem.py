"""What a request asks a search to do: a space of one algorithm's settings, tasks, and the defaults to beat."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lcs_core import InputError
from lcs_core.limits import FIRST_TUNING_SEED
from lcs_core.parameters import Field
from lcs_core.store.files.locations import Place
from lcs_core.store.schema import Planned
from lcs_core.store.seeds import Seeds

from ..components.factories import Factory, Variant
from ..config.fields import REQUIRED, coerce_all
from ..config.grid import TYPED, Grid
from ..config.intervals import Interval
from ..config.request import Request, read_search
from ..config.values import Settings, Sweep, count_of, values_of
from ..limits import MAX_SEARCH_CHOICES, MAX_SEARCH_TASKS, MAX_SEARCH_WIDTH
from ..planning.axes import Product
from ..planning.configurations import Configurations
from ..planning.expansion import Expander, idle_in
from ..planning.options import Options, check_keys
from ..planning.plan import make_plan
from ..planning.sampling import intervals_of
from ..planning.seeds import read_seeds
from . import schedule
from .space import Choice, Dimension, Setting, Space
from .unseen_seeds import unseen_seeds

_PROBES = 300


class Candidate(NamedTuple):
    """A setting that can run. Two that differ only in parameters without effect have one `identity`."""

    setting: Setting  # without the parameters that have no effect
    variant: Variant
    configs: list[Planned]  # one for each task, with no seeds yet
    warnings: list[str]

    @property
    def identity(self) -> str:
        return self.variant.identity


class Problem:
    """Whatever can be known to be wrong with the request before a run starts is refused here, with an InputError.

    Attributes:
        options: The settings under `search`.
        space: What is searched, without the parameters that have no effect anywhere in it.
        defaults: The algorithm with the searched parameters unset.
        plan: That of the defaults. It has the maps and plug-ins that every plan of the search needs.
        seeds: Those that the user named for the final scoring, if any.
    """

    def __init__(self, request: Request) -> None:
        with request.grids[0].naming_places():
            self._read(request)

    def _read(self, request: Request) -> None:
        self._request, self._chosen, self._expander = request, Options(request.catalog), Expander({})
        self.options = read_search(request)
        check_keys(request.grids, self._chosen)
        self.warnings = list(self._chosen.warnings)
        grid, self._tasks = self._split_off_tasks()
        (factory,) = self._chosen.of("algorithm", grid)
        assert isinstance(factory, Factory)
        self.factory = factory
        dimensions = self._dimensions(Product.of(replace(grid, settings=grid.settings | self._tasks[0]), self._chosen))
        fixed = {k: v for k, v in grid.settings.items() if k not in dimensions and self._chosen.applies(k, grid)}
        self._fixed = replace(grid, settings=fixed, places={k: p for k, p in grid.places.items() if p != TYPED})
        self._products = [Product.of(task, self._chosen) for task in self._grids({})]
        self.seeds = read_seeds(grid.settings["seeds"]) if "seeds" in grid.settings else None
        if self.seeds and self.seeds.stretches[-1][1] > FIRST_TUNING_SEED:
            raise InputError(f"seeds must be below {FIRST_TUNING_SEED:,}: those from there on choose the winner")
        self.space = Space(dimensions)
        runnable = self._drop_idle_dimensions()
        try:
            self.defaults = self.candidate({})
        except InputError:  # a searched parameter has no default, or its default does not go with the fixed ones
            self.defaults = runnable
        grids = list(self._grids(self.defaults.setting))
        self.plan = make_plan(replace(request, grids=grids, search={}))
        # Whether a parameter has an effect depends on the whole space, and has been judged above.
        self.warnings += [text for text in self.plan.warnings if not re.match(r"algorithm\.\S+ has no effect", text)]
        if self.seeds and self.unseen_seeds():
            self.warnings.append("A winner is scored on the seeds whose data its search has not seen, not on `seeds`")

    def unseen_seeds(self) -> Seeds | None:
        """The only ones that may score the winner, if its tasks name any."""
        return unseen_seeds(self.defaults.configs, self.plan.assets, self.options.seed)

    def candidate(self, setting: Setting, budget: Settings | None = None) -> Candidate:
        """`budget` holds further settings. Raises InputError if the algorithm refuses these values together."""
        warnings: dict[str, None] = {}
        configs: dict[str, Planned] = {}
        variants: dict[str, Variant] = {}
        configurations = Configurations(warnings)
        for product in self._products:
            for block in self._expander.blocks_at(product, setting | (budget or {})):
                variants |= {variant.identity: variant for variant in block.algorithms}
                for config in configurations.of(block, Seeds()):
                    configs.setdefault(config.config_id, config)
        if len(variants) > 1:
            raise InputError("A search looks for one setting of the algorithm, so none can follow the environment")
        (variant,) = variants.values()
        idle = idle_in(variant)
        active = {key: value for key, value in setting.items() if _name(key) not in idle}
        kept = setting if self._needs_any(setting.keys() - active.keys()) else active
        return Candidate(kept, variant, list(configs.values()), list(warnings))

    def can_widen(self, key: str, side: str) -> bool:
        """Whether the parameter goes on beyond the "low" or the "high" end of what is searched."""
        dimension, field = self.space.dimensions[key], self.factory.fields.get(key.removeprefix("algorithm."))
        ends = (dimension.low, dimension.high) if isinstance(dimension, Interval) else dimension.values
        return not field or bool(ends[0] != field.low if side == "low" else ends[-1] != field.high)

    def _needs_any(self, idle: set[str]) -> bool:
        """Whether a parameter without effect is still needed: it has no default, or another's value refers to it."""
        written = repr([self._fixed.settings, self.factory.values])
        return any(key in written or _name(key) not in self.factory.defaults for key in idle)

    @property
    def round_size(self) -> int:
        return self.options.round_size or schedule.round_size_for(self.space.width)

    @property
    def identity(self) -> str:
        """A hash of all that decides the rounds. It leaves out `search.runs`, so that a search can be given more."""
        options = [self.options.metric, self.options.better, self.options.method, self.options.seed]
        tied = {key: value for key, value in self._fixed.settings.items() if "${" in str(value)}
        fixed = sorted(config.config_id for config in self.defaults.configs)
        parts = [fixed, self.space.as_text, tied, options, self.options.slowdown, self.round_size]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]

    @property
    def folder(self) -> Place:
        """`out`; the experiment's name, if it is searched as it is written; or a name that the identity ends."""
        request = self._request
        if request.out:
            return request.out
        changed = {key for key in request.typed - {"search.runs", "seeds"} if key.partition(".")[0] != "cluster"}
        name = "+".join(request.experiments) or f"search-{self.factory.option}"
        suffix = f"-{self.identity[:8]}" if changed or not request.experiments else ""
        return Path("results", re.sub(r"[^\w.+/-]", "_", name) + suffix)

    def _grids(self, settings: Settings) -> Iterator[Grid]:
        for task in self._tasks:
            yield replace(self._fixed, settings=self._fixed.settings | task | settings)

    def _split_off_tasks(self) -> tuple[Grid, list[Settings]]:
        """What the request's grids share, and what each says of the environment."""
        request = self._request
        for key in {"samples", "sample_seed"} & request.typed:
            raise InputError(f"{key} belongs to `lcs run`. A search is as large as search.runs says")
        if sum(grid.rows for grid in request.grids) > MAX_SEARCH_TASKS:
            raise InputError(f"A search takes at most {MAX_SEARCH_TASKS} environments")
        rows = [row for grid in request.grids for row in grid.unpaired()]
        tasks = [{key: value for key, value in row.settings.items() if _section(key) == "env"} for row in rows]
        shared = [
            {
                key: value
                for key, value in row.settings.items()
                if _section(key) not in ("env", "samples", "sample_seed")
            }
            for row in rows
        ]
        if any(settings != shared[0] for settings in shared):
            raise InputError("A search has one space, so an experiment's grids and pairs may differ only in env")
        for key, value in (item for row in rows for item in row.settings.items()):
            is_searchable = key.startswith("algorithm.")
            if isinstance(value, Interval) and not is_searchable:
                raise InputError(f"{key} cannot be an interval in a search, which varies only algorithm.* parameters")
            if count_of(value) > 1 and not is_searchable and _section(key) not in ("env", "seeds"):
                raise InputError(f"{key} takes one value in a search. Search once for each, and compare the winners")
        if len(self._chosen.of("algorithm", rows[0])) > 1:
            raise InputError("algorithm takes one value in a search. Search once for each, and compare the winners")
        if sum(Product.of(replace(rows[0], settings=task), self._chosen).size for task in tasks) > MAX_SEARCH_TASKS:
            raise InputError(f"A search takes at most {MAX_SEARCH_TASKS} environments")
        return replace(rows[0], settings=shared[0], added=frozenset().union(*(row.added for row in rows))), tasks

    def _dimensions(self, product: Product) -> dict[str, Dimension]:
        dimensions: dict[str, Dimension] = dict(intervals_of(product))
        for name, value in product.sections["algorithm"][0].given.items():
            key, field = f"algorithm.{name}", self.factory.fields.get(name) or Field(name, REQUIRED)
            if count_of(value) > MAX_SEARCH_CHOICES:
                raise InputError(f"{key} lists over {MAX_SEARCH_CHOICES:,} values. Write int(interval(LOW,HIGH))")
            if isinstance(value, Sweep) and len(values := coerce_all(key, field, values_of(value))) > 1:
                dimensions[key] = Choice.among(values)
        if not dimensions:
            raise InputError(
                f"There is nothing to search. Give a parameter of algorithm={self.factory.option} an interval or a "
                "list, such as 'algorithm.NAME=interval(0.1,0.9)', or name an experiment that `lcs list` shows"
            )
        if (width := Space(dimensions).width) > MAX_SEARCH_WIDTH:
            raise InputError(f"The space has {width:,} parameters and choices, over the limit of {MAX_SEARCH_WIDTH}")
        return dimensions

    def _drop_idle_dimensions(self) -> Candidate:
        """Probe the space until each parameter that was set has had an effect. Return its first setting that runs."""
        fixed = [key for key in self._fixed.settings if key.startswith("algorithm.") and key in self._request.typed]
        idle, first, refusal = dict.fromkeys([*self.space.dimensions, *fixed], ""), None, None
        shares = np.random.default_rng(0).uniform(-0.2, 1.2, (_PROBES, self.space.width)).clip(0, 1)  # the ends too
        for point in [[0.5] * self.space.width, *shares.tolist()]:
            try:
                candidate = self.candidate(self.space.at(point))
            except InputError as error:
                refusal = refusal or error
                continue
            first, needs = first or candidate, idle_in(candidate.variant)
            if not (idle := {key: needs[_name(key)] for key in idle if _name(key) in needs}):
                break
        if first is None:
            raise refusal or InputError("No setting of the space can run")
        unused = {key for key in idle if key not in first.setting}
        self.warnings += [
            f"{key} has no effect anywhere in this search: it needs {idle[key]}" for key in sorted(unused)
        ]
        self.space = Space({key: each for key, each in self.space.dimensions.items() if key not in unused})
        if not self.space.dimensions:
            raise InputError(f"There is nothing to search. {self.warnings[-1]}")
        return first


def _section(key: str) -> str:
    return key.partition(".")[0]


def _name(key: str) -> Any:
    """The parameter that a key sets, or sets an entry of."""
    return key.split(".")[1]
