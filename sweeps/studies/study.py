"""A study from end to end: its file becomes a design, its stages are run, and the folder gets its tables and page."""

import os
from collections.abc import Sequence
from typing import Any

from lcs_analysis import Results
from lcs_analysis.claims.evidence import Evidence
from lcs_analysis.claims.judging import judge
from lcs_analysis.claims.outputs import write_outputs
from lcs_analysis.claims.record import has_only_studies, recording_stages
from lcs_analysis.report import write_report
from lcs_core import InputError
from lcs_core.store.files.filesystem import open_files
from lcs_core.store.files.locations import Place
from lcs_core.store.reader import Store

from ..components.trust import Trust
from ..config.catalog import ConfigDir
from ..outcome import StudyResult
from ..redaction import without_secrets
from ..scheduling.runner import Invocation, Runner, open_runner
from ..scheduling.sweep import command_line, warn
from ..searching.in_step import carry_out
from ..searching.outcomes import Outcomes
from ..searching.resuming import require_trust
from ..terminal.display import note, say
from ..terminal.study import show_study
from .design import StudyDesign
from .study_loop import StudyLoop

_WHERE_IT_RUNS = ("cluster=", "cluster.", "out=")


def run_study(name: str, overrides: Sequence[str], config_dir: ConfigDir, quiet: bool, trust: bool) -> StudyResult:
    design = StudyDesign(name, overrides, config_dir)
    folder, command = open_files(design.folder), command_line("study", [name, *overrides], config_dir)
    warn(design.warnings, design.plans_by_defaults, folder)
    if not quiet:
        note(f"{design.outline}, in {folder.path}")
    kept = [without_secrets(word) for word in overrides if not word.lstrip("+~").startswith(_WHERE_IT_RUNS)]
    asked = {"name": name, "overrides": kept, "config_dir": config_dir and os.fspath(config_dir)}
    with open_runner(
        Invocation(folder, design.request.cluster, command, Trust(trust, config_dir)), ["study"]
    ) as runner:
        runner.refuse_damage()
        _run(design, runner, asked, quiet)
    return conclude(folder.path, quiet)


def _run(design: StudyDesign, runner: Runner, asked: dict[str, Any], quiet: bool) -> None:
    outcomes = Outcomes(runner.writer.store)
    loop = StudyLoop(design, runner.writer.store, asked, quiet)
    carry_out(loop.plans(outcomes), runner, outcomes, quiet, show_runs=not design.searches and not design.explain)


def conclude(path: Place, quiet: bool) -> StudyResult:
    """Write the tables, the outputs and the page of a folder's study."""
    store = Store(path)
    # The page needs none of the many settings that the study's searches tried.
    latest = recording_stages(store)[-1:] if has_only_studies(store) else []
    results = Results(store, [config for stored in latest for config in stored.configs])
    evidence = Evidence.of(results)
    judged = judge(evidence)
    for trouble in write_outputs(evidence, judged):
        note(f"Warning: {trouble}")
    page = write_report(results, formats=())
    if not quiet:
        show_study(evidence, judged)
        say(f"\nWrote {page}, with arms.csv and claims.csv beside it.")
    if failed := int(evidence.results.configs["failed"].sum()):
        note(f"{failed:,} of the runs that score the arms failed. `lcs status {path}` shows the errors.")
    return StudyResult(path, {each.claim.id: each.verdict for each in judged}, failed)


def resume_study(invocation: Invocation, quiet: bool) -> None:
    """Take the folder's latest study as far as its last stage. One that has come so far needs only the folder."""
    store = Store(invocation.folder)
    stages = [stored.stage for stored in store.stages() if "name" in stored.stage.details and stored.stage.study]
    if not stages or stages[-1].details.get("record", {}).get("is_complete"):
        return
    asked = {key: stages[-1].details[key] for key in ("name", "overrides", "config_dir")}
    command = command_line("study", [asked["name"], *asked["overrides"]], asked["config_dir"])
    overrides = [*asked["overrides"], "cluster=serial", f"out={store.path}"]  # in place of the file's
    config_dir = invocation.trust.config_dir or asked["config_dir"]
    try:
        design = StudyDesign(
            asked["name"], overrides, config_dir, lambda each: require_trust(each, invocation.trust, store)
        )
        if design.identity != stages[-1].study:
            raise InputError("a file that it uses has been edited")
    except InputError as error:
        raise InputError(
            f"The study cannot go on from here: {error}\n"
            f"It needs its files, which `lcs unpack` writes out, and the folder in which this was given: {command}"
        ) from None
    with open_runner(invocation._replace(command=command), ["study"]) as runner:
        runner.set_damage_aside()
        _run(design, runner, asked, quiet)
