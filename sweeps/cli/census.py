"""lcs census."""

from argparse import ArgumentParser, Namespace

from lcs_analysis import load
from lcs_analysis.export.tables import csv_bytes
from lcs_analysis.figures.drawing import write_drawings
from lcs_analysis.frames.reading import number
from lcs_analysis.report.census import MAX_CONFIGURATIONS, census_drawings
from lcs_analysis.report.page import check_formats
from lcs_analysis.stats import selection
from lcs_analysis.stats.census import MEASURES, at_the_end, run_means
from lcs_core import InputError
from lcs_core.store.files.filesystem import refuse_link, write_file
from lcs_core.store.files.locations import locate

from ..components.trust import Trust
from ..folders.census import DEFAULT_MOMENTS, DEFAULT_SEEDS, replayed_census
from ..terminal.configurations import show_configurations
from ..terminal.display import say, show_table
from . import flags


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_folder(parser)
    add, whole = parser.add_argument, flags.positive
    add("settings", nargs="*", metavar="KEY=VALUE,...", help=f"what picks up to {MAX_CONFIGURATIONS} configurations")
    add("--seeds", type=whole, default=DEFAULT_SEEDS, metavar="N", help="take the first N runs of each (%(default)s)")
    add("--seed", type=flags.whole, action="append", metavar="S", help="take this run in their place; repeatable")
    add("--every", type=whole, metavar="N", help=f"episodes between moments (a {DEFAULT_MOMENTS}th of the run)")
    add("--out", metavar="FOLDER", help="where to write census.csv and figures/ (DIR/census)")
    add("--formats", default="svg", metavar="png,pdf", help="those of the figures, besides SVG")
    flags.add_trust(parser)


def main(arguments: Namespace) -> bool:
    """Compute stored runs again, and count what their populations hold for each situation."""
    results, formats = load(arguments.folder), arguments.formats.lower().split(",")
    check_formats(formats)
    wanted = [setting if "=" in setting else f"config_id={setting}" for setting in arguments.settings]
    config_ids = selection.select(results, wanted).configs["config_id"].tolist()
    if len(config_ids) > MAX_CONFIGURATIONS:
        show_configurations([results.store.planned()[config_id] for config_id in config_ids], {})
        raise InputError(
            f"{len(config_ids):,} configurations fit. Choose up to {MAX_CONFIGURATIONS}, by their settings"
        )
    out = locate(arguments.out) if arguments.out else results.path / "census"
    if not arguments.out:
        refuse_link(out)
    seeds = arguments.seed or arguments.seeds
    census = replayed_census(results, config_ids, seeds, arguments.every, Trust(arguments.trust))

    runs = run_means(at_the_end(census)).groupby(["env", "label", "config_id"], sort=False)
    rows = [[env, label, len(own), *map(number, own[list(MEASURES)].mean())] for (env, label, _), own in runs]
    say("At the end, as means over the situations and the runs:\n")
    show_table(["env", "configuration", "runs", *MEASURES], rows)
    write_file(out / "census.csv", csv_bytes(census))
    write_drawings(list(census_drawings(results, census, "census")), out, formats)
    say(f"\nWrote census.csv and figures/ in {out}")
    return True
