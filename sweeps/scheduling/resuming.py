"""Finishing the stages that a folder holds, from the folder alone."""

from lcs_core import InputError
from lcs_core.errors import suggest
from lcs_core.store import integrity
from lcs_core.store.reader import Store
from lcs_core.store.schema import Planned

from .. import provenance
from ..components.trust import Trust
from ..outcome import SweepResult
from ..planning.plan import Plan
from ..terminal.display import note
from .replay import obstacle_to
from .runner import Invocation, Runner, open_runner
from .sweep import work_of

_PLANS_LOCKED = 100
"""Each lock keeps a file open, so only those of the latest plans are taken."""


def finish_stages(invocation: Invocation, only_plan: str | None, quiet: bool) -> tuple[SweepResult, Plan]:
    """Compute what all of them lack, or the one whose plan has the id `only_plan`. Damaged shards are set aside."""
    store = Store(invocation.folder)
    plan_ids = _plans_to_finish(store, only_plan)
    with open_runner(invocation, work_of(plan_ids[-_PLANS_LOCKED:], invocation.cluster)) as runner:
        everything = store.planned()
        configs = _computable(runner, everything, only_plan, invocation.trust)
        libraries = [provenance.libraries_of(plan.metadata["provenance"]) for plan in store.plans(only_plan)]
        plan = Plan(
            configs, store.assets_of(configs), frozenset().union(*libraries), stored=True, share=invocation.share
        )
        runner.writer.add_division(plan_ids, invocation.share.parts)
        runner.set_damage_aside()
        result = runner.run([plan], quiet)
    if problem := integrity.unplanned(store, runner.stored_runs, everything):
        raise InputError(problem)
    return result, plan


def _plans_to_finish(store: Store, only_plan: str | None) -> list[str]:
    plan_ids = list(dict.fromkeys(plan.metadata["runs"] for plan in store.plans()))
    if not plan_ids:
        raise InputError(
            f"{store.path} has nothing in plans/, so it does not say what to run. Giving the command that made it "
            "again restores the plan, and keeps the runs"
        )
    if only_plan is not None and only_plan not in plan_ids:
        raise InputError(f"{store.path} has no plan '{only_plan}'; {suggest(only_plan, plan_ids)}")
    return [only_plan] if only_plan else plan_ids


def _computable(runner: Runner, everything: dict[str, Planned], only_plan: str | None, trust: Trust) -> list[Planned]:
    store, stored_runs, found = runner.writer.store, runner.stored_runs, []
    abandoned = set() if only_plan else integrity.abandoned(stored_runs, everything)  # a named plan is wanted
    for config in (store.planned(only_plan) if only_plan else everything).values():
        if config.config_id in abandoned:
            note(f"Configuration {config.config_id} is left as it is: its plug-in has been edited since it failed.")
        elif stored_runs.is_unfinished(config) and (reason := obstacle_to(config)):
            note(f"Warning: configuration {config.config_id} stays unfinished: {reason}")
        else:
            found.append(config)
    trust.require(filter(stored_runs.is_unfinished, found), store)
    return found
