"""lcs status. It takes no lock, so it works while a sweep runs."""

import shlex
from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict

import numpy as np

from lcs_analysis import load
from lcs_analysis.stats.searches import searches_in
from lcs_core.errors import count
from lcs_core.store import integrity
from lcs_core.store.reader import Store
from lcs_core.store.rows import Key
from lcs_core.store.seeds import Seeds
from lcs_core.store.stored_runs import StoredRuns

from ...terminal.configurations import show_configurations
from ...terminal.display import say
from ...terminal.search import value_text
from .. import flags

_ERRORS_SHOWN = 10


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_folder(parser)


def main(arguments: Namespace) -> bool:
    """Print done, failed and missing runs. Return whether nothing failed and nothing is damaged."""
    store = Store(arguments.folder)
    stored_runs = StoredRuns(store)
    planned = store.planned()
    failed = Counter(config_id for config_id, _ in stored_runs.errors)
    failed_in_plan = Counter(
        config_id
        for config_id, seed in stored_runs.errors
        if config_id in planned and planned[config_id].seeds.holds(np.array([seed]))[0]
    )
    counts = {
        config_id: (
            len(stored_runs.seeds.get(config_id, ())),
            failed[config_id],
            config.seeds.count - stored_runs.count_of(config) - failed_in_plan[config_id],
        )
        for config_id, config in planned.items()
    }
    order = sorted(planned, key=lambda config_id: (not counts[config_id][1], not counts[config_id][2]))
    columns = {name: [counts[c][index] for c in order] for index, name in enumerate(("done", "failed", "missing"))}
    if planned:
        show_configurations([planned[config_id] for config_id in order], columns)
        say()
    totals = ", ".join(f"{sum(numbers):,} {name}" for name, numbers in columns.items())
    say(f"{store.path}: {count(len(planned), 'configuration')}; {totals}")

    _show_searches(store, stored_runs)
    abandoned = integrity.abandoned(stored_runs, planned)
    _show_shares(store, stored_runs, abandoned)
    errors = {key: error for key, error in stored_runs.errors.items() if key[0] not in abandoned}
    _show_errors(errors)
    if abandoned:
        say(f"\n{count(len(abandoned), 'configuration')} failed under a plug-in that has been edited since.")
    problems = list(integrity.problems(store, stored_runs, planned))
    for text in (*problems, *integrity.remarks(store, stored_runs)):
        say(f"\n{text}")
    if any(any(counts[config_id][1:]) for config_id in planned.keys() - abandoned):
        say(f"\nUnless a sweep is still running, finish with: lcs resume {shlex.quote(str(store.path))}")
    return not (errors or problems)


def _show_searches(store: Store, stored_runs: StoredRuns) -> None:
    if stored_runs.damaged or not store.searches():
        return
    for search in searches_in(load(store.path)):
        goals = dict.fromkeys(
            f"{task.metric} ({'less' if task.lower_is_better else 'more'} is better)" for task in search.tasks
        )
        state = "has ended" if search.has_ended else f"has come to its {search.stages[-1].stage.role}"
        winner = (
            f" Its winner: {' '.join(f'{key}={value_text(value)}' for key, value in search.best.items())}"
            if search.scoring
            else ""
        )
        say(f"Search {search.id[:8]}, by {' and '.join(goals)}, {state}.{winner}")


def _show_shares(store: Store, stored_runs: StoredRuns, abandoned: set[str]) -> None:
    """The numbers are written as `sbatch --array` takes them."""
    for parts, plan_ids in store.divisions().items():
        configs = [config for config in store.planned(*plan_ids).values() if config.config_id not in abandoned]
        counts = stored_runs.by_share(configs, parts)
        unfinished = np.flatnonzero(counts.done < counts.planned).tolist()
        if unfinished:
            numbers = str(Seeds.joining((number, number + 1) for number in unfinished)).replace(" ", "")
            say(f"{parts - len(unfinished):,} of {parts:,} shares are finished. Unfinished: {numbers}")
            say(f"To finish one: lcs resume {shlex.quote(str(store.path))} share={unfinished[0]}/{parts}")
        elif configs:
            say(f"All {parts:,} shares are finished.")


def _show_errors(errors: dict[Key, str]) -> None:
    by_first_line: dict[str, list[Key]] = defaultdict(list)
    for key in sorted(errors):
        by_first_line[errors[key].splitlines()[0]].append(key)
    for keys in sorted(by_first_line.values(), key=len, reverse=True)[:_ERRORS_SHOWN]:
        config_id, seed = keys[0]
        say(f"\n{count(len(keys), 'run')} failed like configuration {config_id}, seed {seed}:\n{errors[keys[0]]}")
    if len(by_first_line) > _ERRORS_SHOWN:
        say(f"\n... and {count(len(by_first_line) - _ERRORS_SHOWN, 'other error')}, in the column `error` of the runs.")
