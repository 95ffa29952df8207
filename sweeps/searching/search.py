"""A search from end to end: the request becomes a problem, its course is run, and the winner is reported."""

import json
import os
import shlex
from collections.abc import Sequence
from contextlib import ExitStack

import pandas as pd

from lcs_analysis.store.filesystem import open_files
from lcs_analysis.store.reader import Store
from lcs_analysis.store.schema import Component, built_in_classes
from lcs_analysis.store.writer import existing_store
from lcs_core import InputError
from lcs_core.errors import count
from lcs_core.parameters import fields_of
from lcs_core.training.protocol import protocol_from

from ..components import plugins
from ..components.blueprints import folders_of
from ..components.instances import task_revision
from ..components.trust import Trust, remember
from ..config.catalog import DEFAULTS, ConfigDir
from ..config.request import Request, read_request
from ..config.values import values_of
from ..outcome import SearchResult
from ..planning.earlier_runs import as_override
from ..redaction import without_secrets
from ..scheduling.sweep import command_line, writing
from ..terminal import notices
from ..terminal.display import note, say
from . import verdict
from .allowance import Allowance
from .course import Course
from .problem import Problem
from .runner import Runner
from .standings import Judge
from .steps import Origin, Step, stored_steps


def run_search(overrides: Sequence[str], config_dir: ConfigDir, quiet: bool, trust: bool) -> SearchResult:
    request = read_request(overrides, config_dir)
    if request.share:
        raise InputError("A search cannot be shared out, as each round waits for the last. Use cluster=slurm or Ray")
    problem = Problem(request)
    judge, folder = Judge(problem), open_files(problem.folder)
    origin = Origin(
        problem.identity, list(map(without_secrets, overrides)), os.fspath(config_dir) if config_dir else None
    )
    # Before anything is written, so that a refusal leaves no folder behind.
    if not Allowance(problem, _own_steps(existing_store(folder), origin)).steps and folder.exists(verdict.PRESET):
        raise InputError(f"{folder.path} has its own {verdict.PRESET}, which a search would replace. Change out")
    for warning in problem.warnings:
        note(f"Warning: {warning}")
    if not quiet:
        size = f"{count(len(problem.space.dimensions), 'parameter')} of {problem.blueprint.option}"
        note(f"Searching {size} by {' and '.join(dict.fromkeys(judge.metrics))}, in {folder.path}")

    with writing(folder, ["search"]) as writer, notices.filtered(quiet), ExitStack() as stack:
        allowance = Allowance(problem, _own_steps(writer.store, origin))
        _check_steps(allowance.steps, problem, folder.path)
        remember(problem.plan.configs)
        command = command_line("search", overrides, config_dir)
        runner = Runner(problem.plan, writer, request.cluster, command, Trust(trust, config_dir), stack)
        course = Course(problem, judge, allowance, runner, origin, quiet)
        (winner, defaults), runs = course.score(course.choose())
        folder.write(verdict.PRESET, verdict.preset(problem, winner, request.catalog))

    chose, scored = pd.concat(course.judged[:-1]), course.judged[-1]
    scores, spent = verdict.scores(judge, winner, defaults, runs), allowance.spent_through(allowance.steps[-1])
    if not quiet:
        verdict.show(problem, judge, winner, scores)
        say(f"These scores are from seeds {allowance.scoring_seeds}, which chose nothing.")
        if stopped := int(chose["stopped"].sum()):
            say(f"{stopped:,} of the search's {spent:,} runs were stopped as too slow; search.slowdown sets the limit.")
        say(f"\nThe winner is in {folder.path}/{verdict.PRESET}. Copy it to conf/algorithm/ to use it as a preset.")
        say(f"For figures, and which parameters matter: lcs report {shlex.quote(str(folder.path))}")
    warnings = tuple(verdict.warnings_for(problem, winner, chose, scored))
    for warning in warnings:
        note(f"Warning: {warning}")
    return SearchResult(folder.path, dict(winner.setting), tuple(scores), warnings, spent, int(scored["failed"].sum()))


