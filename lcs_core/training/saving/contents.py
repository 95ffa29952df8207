"""A training to a file and back. docs/training.md describes the format.

A run in the compiled loop is saved as its arrays. The state of Python code is no plain data, so such a run is saved
as the point that it has reached, and loading computes it again.
"""

import dataclasses
import hashlib
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np

from ...adapters.compiled_agent import CompiledAgent, require, require_within
from ...envs.base import CompiledEnvironment
from ...errors import InputError
from ...limits import MAX_STEPS
from ...parameters import Parameters, fields_of, held_back, neutral_defaults, with_neutral_values
from ...result import Rule, plain_rule
from ...settings import Budget, Record
from ..pairing import ASKS_PLUG_INS
from ..probes import Probe
from ..protocol import protocol_from, protocol_values
from .archive import read_archive, write_archive
from .states import Arrays, arrays_of, fitting, restore


def save(training: Any, path: Path) -> None:
    pairing, agent = training._pairing, training._driven
    if training._moves and not pairing.is_compiled:
        raise InputError("A training with Python code in its loop cannot be saved once it has moved")
    header = {
        "algorithm": _describe(training.algorithm),
        "environment": _describe(training.environment),
        "seed": training._seed,
        "budget": _parameters(training._budget),
        "record": _parameters(training._record),
        "protocol": protocol_values(training.protocol),
        "moves": training._moves,
        ASKS_PLUG_INS: training._asks_plug_ins,
    }
    arrays = _clocks(training)
    if not pairing.is_compiled:
        write_archive(path, header | {"recompute": _fingerprint(training)}, arrays)
        return
    arrays |= arrays_of(agent.state, "agent", agent._unsaved) | arrays_of(agent._plug_in, "plug_in")
    arrays |= arrays_of(pairing.world, "world", pairing.environment._unsaved)
    if pairing.judge is not None:
        arrays |= arrays_of(pairing.judge.notes, "judge")
    header["earlier_rules"] = [[*rule, dict(rule.details)] for rule in training._measurements.populations.rules]
    for name, history in (("explore", training._explored), ("exploit", training._exploited)):
        arrays[f"{name}.bins"], arrays[f"{name}.recent"] = history.totals()
    header["probes"] = {}
    for name, probe in training._measurements.probes.items():
        closing = {key: float(value) for key, value in probe.closing.items()}
        header["probes"][name] = [probe.taken, list(probe.values), probe.closed_at, closing]
        arrays[f"probe.{name}"] = np.array([*probe.values.values()], np.float64).reshape(len(probe.values), probe.taken)
    write_archive(path, header, arrays)


def load(cls: Any, path: Path, algorithm: Any, environment: Any) -> Any:
    try:
        header, arrays = read_archive(path)
        try:
            algorithm = _component(header["algorithm"], algorithm, "algorithm")
            environment = _component(header["environment"], environment, "environment")
            settings = {"budget": Budget(**header["budget"]), "record": Record(**header["record"])}
            protocol = protocol_from(header["protocol"])
            with neutral_defaults(held_back() if header.get(ASKS_PLUG_INS) else {*held_back(), ASKS_PLUG_INS}):
                training = cls(algorithm, environment, header["seed"], protocol=protocol, **settings)
            if "recompute" not in header:
                _restore(training, header, arrays)
                return training
            clocks = _checked_clocks(training, arrays)
        except InputError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError, MemoryError) as error:
            raise InputError(f"it is damaged ({type(error).__name__}: {error})") from None
        training._play(clocks["explore.steps"], None, clocks["exploit.episodes"])
        if _fingerprint(training) != header["recompute"]:
            raise InputError("computing it again gives another run. Its code has changed, or does not repeat itself")
        return training
    except InputError as error:
        raise InputError(f"Cannot load {path}: {error}") from None


def _parameters(component: object) -> dict[str, Any]:
    """Those that JSON holds as they are."""
    names = fields_of(type(component)) if isinstance(component, Parameters) else {}
    values = {name: getattr(component, name) for name in names}
    return {name: value for name, value in values.items() if isinstance(value, bool | int | float | str | None)}


def _built_in(name: str) -> Any:
    """The class that a file may name. A Gymnasium task is none, since its id can name any module."""
    engine = sys.modules["lcs_core"]
    cls = getattr(engine, name) if name in engine.__all__ else None
    is_plain = isinstance(cls, type) and (hasattr(cls, "build") or issubclass(cls, CompiledEnvironment))
    return cls if is_plain and hasattr(cls, "revision") else None


def _describe(component: Any) -> dict[str, Any]:
    cls = type(component)
    revision = cls.revision if _built_in(cls.__name__) is cls else None
    names = fields_of(cls) if revision is not None else ()
    lists = {name: value for name in names if isinstance(value := getattr(component, name), tuple)}
    return {"class": cls.__name__, "revision": revision, "parameters": _parameters(component) | lists}


def _in_full(saved: dict[str, Any], given: Any) -> dict[str, Any]:
    """A plug-in, such as a subclass of ZCS, may have gained parameters since it was saved."""
    fields = fields_of(type(given)) if isinstance(given, Parameters) else {}
    return saved | {"parameters": with_neutral_values(fields, saved["parameters"])}


