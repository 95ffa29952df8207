"""What the user asks for: grids under their overrides, a cluster, and a folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from lcs_core import InputError
from lcs_core.parameters import fields_of
from lcs_core.store.files.locations import Place, locate
from lcs_core.store.shares import Share

from . import experiments, slurm
from .catalog import Catalog, ConfigDir
from .cluster import Cluster, read_share
from .fields import coerce_all, make
from .grid import Grid
from .interpolation import resolved
from .intervals import Interval
from .keys import SETTINGS, check_sections, unknown_parameter
from .overrides import parse
from .search import Search
from .values import Glob, Settings, Sweep


@dataclass(frozen=True)
class Request:
    """All that was written, merged. No option has been built, and no parameter checked."""

    catalog: Catalog
    grids: list[Grid]
    experiments: list[str]
    cluster: Cluster
    out: Place | None
    share: Share | None
    search: Settings  # by their whole keys. A sweep passes over an experiment's

    @property
    def typed(self) -> set[str]:
        """The keys of the overrides."""
        return self.grids[0].typed


def read_request(overrides: Sequence[str], config_dir: ConfigDir = None) -> Request:
    return request_of(Catalog(config_dir), {}, overrides)


def request_of(catalog: Catalog, layers: Mapping[str, Mapping[str, Any]], overrides: Sequence[str]) -> Request:
    """The experiments that the overrides name, under each layer in turn, under the overrides.

    A layer is written as an experiment is. Its key in `layers` says where it stands, and starts any error about it.
    """
    typed = parse(overrides)
    names = catalog.choices("experiment", typed.settings.get("experiment"))
    grids = experiments.load(catalog, names) or [Grid()]
    for place, content in layers.items():
        grids = experiments.crossed(grids, experiments.read_layer(catalog, content, place), Grid.under, place)
    grids = [grid.under(typed) for grid in grids]

    whole: Settings = {}
    for grid in grids:
        with grid.naming_places():
            check_sections(grid)
            for key, value in grid.values.items():
                if _is_global(key) and whole.setdefault(key, value) != value:
                    raise InputError(f"{key} must be the same for every grid of a sweep")
    with grids[0].naming_places():
        cluster = _cluster(catalog, _under("cluster", whole))
        out, share = _out(whole.get("out"), names), _share(whole.get("share"))
    grids = [replace(grid, settings={k: v for k, v in grid.settings.items() if k not in whole}) for grid in grids]
    return Request(catalog, grids, names, cluster, out, share, _under("search", whole))


def read_search(request: Request) -> Search:
    search: Search = _checked("search", {key.removeprefix("search."): value for key, value in request.search.items()})
    return search


def read_cluster(overrides: Sequence[str], config_dir: ConfigDir, default: str | None = None) -> Cluster:
    """For the commands that take what to run from a folder, and only where to run it from the user."""
    catalog, typed = Catalog(config_dir), parse(overrides)
    for key in typed.places.keys() - _under("cluster", typed.places).keys():
        raise InputError(f"'{key}' cannot be set here: the folder says what to run. Only cluster settings apply")
    return _cluster(catalog, {"cluster": default and catalog.built_in("cluster", default)} | typed.settings)


def read_resumption(overrides: Sequence[str], config_dir: ConfigDir) -> tuple[Cluster, Share | None, str | None]:
    """For `lcs resume`: the cluster, and the share and the id of the plan, if it is to keep to one."""
    own = {key: [text for text in overrides if text.lstrip("+").startswith(f"{key}=")] for key in ("share", "plan")}
    share = _share(parse(own["share"]).settings.get("share"))
    plan = own["plan"][-1].partition("=")[2] if own["plan"] else None  # as typed: an id may look like a number
    others = [text for text in overrides if text not in own["share"] + own["plan"]]
    return read_cluster(others, config_dir), share, plan


def _is_global(key: str) -> bool:
    """Whether it belongs to the whole sweep, and not to a grid."""
    return key.partition(".")[0] in ("experiment", "out", "share", "cluster", "search")


def _under(section: str, settings: Mapping[str, Any]) -> Settings:
    return {key: value for key, value in settings.items() if key.partition(".")[0] == section}


def _single(key: str, value: Any) -> Any:
    if isinstance(value, Sweep | Glob | Interval | list):
        raise InputError(f"{key} takes one value, and cannot be swept")
    return value


def _checked(section: str, values: Settings) -> Any:
    fields, checked = fields_of(SETTINGS[section]), {}
    for name, value in values.items():
        key = f"{section}.{name}"
        if name not in fields:
            error = unknown_parameter(key, f"the {section}", fields)
            hint = f"An option of sbatch is set as cluster.options.{name}"
            raise InputError(f"{error}\n{hint}") if values.get("kind") == "slurm" else error
        checked[name] = coerce_all(key, fields[name], [_single(key, value)])[0]
    return make(section, SETTINGS[section], checked)


def _cluster(catalog: Catalog, settings: Settings) -> Cluster:
    (option,) = catalog.choices("cluster", _single("cluster", settings.get("cluster")))
    own = {key.removeprefix("cluster."): value for key, value in settings.items() if key != "cluster"}
    written = slurm.overridden(catalog.node("cluster", option), own)
    values = {name: _single(f"cluster.{name}", value) for name, value in written.items()}
    cluster: Cluster = _checked("cluster", resolved({"cluster": values})["cluster"])
    return cluster


def _share(value: Any) -> Share | None:
    return None if value is None else read_share(resolved({"share": _single("share", value)})["share"])


def _out(value: Any, names: list[str]) -> Place | None:
    if value is None:
        return None
    if not isinstance(_single("out", value), str):
        raise InputError(f"out must be text, and YAML has read it as {value!r}. Put it in quotes")
    text = str(resolved({"out": value, "experiment": "+".join(names)})["out"])
    if not text.strip():
        raise InputError("out is empty: name a folder, or leave it out for one under results/")
    return locate(text)