def resume_search(store: Store, overrides: Sequence[str], trust: Trust, quiet: bool) -> SearchResult | None:
    """Go on with the folder's search, if it has one. `overrides` say where to compute it."""
    if not (steps := stored_steps(store)):
        return None
    origin, last = steps[-1]
    kept = [text for text in origin.overrides if not text.lstrip("+~").startswith(("cluster=", "cluster.", "out="))]
    kept += _neutral_overrides(store)
    config_dir = trust.config_dir or origin.config_dir
    try:
        _require_trust(read_request(kept, config_dir), trust, store)
        return run_search([*kept, *overrides, f"out={store.path}"], config_dir, quiet, trust.everything)
    except InputError as error:
        if last.kind == "score":  # what is left needs only the folder
            return None
        command = command_line("search", origin.overrides, origin.config_dir)
        raise InputError(
            f"The search cannot go on from here: {error}\n"
            f"It needs the files that it began with, and the current folder in which this was given: {command}"
        ) from None


def _own_steps(store: Store | None, origin: Origin) -> list[Step]:
    steps = stored_steps(store)
    for other, _ in steps:
        if store and other.identity != origin.identity:
            command = command_line("search", other.overrides + _neutral_overrides(store), other.config_dir)
            raise InputError(
                f"{store.path} holds another search. Only search.runs, seeds and the cluster may change in it, and no "
                f"file that it uses. Choose a new folder (out=...), or go on with: {command}"
            )
    return [step for _, step in steps]


def _neutral_overrides(store: Store) -> list[str]:
    """What keeps the folder's search as it was, where defaults have been corrected since."""
    first = next(plan for plan in store.plans() if "search" in (plan.metadata.get("notes") or {}))
    config = next(iter(store.planned(first.metadata["runs"]).values()))
    algorithm = config.components[0]
    owners = [built_in_classes()[algorithm.target]] if algorithm.is_built_in else []
    absent = {
        f"algorithm.{name}": field.when_absent
        for owner in owners
        for name, field in fields_of(owner).items()
        if field.is_corrected and name not in algorithm.parameters
    }
    if config.protocol:
        protocol = protocol_from(json.loads(config.protocol))
        corrected = (name for name, field in fields_of(type(protocol)).items() if field.is_corrected)
        absent |= {f"protocol.{name}": getattr(protocol, name) for name in corrected}
    return [as_override(key, value) for key, value in absent.items()]


def _require_trust(request: Request, trust: Trust, store: Store) -> None:
    """A command that comes from a folder can name any code, and planning it would import that."""
    parts, packs, catalog = [], {}, request.catalog
    for settings in (grid.settings | grid.paired for grid in request.grids):
        for group in ("algorithm", "env"):
            for option in catalog.choices(group, settings.get(group, DEFAULTS[group])):
                node = catalog.node(group, option)
                if (target := str(node.get("_target_"))).startswith("lcs_core."):
                    tasks = [str(task) for task in values_of(settings.get("env.id", node.get("id", "")))]
                    parts += [_task(task) for task in tasks if ":" in task or "${" in task]
                else:
                    files = node.get("_files_") or []
                    files = files if isinstance(files, list) else [files]
                    source = plugins.find(target, folders_of(catalog, group, option), files)
                    parts.append(
                        Component(option, target, source.revision, {}, source.revision if source.pack else None)
                    )
                    packs[f"{source.revision}.zip"] = source.pack or b""
    trust.require_components(parts, packs.__getitem__, store.path)


def _task(task_id: str) -> Component:
    """An interpolation could become any module."""
    if "${" in task_id:
        return Component("", "lcs_core.GymnasiumTask", "", {"id": f"{task_id}:"})
    return Component("", "lcs_core.GymnasiumTask", task_revision(task_id), {"id": task_id})


def _check_steps(steps: list[Step], problem: Problem, folder: object) -> None:
    """Stored steps become settings, so an edited one could name any environment or option."""
    for step in steps:
        settings = [setting for setting in step.settings if setting is not None]
        is_limit = [key in ("budget.episodes", "budget.steps") and type(n) is int for key, n in step.budget.items()]
        if not all(is_limit) or not all(map(problem.space.holds, settings)):
            raise InputError(f"{folder} has a step of this search with settings that are not in its space")