def _as_when_saved(saved: dict[str, Any], given: Any) -> Any:
    """A default that has been corrected since the file was saved takes the value that the run had."""
    fields = fields_of(type(given)) if isinstance(given, Parameters) else {}
    neutral = {
        name: field.when_absent
        for name, field in fields.items()
        if field.is_corrected and name not in saved["parameters"] and getattr(given, name) == field.default
    }
    return dataclasses.replace(given, **neutral) if neutral else given


def _component(saved: dict[str, Any], given: Any, role: str) -> Any:
    name = str(saved["class"])
    if saved["revision"] is not None:
        if (cls := _built_in(name)) is None:
            raise InputError(f"its {role}, {name}, is not in this version")
        if cls.revision != saved["revision"]:
            raise InputError(f"it is of revision {saved['revision']} of {name}, and this version has {cls.revision}")
        built = cls(**with_neutral_values(fields_of(cls), saved["parameters"]))
        if given is None or given == built:
            return built
    elif given is None:
        raise InputError(f"its {role}, {name}, is not built in, and loading imports nothing. Pass it as {role}=...")
    else:
        given = _as_when_saved(saved, given)
        if json.dumps(_describe(given), sort_keys=True) == json.dumps(_in_full(saved, given), sort_keys=True):
            return given
    values = ", ".join(f"{key}={value!r:.40}" for key, value in saved["parameters"].items())
    raise InputError(f"the {role} that was passed is not the one that was saved, {name}({values})")


def _clocks(training: Any) -> dict[str, Any]:
    return arrays_of(training._explore.clock, "explore") | arrays_of(training._exploit.clock, "exploit")


def _checked_clocks(training: Any, arrays: Arrays) -> dict[str, Any]:
    clocks = {name: fitting(arrays, name, (), new.dtype).item() for name, new in _clocks(training).items()}
    for kind in ("explore", "exploit"):
        steps, episodes = clocks[f"{kind}.steps"], clocks[f"{kind}.episodes"]
        require(0 <= clocks[f"{kind}.truncated"] <= episodes <= steps <= MAX_STEPS, "counts")
        require(0 <= clocks[f"{kind}.episode_steps"] <= steps - episodes and clocks[f"{kind}.logged"] == 0, "counts")
    due = clocks["explore.episodes"] if training._alternates else 0
    require(due - 1 <= clocks["exploit.episodes"] <= due + training._final_episodes, "counts")
    return clocks


def _fingerprint(training: Any) -> str:
    rules = [tuple(map(str, rule)) for rule in (training._abilities.rules or tuple)()]
    clocks = [array.item() for array in _clocks(training).values()]
    return hashlib.sha256(repr((clocks, rules)).encode()).hexdigest()[:16]


def _restore(training: Any, header: dict[str, Any], arrays: Arrays) -> None:
    require(training._pairing.is_compiled, "arrays, as it has Python code in its loop")
    require(type(header["moves"]) is int and header["moves"] >= 0, "count of moves")
    training._moves = header["moves"]
    clocks = _checked_clocks(training, arrays)
    episodes = clocks["explore.episodes"]
    training._begin(episodes if clocks["explore.episode_steps"] else episodes - 1)
    _restore_agent(training._driven, arrays)

    pairing = training._pairing
    restore(pairing.world, "world", arrays, pairing.environment._unsaved, finite=False)
    pairing.environment._check_loaded(pairing.world)
    if pairing.judge is not None:
        restore(pairing.judge.notes, "judge", arrays)
    _restore_populations(training, header.get("earlier_rules", []), clocks)

    kinds = {"explore": (training._explore, training._explored), "exploit": (training._exploit, training._exploited)}
    for name, (log, history) in kinds.items():
        restore(log.clock, name, arrays)
        parts = zip(("bins", "recent"), history.lengths(episodes := clocks[f"{name}.episodes"]), strict=True)
        history.restore(episodes, *(fitting(arrays, f"{name}.{part}", (rows, 3)) for part, rows in parts))
    probes = training._measurements.probes
    if "monitor" in header["probes"]:  # it may have been of an earlier environment
        probes.setdefault("monitor", Probe("step", training._record.step_bin, dict))
    require(header["probes"].keys() == probes.keys(), "curves")
    for name, probe in probes.items():
        taken, names, closed_at, closing = header["probes"][name]
        probe.taken, probe.closed_at = int(taken), int(closed_at)
        require_within(training._now().along(probe.axis), probe.taken * probe.every, probe.due, "curves")
        values = fitting(arrays, f"probe.{name}", (len(names), probe.taken))
        probe.values = dict(zip(map(str, names), values.tolist(), strict=True))
        probe.closing = {key: float(value) for key, value in closing.items()}


def _restore_populations(training: Any, rules: list[Any], clocks: dict[str, Any]) -> None:
    """A population is taken after the exploit episode that follows its explore episode."""
    populations = training._measurements.populations
    episodes = clocks["exploit.episodes" if training._alternates else "explore.episodes"]
    populations.taken = episodes // populations.every
    populations.rules = [plain_rule(Rule(*rule[:4])).with_details(**rule[4]) for rule in rules]


def _restore_agent(agent: CompiledAgent, arrays: Arrays) -> None:
    def size() -> int:
        return sum(array.size for array in arrays_of(agent.state, "agent", agent._unsaved).values())

    saved_size, before = sum(array.size for name, array in arrays.items() if name.startswith("agent.")), 0
    while before < size() < saved_size:
        before = size()
        agent._enlarge()
    restore(agent.state, "agent", arrays, agent._unsaved)
    restore(agent._plug_in, "plug_in", arrays, finite=False)
    agent._check_loaded()
