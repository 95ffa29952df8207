"""lcs resume."""

from argparse import SUPPRESS, ArgumentParser, Namespace

from lcs_analysis import load
from lcs_analysis.stats.searches import searches_in, sweeps_in
from lcs_core.store.reader import Store
from lcs_core.store.shares import WHOLE

from ...components.trust import Trust
from ...config.request import read_resumption
from ...scheduling import sweep
from ...scheduling.resuming import finish_stages
from ...scheduling.runner import Invocation
from ...searching.presets import write_presets
from ...searching.resuming import resume_searches
from ...searching.search import announce
from ...terminal.summary import show_summary
from .. import flags


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_folder(parser)
    flags.add_overrides(parser, "cluster settings, share=I/N, and plan=ID for one plan")
    flags.add_config_dir(parser)
    flags.add_quiet(parser)
    flags.add_trust(parser)
    # How a SLURM job inherits the trust of the command that submitted it.
    parser.add_argument("--trusted", action="append", default=[], help=SUPPRESS)


def main(arguments: Namespace) -> bool:
    cluster, share, plan_id = read_resumption(arguments.overrides, arguments.config_dir)
    command = sweep.command_line("resume", [arguments.folder, *arguments.overrides], arguments.config_dir)
    store, quiet = Store(arguments.folder), arguments.quiet
    trust = Trust(arguments.trust, arguments.config_dir, frozenset(arguments.trusted))
    invocation = Invocation(store.folder, cluster, command, trust, share or WHOLE)
    is_whole = not (share or plan_id)
    has_searches = is_whole and bool(store.searches())
    has_study = is_whole and any(stored.stage.study for stored in store.stages())
    if has_searches:  # before any failed run is tried again, so that they go on as if they had never stopped
        resume_searches(invocation, quiet)
    if has_study:
        from ...studies import study  # here, so that a SLURM job does not wait for Matplotlib

        study.resume_study(invocation, quiet)
    result, plan = finish_stages(invocation, plan_id, quiet)
    if has_searches:
        _conclude_searches(store, quiet)
    if has_study:
        return not study.conclude(store.path, quiet).failed
    if not (has_searches or quiet):
        sweep.summarize(result, plan)
    return not result.failed


def _conclude_searches(store: Store, quiet: bool) -> None:
    results = load(store.path)
    searches = searches_in(results)
    write_presets(store, searches)
    if quiet:
        return
    if sweeps := sweeps_in(results):
        show_summary(sweeps)
    for search in searches:
        if search.scoring:
            announce(search, searches)
