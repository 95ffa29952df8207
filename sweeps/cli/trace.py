"""lcs trace."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

import pandas as pd

from lcs_analysis.frames.results import Results
from lcs_analysis.frames.settings import matching
from lcs_core import InputError
from lcs_core.errors import count
from lcs_core.store.reader import Store

from ..components.trust import Trust
from ..terminal.configurations import show_configurations
from ..terminal.display import say
from ..terminal.episode import step_lines
from ..worker.replayed import replayed
from . import flags


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_folder(parser)
    add = parser.add_argument
    add("settings", nargs="*", metavar="KEY=VALUE", help="what picks one configuration, or its config_id")
    add("--seed", type=int, metavar="S", help="the run's seed (its first)")
    add("--at", type=flags.positive, metavar="EPISODE", help="the episode's number, from 1 (the last)")
    add("--exploit", action="store_true", help="count exploit episodes, and show one of those")
    add("--steps", type=flags.positive, default=50, metavar="N", help="the most steps to show (%(default)s)")
    add("--rules", type=flags.positive, default=8, metavar="N", help="the most rules to show per step (%(default)s)")
    flags.add_trust(parser)


def main(arguments: Namespace) -> bool:
    """Compute a stored run again as far as one episode, and show that. The folder is only read."""
    results = Results(store := Store(arguments.folder))
    config_id = _choose(store, results.configs, arguments.settings)
    seed = next(iter(store.planned()[config_id].seeds)) if arguments.seed is None else arguments.seed
    training = replayed(store, config_id, seed, 0, Trust(arguments.trust))
    kind = "exploit episode" if arguments.exploit else "episode"
    if arguments.exploit and training.protocol.name == "continuous":
        raise InputError("This run has no exploit episodes: it follows protocol=continuous")
    runs = results.outcomes
    stored = runs[(runs["config_id"] == config_id) & (runs["seed"] == seed) & (runs["status"] == "ok")]
    last = int(stored["exploit_episodes" if arguments.exploit else "episodes"].iloc[0]) if len(stored) else None
    if last is None and arguments.at is None:
        raise InputError(f"Seed {seed} has no stored result, so its last {kind} is not known. Give --at")
    if last is not None and (arguments.at or 1) > last:
        raise InputError(f"The run has {count(last, kind)}, so it has no {kind} {arguments.at or 1:,}")

    number = arguments.at or last
    steps = training.trace(number, exploit=arguments.exploit)
    say(f"Configuration {config_id}, seed {seed}, protocol={training.protocol.name}: {kind} {number:,}\n")
    for index, step in enumerate(steps[: arguments.steps], 1):
        say("\n".join(step_lines(index, step, training.instance, arguments.rules)) + "\n")
    if len(steps) > arguments.steps:
        say(f"... and {count(len(steps) - arguments.steps, 'more step')}, which --steps {len(steps)} shows.\n")
    ending = "ended" if steps[-1].terminated else "was truncated"
    say(f"It {ending} after {count(len(steps), 'step')}, with a return of {sum(step.reward for step in steps):g}.")
    if picture := training._measurements.draw(steps):
        say("\n" + picture)
    return True


def _choose(store: Store, configs: pd.DataFrame, settings: Sequence[str]) -> str:
    wanted = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        wanted[name.lstrip("+") if equals else "config_id"] = value if equals else setting
    if "seeds" in wanted or "seed" in wanted:
        raise InputError("Choose the seed with --seed")
    found = configs.loc[matching(configs, wanted), "config_id"].tolist()
    if not found:
        raise InputError(f"{store.path} has no configuration with all of these settings")
    if len(found) > 1:
        planned = store.planned()
        show_configurations([planned[config_id] for config_id in found], {})
        raise InputError(f"{len(found):,} configurations fit. Choose one, by its settings or by its config_id")
    return str(found[0])
