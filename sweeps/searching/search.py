"""A search from end to end: the request becomes a problem, its stages are run, and the folder names the winner."""

import os
import shlex
from collections.abc import Sequence

from lcs_analysis import load
from lcs_analysis.stats.searches import Search, searches_in
from lcs_core import InputError
from lcs_core.errors import count
from lcs_core.store.files.filesystem import open_files
from lcs_core.store.reader import Store
from lcs_core.store.stages import Stage
from lcs_core.store.writer import existing_store

from ..components.trust import Trust
from ..config.catalog import ConfigDir
from ..config.request import read_request
from ..outcome import Score, SearchResult
from ..redaction import without_secrets
from ..scheduling.runner import Invocation, Runner, open_runner
from ..scheduling.sweep import command_line, warn
from ..terminal.display import note, say
from ..terminal.search import show_search
from . import presets
from .in_step import carry_out
from .outcomes import Outcomes
from .problem import Problem
from .search_loop import SearchLoop


def run_search(overrides: Sequence[str], config_dir: ConfigDir, quiet: bool, trust: bool) -> SearchResult:
    request = read_request(overrides, config_dir)
    if request.share:
        raise InputError("A search cannot be shared out, as each round waits for the last. Use cluster=slurm or Ray")
    problem = Problem(request)
    folder = open_files(problem.folder)
    # Before anything is written, so that a refusal leaves no folder behind.
    judge = search_loop(problem, overrides, config_dir, existing_store(folder), quiet).judge
    if presets.is_users_own(folder, existing_store(folder), presets.PRESET):
        raise InputError(f"{folder.path} has its own {presets.PRESET}, which a search would replace. Change out")
    warn(problem.warnings, [problem.plan], folder)
    if not quiet:
        size = f"{count(len(problem.space.dimensions), 'parameter')} of {problem.factory.option}"
        note(f"Searching {size} by {' and '.join(dict.fromkeys(judge.metrics))}, in {folder.path}")

    command = command_line("search", overrides, config_dir)
    invocation = Invocation(folder, request.cluster, command, Trust(trust, config_dir))
    with open_runner(invocation, [f"search-{problem.identity}"]) as runner:
        runner.refuse_damage()
        run_loop(search_loop(problem, overrides, config_dir, runner.writer.store, quiet), runner, quiet)
        searches = searches_in(load(folder.path))
        presets.write_presets(runner.writer.store, searches)

    search = next(search for search in searches if search.id == problem.identity)
    if not quiet:
        announce(search, searches)
    warnings = tuple(search.cautions())
    for warning in warnings:
        note(f"Warning: {warning}")
    scores = tuple(Score(**score) for score in search.scores.to_dict("records"))
    runs, failed = search.results.configs["planned"].sum(), search.fresh.configs["failed"].sum()
    return SearchResult(folder.path, search.best, scores, warnings, int(runs), int(failed))


def search_loop(
    problem: Problem, overrides: Sequence[str], config_dir: ConfigDir, store: Store | None, quiet: bool
) -> SearchLoop:
    asked = {"overrides": list(map(without_secrets, overrides)), "config_dir": config_dir and os.fspath(config_dir)}
    stored = store.searches().get(problem.identity, []) if store else []
    return SearchLoop(problem, Stage(search=problem.identity, details=asked), stored, quiet)


def run_loop(loop: SearchLoop, runner: Runner, quiet: bool) -> None:
    outcomes = Outcomes(runner.writer.store)
    carry_out(loop.plans(outcomes), runner, outcomes, quiet)


def announce(search: Search, searches: Sequence[Search]) -> None:
    show_search(search)
    path = search.results.path
    preset = presets.preset_name(search, searches)
    say(f"\nThe winner is in {path}/{preset}. Copy it to conf/algorithm/ to use it as a preset.")
    say(f"For figures, and which parameters matter: lcs report {shlex.quote(str(path))}")
