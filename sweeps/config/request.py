"""What the user asks for: an experiment's grids under their overrides, a cluster, and a folder."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import lcs_core
from lcs_core import Budget, InputError, Parameters, Record
from lcs_core.errors import ParameterError, suggest
from lcs_core.parameters import fields_of
from lcs_core.store.files.locations import Place, locate
from lcs_core.store.shares import Share
from lcs_core.training.protocol import PROTOCOLS

from . import experiments, slurm
from .catalog import DEFAULTS, GROUPS, Catalog, ConfigDir
from .cluster import Cluster
from .experiments import Grid
from .fields import coerce_all
from .interpolation import resolved
from .intervals import Interval
from .overrides import UNSET, Settings, Sweep, parse
from .search import Search
from .seeds import DEFAULT_SEEDS
from .share import read_share
from .values import Glob

P = TypeVar("P", bound=Parameters)

SECTIONS = ("algorithm", "env", "protocol", "budget", "record", "cluster", "search")
SETTINGS: dict[str, Any] = {"budget": Budget, "record": Record, "cluster": Cluster, "search": Search}
"""The sections whose parameters are the same under every option."""

PLAIN_KEYS = {
    "seeds": f"N for 0 to N - 1, a list, or range(a,b). The default is {DEFAULT_SEEDS}",
    "samples": "N runs N points of the intervals, such as 'algorithm.gamma=interval(0.1,0.9)'",
    "sample_seed": "chooses other points for samples. The default is 0",
    "out": "the result folder, or s3://BUCKET/PREFIX. The default is a stable name under results/",
    "share": "I/N computes the I-th of N parts of the sweep",
}
"""The keys that are neither a group nor in a section, as `lcs list` explains them."""

_TOP_LEVEL = (*GROUPS, *PLAIN_KEYS)

SHARE_CLUSTER = "processes"
"""Where a share is computed unless the user says otherwise. It needs no Ray."""


@dataclass(frozen=True)
class Request:
    catalog: Catalog
    grids: list[Grid]
    as_written: list[Grid]  # the same grids before the overrides
    typed: set[str]  # the keys of the overrides
    experiments: list[str]
    cluster: Cluster
    out: Place | None
    share: Share | None = None
    search: Settings = field(default_factory=dict)  # by their whole keys. A sweep passes over an experiment's


def read_request(overrides: Sequence[str], config_dir: ConfigDir = None) -> Request:
    catalog, parsed = Catalog(config_dir), parse(overrides)
    experiment = parsed.settings.pop("experiment", None)
    names = [] if experiment is None or experiment is UNSET else catalog.choices("experiment", experiment)
    as_written = experiments.load(catalog, names) or [Grid()]
    grids = [grid | Grid.from_overrides(parsed) for grid in as_written]
    for grid in grids:
        _check_keys([*grid.settings, *grid.paired])
    _check_keys(key for key, value in parsed.settings.items() if value is UNSET)

    # The cluster and the folder belong to the whole sweep.
    whole: Settings = {}
    for grid in grids:
        for key, value in (grid.settings | grid.paired).items():
            if _is_global(key) and whole.setdefault(key, value) != value:
                raise InputError(f"{key} must be the same for every grid of a sweep")
    grids = [replace(grid, settings={k: v for k, v in grid.settings.items() if not _is_global(k)}) for grid in grids]
    out, share = whole.pop("out", None), _share(whole.pop("share", None))
    if share:
        whole.setdefault("cluster", catalog.built_in("cluster", SHARE_CLUSTER))
    search = {key: whole.pop(key) for key in list(whole) if key.startswith("search.")}
    _compose_at_once(catalog, grids, whole)
    cluster = _cluster(catalog, whole)
    return Request(catalog, grids, as_written, set(parsed.settings), names, cluster, _out(out, names), share, search)


def read_search(request: Request) -> Search:
    fields, values = fields_of(Search), {}
    for key, value in request.search.items():
        if (name := key.removeprefix("search.")) not in fields:
            raise unknown_parameter(key, "the search", fields)
        values[name] = coerce_all(key, fields[name], [_single(key, value)])[0]
    return make("search", Search, values)


def read_cluster(overrides: Sequence[str], config_dir: ConfigDir, default: str) -> Cluster:
    """For the commands that take what to run from a folder, and only where to run it from the user."""
    settings = parse(overrides).settings
    for key in settings:
        if key.partition(".")[0] != "cluster":
            raise InputError(f"'{key}' cannot be set here: the folder says what to run. Only cluster settings apply")
    catalog, given = Catalog(config_dir), {key: value for key, value in settings.items() if value is not UNSET}
    return _cluster(catalog, {"cluster": catalog.built_in("cluster", default)} | given)


def read_resumption(overrides: Sequence[str], config_dir: ConfigDir) -> tuple[Cluster, Share | None, str | None]:
    """For `lcs resume`: the cluster, and the share and the id of the plan, if it is to keep to one."""
    own = {key: [text for text in overrides if text.lstrip("+").startswith(f"{key}=")] for key in ("share", "plan")}
    share = _share(parse(own["share"]).settings.get("share"))
    plan = own["plan"][-1].partition("=")[2] if own["plan"] else None  # as typed: an id may look like a number
    others = [text for text in overrides if text not in own["share"] + own["plan"]]
    return read_cluster(others, config_dir, SHARE_CLUSTER if share else DEFAULTS["cluster"]), share, plan


def make(section: str, cls: type[P], values: Mapping[str, Any]) -> P:
    try:
        return cls(**values)
    except ParameterError as error:
        raise InputError(f"{section}.{error}") from None


def unknown_parameter(key: str, owner: str, known: Iterable[str]) -> InputError:
    section, _, name = key.partition(".")
    hint = suggest(name, known).replace("did you mean '", f"did you mean '{section}.")
    owners = _owners_of(name)
    if section in owners:
        hint = f"it belongs to {' and '.join(owners[section])}. `lcs list` has the parameters of each"
    elif owners:
        hint = f"did you mean '{next(iter(owners))}.{name}'?"
    return InputError(f"Unknown parameter '{key}' for {owner}; {hint}")


def _owners_of(name: str) -> dict[str, list[str]]:
    """The built-in classes that have a parameter of this name, by their section."""
    owners: dict[str, list[str]] = {}
    for section, cls in _classes():
        if name in fields_of(cls):
            owners.setdefault(section, []).append(cls.__name__)
    return owners


def _classes() -> Iterator[tuple[str, Any]]:
    public = (getattr(lcs_core, name) for name in lcs_core.__all__)
    components = [cls for cls in public if hasattr(cls, "revision")]
    yield from (("algorithm", cls) for cls in components if hasattr(cls, "build"))
    yield from SETTINGS.items()
    yield from (("env", cls) for cls in components if not hasattr(cls, "build"))
    yield from (("protocol", cls) for cls in PROTOCOLS.values())


def _is_global(key: str) -> bool:
    return key in ("out", "share") or key.partition(".")[0] in ("cluster", "search")


def _check_keys(keys: Iterable[str]) -> None:
    for key in keys:
        section, dot, name = key.partition(".")
        if key == "experiment":
            raise InputError("An experiment file takes in others with `include`, not with `experiment`")
        if dot and section not in SECTIONS:
            hint = suggest(section, SECTIONS).replace("'?", f".{name}'?")
            raise InputError(f"Unknown key '{key}'; {hint}")
        if not dot and key not in _TOP_LEVEL:
            raise InputError(f"Unknown key '{key}'; {_suggest_top_level(key)}")


def _suggest_top_level(key: str) -> str:
    if key in SETTINGS:
        return f"set its parameters one by one, as in {key}.{next(iter(fields_of(SETTINGS[key])))}=..."
    if owners := _owners_of(key):
        return f"did you mean '{next(iter(owners))}.{key}'?"
    return suggest(key, _TOP_LEVEL)


def _compose_at_once(catalog: Catalog, grids: list[Grid], whole: Settings) -> None:
    wanted: dict[str, dict[str, None]] = {group: {} for group in DEFAULTS}
    for group, default in DEFAULTS.items():
        values = ((whole | grid.settings | grid.paired).get(group, default) for grid in grids)
        for value in {id(value): value for value in values}.values():  # many grids share one
            wanted[group] |= dict.fromkeys(catalog.choices(group, value))
    catalog.compose({group: list(options) for group, options in wanted.items()})


def _single(key: str, value: Any) -> Any:
    if isinstance(value, Sweep | Glob | Interval | list):
        raise InputError(f"{key} takes one value, and cannot be swept")
    return value


def _cluster(catalog: Catalog, settings: Settings) -> Cluster:
    option = str(_single("cluster", settings.get("cluster", DEFAULTS["cluster"])))
    own = {key.removeprefix("cluster."): value for key, value in settings.items() if key != "cluster"}
    written = slurm.overridden(catalog.node("cluster", catalog.choices("cluster", option)[0]), own)
    values = resolved({"cluster": {name: _single(f"cluster.{name}", v) for name, v in written.items()}})["cluster"]
    fields = fields_of(Cluster)
    for name, value in values.items():
        if name not in fields:
            error = unknown_parameter(f"cluster.{name}", "the cluster", fields)
            hint = f"An option of sbatch is set as cluster.options.{name}"
            raise InputError(f"{error}\n{hint}") if values.get("kind") == "slurm" else error
        values[name] = coerce_all(f"cluster.{name}", fields[name], [value])[0]
    return make("cluster", Cluster, values)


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
