"""lcs plan."""

from argparse import ArgumentParser, Namespace

from lcs_core.store.stored_runs import StoredRuns
from lcs_core.store.writer import existing_store

from ..scheduling import estimate, sweep
from ..terminal.configurations import show_configurations
from ..terminal.display import note, say
from . import flags


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_request(parser)
    parser.add_argument("--no-estimate", action="store_true", help="time no runs, and so compile nothing")


def main(arguments: Namespace) -> bool:
    """A first word that is no override names a study."""
    name, *overrides = arguments.overrides or ["="]
    if name.startswith("study=") or not ("=" in name or name.startswith("~")):
        from ..studies.planning import show_plan  # here, since it loads Matplotlib

        show_plan(name.removeprefix("study="), overrides, arguments.config_dir, not arguments.no_estimate)
        return True
    plan, invocation = sweep.prepare(arguments.overrides, arguments.config_dir)
    folder = invocation.folder
    stored_runs = StoredRuns(existing_store(folder), plan.share)
    for damage in stored_runs.damaged:
        note(f"Warning: {damage}")
    stored = [stored_runs.count_of(config) for config in plan.configs]
    to_do = [plan.share.size_of(config) - done for config, done in zip(plan.configs, stored, strict=True)]
    show_configurations(plan.configs, {"stored": stored, "to do": to_do})
    say("\n" + plan.outline(sum(stored), folder.path))
    if any(to_do) and not arguments.no_estimate:
        say(estimate.time_needed(estimate.cpu_seconds([plan], stored_runs), invocation.cluster))
    return True
