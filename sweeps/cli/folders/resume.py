"""lcs resume."""

from argparse import Namespace

from lcs_analysis.store.reader import Store
from lcs_analysis.store.shares import WHOLE
from lcs_analysis.store.stored_runs import StoredRuns

from ...components.trust import Trust
from ...config.request import read_resumption
from ...scheduling.sweep import command_line, resume_sweep
from ...searching.search import resume_search
from ...searching.steps import stored_steps


def main(arguments: Namespace) -> bool:
    cluster, share, plan_id = read_resumption(arguments.overrides, arguments.config_dir)
    command = command_line("resume", [arguments.folder, *arguments.overrides], arguments.config_dir)
    store, quiet = Store(arguments.folder), arguments.quiet
    trust = Trust(arguments.trust, arguments.config_dir, frozenset(arguments.trusted))
    if not (share or plan_id) and stored_steps(store):
        if StoredRuns(store).damaged:
            resume_sweep(store, cluster, command, trust, quiet=True)
        # Before any failed run is tried again, so that the search goes on as if it had never stopped.
        quiet |= resume_search(store, arguments.overrides, trust, quiet) is not None
    return not resume_sweep(store, cluster, command, trust, quiet, share or WHOLE, plan_id).failed
