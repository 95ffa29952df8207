"""The keys that a request may have, and what to tell a user who wrote another."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from lcs_core import Budget, InputError, Record
from lcs_core.errors import suggest
from lcs_core.parameters import Field, fields_of
from lcs_core.store.schema import built_in_classes
from lcs_core.training.protocol import PROTOCOLS

from .catalog import GROUPS
from .cluster import Cluster
from .grid import Grid
from .search import Search

DEFAULT_SEEDS = 10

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

_SECTIONS = ("algorithm", "env", "protocol", *SETTINGS)
_TOP_LEVEL = (*GROUPS, *PLAIN_KEYS)

# By the start of a key under `hydra`. The first that fits counts.
_IN_PLACE_OF_HYDRAS = {
    "sweeper.n_trials": "search.runs, which counts runs and not settings: allow about 10 for each trial",
    "sweeper.direction": "search.better=less or more, with search.metric. By default, each task's own measure",
    "sweeper.n_jobs": "cluster.workers",
    "sweeper.study_name": "out, the result folder",
    "sweeper.storage": "out, the result folder. The same command resumes",
    "sweeper.sampler.seed": "search.seed",
    "sweeper.sampler": "search.method=tpe, cmaes or random, which take no further settings. For a grid, `lcs run`",
    "sweeper.search_space": "an interval or a list under the key itself, as in algorithm.tau: interval(0,0.4)",
    "sweeper.custom_search_space": "intervals and lists. A parameter without effect is left out by itself",
    "sweeper.max_failure_rate": "nothing: a setting that fails loses, and the search goes on",
    "sweeper.params": "overrides. In a file, hydra.sweeper.params is read as it is",
    "sweeper": "`lcs search`, or `lcs run` for a grid. Both read a file's hydra.sweeper.params as it is",
    "launcher": "cluster=NAME. `lcs list cluster` has the options",
    "run": "out=FOLDER",
    "sweep": "out=FOLDER",
    "searchpath": "--config-dir",
    "mode": "nothing: every command is a multirun",
    "": "nothing",
}

_SMALL_WORDS = {"and", "for", "from", "in", "is", "of", "on", "one", "or", "per", "that", "the", "to", "which", "with"}
_RELATED_SHOWN = 2


def check_form(key: str) -> None:
    """Refuse the forms that mean something in Hydra and nothing here."""
    if "@" in key:
        raise InputError(f"'{key}': a package after @ is not supported. Write {key.partition('@')[0]}")
    if position := re.search(r"\[(\w+)\]", key):
        raise InputError(f"'{key}': name an entry with a dot, as in {key.replace(position[0], '.' + position[1])}")
    if re.match(r"[^.]*\._(target|files|args|partial)_(\.|$)", key):
        raise InputError(f"'{key}' cannot be set here. An option's own YAML file says what is built")


def check_sections(grid: Grid) -> None:
    """Refuse a key that no section has. Whether an option has a parameter is for the plan to say."""
    if hydras := [key for key in grid.places if re.match(r"hydra\b", key)]:
        lines = (f"  {key}: {_in_place_of(key)}" for key in hydras)
        raise InputError("\n".join(["Hydra's own settings do not apply here. Remove these, and use instead:", *lines]))
    for key in grid.places:
        section, dot, name = key.partition(".")
        if key == "experiment" and key not in grid.typed:
            raise InputError("`experiment` is for the command line. A file takes in others with `include`")
        if dot and section not in _SECTIONS:
            hint = suggest(section, _SECTIONS).replace("'?", f".{name}'?")
            raise InputError(f"Unknown key '{key}'; {hint}")
        if not dot and key not in _TOP_LEVEL:
            raise InputError(f"Unknown key '{key}'; {_suggest_top_level(key)}")


def _in_place_of(key: str) -> str:
    rest = key.replace("/", ".").removeprefix("hydra.")
    return next(advice for start, advice in _IN_PLACE_OF_HYDRAS.items() if rest.startswith(start))


def _suggest_top_level(key: str) -> str:
    if key in SETTINGS:
        return f"set its parameters one by one, as in {key}.{next(iter(fields_of(SETTINGS[key])))}=..."
    if owners := owners_of(key):
        return f"did you mean '{next(iter(owners))}.{key}'?"
    return suggest(key, _TOP_LEVEL)


def unknown_parameter(key: str, subject: str, known: Mapping[str, Field]) -> InputError:
    """`known` holds the parameters that `subject` does have."""
    section, _, name = key.partition(".")
    owners = owners_of(name)
    if section == "protocol" and section in owners:
        return InputError(f"{key} needs protocol={' or '.join(cls.name for cls in owners[section])}")
    if section in owners:
        theirs = fields_of(owners[section][0])
        hint = f"it belongs to {' and '.join(cls.__name__ for cls in owners[section])}."
        if related := _related(theirs[name], (field for field in known.values() if field.name not in theirs)):
            hint += " The nearest here:" + "".join(f"\n  {section}.{field.name} ({field.doc})" for field in related)
    elif owners:
        hint = f"did you mean '{next(iter(owners))}.{name}'?"
    else:
        hint = suggest(name, known).replace("did you mean '", f"did you mean '{section}.")
    return InputError(f"Unknown parameter '{key}' for {subject}; {hint}")


def owners_of(name: str) -> dict[str, list[Any]]:
    """The built-in classes that have a parameter of this name, by their section."""
    components = built_in_classes().values()
    classes = {"algorithm": [cls for cls in components if hasattr(cls, "build")]}
    classes |= {section: [cls] for section, cls in SETTINGS.items()}
    classes |= {"env": [cls for cls in components if hasattr(cls, "step")], "protocol": list(PROTOCOLS.values())}
    owners = {section: [cls for cls in each if name in fields_of(cls)] for section, each in classes.items()}
    return {section: each for section, each in owners.items() if each}


def _related(wanted: Field, candidates: Iterable[Field]) -> list[Field]:
    """Those whose names and lines of help share the most words with the wanted one's."""
    weights = Counter(_words_of(wanted))

    def shared(field: Field) -> int:
        return sum(weights[word] for word in set(_words_of(field)))

    return [field for field in sorted(candidates, key=shared, reverse=True)[:_RELATED_SHOWN] if shared(field) > 1]


def _words_of(field: Field) -> list[str]:
    words = re.findall(r"[a-z]{2,}", f"{field.name} {field.doc}".lower())
    return [word.removesuffix("s") for word in words if word not in _SMALL_WORDS]
