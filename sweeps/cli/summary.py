"""lcs summary."""

from argparse import ArgumentParser, Namespace

from lcs_analysis import load
from lcs_analysis.stats.searches import searches_in, sweeps_in
from lcs_analysis.stats.selection import check_planned, chosen_search, select

from ..terminal.display import say
from ..terminal.search import show_search
from ..terminal.summary import show_summary
from . import flags


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_folder(parser)
    flags.add_metric(parser)
    purpose = "only these configurations, or search=ID; repeatable"
    parser.add_argument("--select", action="append", default=[], metavar="KEY=VALUES", help=purpose)


def main(arguments: Namespace) -> bool:
    results, metric, wanted = load(arguments.folder), arguments.metric, arguments.select
    check_planned(results)
    named = chosen_search(results, wanted)
    sweeps = None if named else sweeps_in(results)
    if sweeps:
        show_summary(select(sweeps, wanted), metric)
    for place, search in enumerate([named] if named else searches_in(results)):
        if sweeps or place:
            say()
        if sweeps and wanted:
            say(f"The folder also has a search: --select search={search.id[:8]}")
        elif search.scoring and not metric and len(wanted) == bool(named):
            say(f"Search {search.id[:8]}:")
            show_search(search)
        else:
            say(f"What search {search.id[:8]} has tried, of which luck flatters the first:")
            show_summary(select(search.tried, wanted), metric)
    return True
