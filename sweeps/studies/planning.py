"""What `lcs plan` says of a study."""

from collections.abc import Sequence
from dataclasses import replace

from lcs_core.store.files.filesystem import open_files
from lcs_core.store.seeds import Seeds
from lcs_core.store.stored_runs import StoredRuns
from lcs_core.store.writer import existing_store

from ..config.catalog import ConfigDir
from ..scheduling import estimate
from ..scheduling.sweep import warn
from ..terminal.display import say, show_table
from .design import StudyDesign, search_id


def show_plan(name: str, overrides: Sequence[str], config_dir: ConfigDir, with_estimate: bool) -> None:
    design = StudyDesign(name, overrides, config_dir)
    folder = open_files(design.folder)
    warn(design.warnings, design.plans_by_defaults, folder)
    store = existing_store(folder)
    stored_runs, searched = StoredRuns(store), store.searches(of_studies=True) if store else {}
    rows, plans, counted = [], [], set[str]()
    for index, (planned, cell) in enumerate(zip(design.planned, design.record.cells, strict=True)):
        config, tuning = planned.config._replace(seeds=planned.seeds), 0
        scoring, stored = design.scoring_runs(index), 0 if cell.repeats else stored_runs.count_of(config)
        for problem in design.searches.get(index, ()):
            if (key := f"{search_id(problem)} {config.config_id}") not in counted:
                counted.add(key)
                tasks = len(problem.defaults.configs)
                tuning += problem.options.runs // tasks
                done = (each for stage in searched.get(search_id(problem), ()) for each in stage.configs)
                stored += sum(map(stored_runs.count_of, done)) // tasks
        rows.append((cell.arm, cell.task, cell.repeats or "", tuning or "", scoring, stored))
        if to_do := tuning + scoring - stored:
            plans.append(replace(planned.plan, configs=[config._replace(seeds=Seeds(((0, to_do),)))]))
    show_table(["arm", "task", "searches", "tuning runs", "scoring runs", "stored"], rows, len(rows))
    say(f"\n{design.outline}, in {design.folder}")
    if design.explain or any(claim.precision for claim in design.record.claims):
        say("`explain` and `precision` add runs to these, as many as the results call for")
    if plans and with_estimate:
        say(estimate.time_needed(estimate.cpu_seconds(plans), design.request.cluster))
        if design.searches:
            say("A tuned arm is timed at its defaults. The settings that a search tries may be slower")
