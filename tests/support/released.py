"""Readings of the product that a release promises to keep: ids, result bits, signatures, flags and keys."""

import contextlib
import dataclasses
import hashlib
import importlib
import inspect
import io
import json
import re

from lcs_core.store.rows import digest
from lcs_sweeps.cli import main
from lcs_sweeps.worker.one_run import compute
from support.sweeps import ROOT, planned

RELEASE = ROOT / "tests/fixtures/release-0.1.0"
BRIEF = ("budget.episodes=150", "budget.steps=1500", "record.population=true")

CONTINUING = {
    "zcs": {"tax_order": "early"},
    "yacs": {"pruning": "containment"},
    "acs2": {"corrected_child": "changed"},
}
"""By algorithm, the values of released runs where the default has since been corrected."""


UNSHOWN = {
    *("Budget.for_algorithm", "Budget.or_default", "Record.check_size"),
    *("Spaces.pack", "Spaces.unpack", "Spaces.widths"),
    *("AtLeast.evaluate", "AtLeast.function", "AtLeast.start"),
    *("Multiplexer.evaluate", "Multiplexer.function", "Multiplexer.start"),
    *("GridWorld.evaluate", "GridWorld.layout", "GridWorld.observations", "GridWorld.start"),
    *("ZCSAgent.memory_states", "ZCSAgent.policy", "ZCSAgent.reserve"),
}
"""Members that the release had and no page of its manual showed. They are free to change."""


def continuing(*algorithms):
    """The overrides under which these algorithms, and their presets and variants, continue released runs."""
    return [f"algorithm.{name}={value}" for each in algorithms for name, value in CONTINUING.get(each, {}).items()]


def as_released(command, config_dir=None):
    """The command's words, and the overrides that continue the runs of each algorithm that it plans."""
    plan = planned(*command.split(), config_dir=config_dir)
    parameters = [config.components[0].parameters for config in plan.configs]
    corrected = [
        name for name, values in CONTINUING.items() if any(values.keys() <= each.keys() for each in parameters)
    ]
    in_the_task_itself = ["env.compiled=false"] if "env=gymnasium" in command else []
    return [*command.split(), *continuing(*corrected), *in_the_task_itself]


def recorded(name):
    return json.loads((RELEASE / f"{name}.json").read_text(encoding="utf-8"))


def promised_names():
    """By module, the released names that the manual showed, with their parameters."""
    return {
        module: {name: parameters for name, parameters in names.items() if name not in UNSHOWN}
        for module, names in recorded("names").items()
    }


def ids_of(*overrides, config_dir=None):
    """Each configuration's id, with its seeds."""
    return {config.config_id: str(config.seeds) for config in planned(*overrides, config_dir=config_dir).configs}


def bits_of(*overrides, config_dir=None):
    """One hash of the id, and of all that is stored under seed 1, of every configuration."""
    plan, found = planned(*overrides, config_dir=config_dir), {}
    for config in plan.configs:
        outcome = compute(config, 1, plan.assets)
        assert outcome.result, outcome.error
        found[config.config_id] = digest(outcome.result)
    return hashlib.sha256(json.dumps(found, sort_keys=True).encode()).hexdigest()[:16]


def parameters_of(function):
    """Name, kind and default of each parameter. A default of None is the text "None", and no default is None."""
    found = inspect.signature(function).parameters.values()
    return [[p.name, p.kind.name, None if p.default is p.empty else repr(p.default)] for p in found]


def surface_of(module_name):
    """Each public name, and each public member of a class, with its parameters if it can be called."""
    module, surface = importlib.import_module(module_name), {}
    for name in module.__all__:
        value = getattr(module, name)
        is_error = inspect.isclass(value) and issubclass(value, Exception)
        surface[name] = parameters_of(value) if callable(value) and not is_error else None
        if inspect.isclass(value) and not is_error:
            fields = [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
            for member in {*dir(value), *fields} - set(dir(tuple)):
                if not member.startswith("_"):
                    part = getattr(value, member, None)
                    surface[f"{name}.{member}"] = (
                        parameters_of(part) if inspect.isroutine(part) and callable(part) else None
                    )
    return dict(sorted(surface.items()))


def printed_by(*arguments):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.suppress(SystemExit):
        main(arguments)
    return out.getvalue()


def arguments_of(command):
    """The flags and the names of the positional arguments, as --help lists them."""
    lines = re.findall(r"^  (\S.*?)(?:  |$)", printed_by(command, "--help"), re.M)
    words = [part.split()[0] for line in lines for part in line.split(", ")]
    return {"flags": sorted(w for w in words if w[0] == "-"), "positional": [w for w in words if w[0] != "-"]}


def keys_of(name):
    """The keys that `lcs list NAME` shows."""
    return sorted(
        set(re.findall(r"^\s*((?:algorithm|env|budget|record|cluster)\.\w+)", printed_by("list", name), re.M))
    )
