"""A sweep from end to end: the request becomes a plan, the plan is run, and the folder is summarized."""

import importlib
import os
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from lcs_analysis.store import integrity
from lcs_analysis.store.filesystem import Files, open_files
from lcs_analysis.store.reader import Store
from lcs_analysis.store.shares import WHOLE, Share
from lcs_analysis.store.stored_runs import StoredRuns
from lcs_analysis.store.writer import FolderGone, Writer, existing_store, plan_id
from lcs_core import InputError
from lcs_core.errors import count, suggest

from .. import interrupts, provenance
from ..components.trust import Trust, remember
from ..config.catalog import ConfigDir
from ..config.cluster import Cluster
from ..config.request import read_request
from ..outcome import SweepError, SweepResult
from ..planning.earlier_runs import earlier_runs_notice
from ..planning.plan import Plan, folder_of, make_plan
from ..redaction import without_secrets
from ..terminal.display import note, say
from . import replay
from .driver import run_plan
from .stopping import stopped

_PLANS_LOCKED = 100
"""Each lock keeps a file open, so `resume` takes those of the latest plans only."""


class Sweep(NamedTuple):
    """What to run, where to keep it, and where to compute it."""

    plan: Plan
    folder: Files
    cluster: Cluster
    trust: Trust


def prepare(overrides: Sequence[str], config_dir: ConfigDir, trust: bool = False) -> Sweep:
    """Check and plan a request, and print its warnings. Nothing is written."""
    request = read_request(overrides, config_dir)
    plan = make_plan(request)
    for warning in plan.warnings:
        note(f"Warning: {warning}")
    folder = open_files(folder_of(request, plan))
    if (store := existing_store(folder)) and (notice := earlier_runs_notice(plan, store.planned())):
        note(f"Warning: {notice}")
    return Sweep(plan, folder, request.cluster, Trust(trust, config_dir))


def run_sweep(overrides: Sequence[str], config_dir: ConfigDir, quiet: bool, trust: bool) -> SweepResult:
    sweep = prepare(overrides, config_dir, trust)
    meanwhile = None if quiet else lambda: _import_for_summary(sweep.plan)
    result = complete(sweep, command_line("run", overrides, config_dir), quiet, meanwhile)
    if not quiet:
        _summarize(result, sweep.plan)
    return result


def complete(sweep: Sweep, command: str, quiet: bool, meanwhile: Callable[[], object] | None = None) -> SweepResult:
    """Run what the folder lacks of the plan."""
    with writing(sweep.folder, _own_work([plan_id(sweep.plan.configs)], sweep.cluster), sweep.plan.share) as writer:
        stored_runs = StoredRuns(writer.store, sweep.plan.share)
        if stored_runs.damaged:
            raise InputError("\n".join(map(str, stored_runs.damaged)))
        remember(sweep.plan.configs)
        result = run_plan(sweep.plan, writer, stored_runs, sweep.cluster, command, sweep.trust, quiet, None, meanwhile)
    if result.failed:
        note(
            f"{count(result.failed, 'run')} failed. `lcs status {shlex.quote(str(result.path))}` shows the errors, "
            "and the same command tries those runs again."
        )
    return result


def resume_sweep(
    store: Store,
    cluster: Cluster,
    command: str,
    trust: Trust,
    quiet: bool,
    share: Share = WHOLE,
    only_plan: str | None = None,
) -> SweepResult:
    """Finish every plan that a folder holds, or the one with the id `only_plan`, from the folder alone."""
    plan_ids = _plans_to_resume(store, only_plan)
    with writing(store.folder, _own_work(plan_ids[-_PLANS_LOCKED:], cluster), share) as writer:
        stored_runs, everything, planned = StoredRuns(store, share), store.planned(), []
        abandoned = set() if only_plan else integrity.abandoned(stored_runs, everything)  # a named plan is wanted
        for config in (store.planned(only_plan) if only_plan else everything).values():
            if config.config_id in abandoned:
                note(f"Configuration {config.config_id} is left as it is: its plug-in has been edited since it failed.")
            elif stored_runs.is_unfinished(config) and (reason := replay.obstacle_to(config)):
                note(f"Warning: configuration {config.config_id} stays unfinished: {reason}")
            else:
                planned.append(config)
        trust.require(filter(stored_runs.is_unfinished, planned), store)
        planned = [config for config in planned if trust.allows(config, store)]
        libraries = [provenance.libraries_of(plan.metadata["provenance"]) for plan in store.plans(only_plan)]
        plan = Plan(planned, store.assets_of(planned), frozenset().union(*libraries), stored=True, share=share)
        writer.add_division(plan_ids, share.parts)
        for damage in stored_runs.damaged:
            note(f"{damage.file} is damaged or missing. Its shard is set aside in {writer.set_aside(damage)}")
        result = run_plan(plan, writer, stored_runs, cluster, command, trust, quiet)
    if problem := integrity.unplanned(store, stored_runs, everything):
        raise InputError(problem)
    if not quiet:
        _summarize(result, plan)
    return result


def _plans_to_resume(store: Store, only_plan: str | None) -> list[str]:
    plan_ids = list(dict.fromkeys(plan.metadata["runs"] for plan in store.plans()))
    if not plan_ids:
        raise InputError(
            f"{store.path} has nothing in plans/, so it does not say what to run. Giving the command that made it "
            "again restores the plan, and keeps the runs"
        )
    if only_plan is not None and only_plan not in plan_ids:
        raise InputError(f"{store.path} has no plan '{only_plan}'; {suggest(only_plan, plan_ids)}")
    return [only_plan] if only_plan else plan_ids


def _own_work(plan_ids: list[str], cluster: Cluster) -> list[str]:
    """The plans to lock. Under SLURM that is for the jobs to do, and any number of commands may follow them."""
    return [] if cluster.kind == "slurm" else plan_ids


@contextmanager
def writing(folder: Files, work: Iterable[str] = (), share: Share = WHOLE) -> Iterator[Writer]:
    with interrupts.handled():
        try:
            with Writer(folder, work, share) as writer:
                yield writer
        except FolderGone as error:
            raise stopped(error, folder.path) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise SweepError(str(error)) from error


def _import_for_summary(plan: Plan) -> None:
    """While a worker loads the engine, the driver has time for this. Intervals need SciPy."""
    if plan.share == WHOLE:
        has_intervals = any(config.seeds.count > 1 for config in plan.configs)
        for module in ("lcs_sweeps.terminal.summary", "rich.table", *["scipy.special"] * has_intervals):
            importlib.import_module(module)


def _summarize(result: SweepResult, plan: Plan) -> None:
    if plan.share != WHOLE:  # a summary would read every other share's rows
        status = f"lcs status {shlex.quote(str(result.path))}"
        say(f"The results of share {plan.share} are in {result.path}. For the whole sweep's progress: {status}")
        return
    # Here, so that the first worker need not wait for pandas to be imported, and a quiet sweep not for SciPy.
    from lcs_analysis import load

    from ..terminal.summary import show_summary

    show_summary(load(result.path), {config.config_id: config.seeds for config in plan.configs})
    report = f"lcs report {shlex.quote(str(result.path))}"
    say(f"\nResults are in {result.path}. For figures and statistics: {report}")


def command_line(name: str, arguments: Sequence[str], config_dir: ConfigDir) -> str:
    """As the folder records it, and as a user would type it again."""
    flags = ["--config-dir", os.fspath(config_dir)] if config_dir else []
    return shlex.join(map(without_secrets, ["lcs", name, *flags, *arguments]))
