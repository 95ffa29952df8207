"""A sweep from end to end: the request becomes a plan, the plan is run as one stage, and its runs are summarized."""

import os
import shlex
from collections.abc import Sequence

from lcs_analysis import load
from lcs_core.errors import count
from lcs_core.store.files.filesystem import Files, open_files
from lcs_core.store.shares import WHOLE
from lcs_core.store.writer import existing_store, plan_id

from ..components.trust import Trust
from ..config.catalog import ConfigDir
from ..config.cluster import Cluster
from ..config.request import read_request
from ..outcome import SweepResult
from ..planning.earlier_runs import earlier_runs_notice
from ..planning.plan import Plan, folder_of, make_plan
from ..redaction import without_secrets
from ..terminal.display import note, say
from ..terminal.summary import show_summary
from .runner import Invocation, open_runner


def prepare(overrides: Sequence[str], config_dir: ConfigDir, trust: bool = False) -> tuple[Plan, Invocation]:
    """Check and plan a request, and print its warnings. Nothing is written."""
    request = read_request(overrides, config_dir)
    plan = make_plan(request)
    folder, command = open_files(folder_of(request, plan)), command_line("run", overrides, config_dir)
    warn(plan.warnings, [plan], folder)
    return plan, Invocation(folder, request.cluster, command, Trust(trust, config_dir), plan.share)


def warn(warnings: Sequence[str], plans: Sequence[Plan], folder: Files) -> None:
    """Print these, and whether a corrected default keeps the plans from continuing the folder's runs."""
    store = existing_store(folder)
    for warning in filter(None, [*warnings, store and earlier_runs_notice(plans, store.planned())]):
        note(f"Warning: {warning}")


def run_sweep(overrides: Sequence[str], config_dir: ConfigDir, quiet: bool, trust: bool) -> SweepResult:
    plan, invocation = prepare(overrides, config_dir, trust)
    result = complete(plan, invocation, quiet)
    if not quiet:
        summarize(result, plan)
    return result


def complete(plan: Plan, invocation: Invocation, quiet: bool) -> SweepResult:
    """Run what the folder lacks of the plan."""
    with open_runner(invocation, work_of([plan_id(plan.configs)], invocation.cluster)) as runner:
        result = runner.run([plan], quiet)
    if result.failed:
        note(
            f"{count(result.failed, 'run')} failed. `lcs status {shlex.quote(str(result.path))}` shows the errors, "
            "and the same command tries those runs again."
        )
    return result


def work_of(plan_ids: list[str], cluster: Cluster) -> list[str]:
    """The plans to lock. Under SLURM that is for the jobs to do, and any number of commands may follow them."""
    return [] if cluster.kind == "slurm" else plan_ids


def summarize(result: SweepResult, plan: Plan) -> None:
    folder = shlex.quote(str(result.path))
    if plan.share == WHOLE:
        show_summary(load(result.path).only(plan.configs))
        say(f"\nResults are in {result.path}. For figures and statistics: lcs report {folder}")
    else:  # a summary would read every other share's rows
        say(f"The results of share {plan.share} are in {result.path}. For all shares' progress: lcs status {folder}")


def command_line(name: str, arguments: Sequence[str], config_dir: ConfigDir) -> str:
    """As the folder records it, and as a user would type it again."""
    flags = ["--config-dir", os.fspath(config_dir)] if config_dir else []
    return shlex.join(map(without_secrets, ["lcs", name, *flags, *arguments]))
