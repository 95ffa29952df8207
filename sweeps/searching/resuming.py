"""Going on with a folder's searches. Their next stages are planned from the commands that the folder records."""

from lcs_core import InputError
from lcs_core.store.reader import Store, StoredStage
from lcs_core.store.schema import Component

from ..components import plugins
from ..components.factories import folders_of
from ..components.instances import task_revision
from ..components.trust import Trust
from ..config.catalog import ConfigDir
from ..config.request import Request, read_request
from ..config.values import values_of
from ..planning.earlier_runs import continuing_overrides
from ..scheduling.runner import Invocation, open_runner
from ..scheduling.sweep import command_line
from .problem import Problem
from .search import run_loop, search_loop


def resume_searches(invocation: Invocation, quiet: bool) -> None:
    """Take each search as far as its scoring. One that has come so far needs only the folder."""
    store = Store(invocation.folder)
    for search, stages in store.searches().items():
        last = stages[-1].stage
        if last.role == "scoring":
            continue
        overrides, config_dir = last.details["overrides"], invocation.trust.config_dir or last.details["config_dir"]
        command = command_line("search", overrides, last.details["config_dir"])
        try:
            problem, overrides = _problem_of(search, stages, config_dir, invocation.trust, store)
        except InputError as error:
            raise InputError(
                f"The search cannot go on from here: {error}\n"
                f"It needs the files that it began with, and the current folder in which this was given: {command}"
            ) from None
        with open_runner(invocation._replace(command=command), [f"search-{search}"]) as runner:
            runner.set_damage_aside()
            run_loop(search_loop(problem, overrides, config_dir, runner.writer.store, quiet), runner, quiet)


def _problem_of(
    search: str, stages: list[StoredStage], config_dir: ConfigDir, trust: Trust, store: Store
) -> tuple[Problem, list[str]]:
    """With the overrides that give it, under today's defaults."""
    stored = stages[-1].stage.details["overrides"]
    overrides = [text for text in stored if not text.lstrip("+~").startswith(("cluster=", "cluster.", "out="))]
    overrides += ["cluster=serial", f"out={store.path}"]  # in place of an experiment's, which may not hold here
    require_trust(request := read_request(overrides, config_dir), trust, store)
    problem = Problem(request)
    if earlier := continuing_overrides(problem.plan, {config.config_id: config for config in stages[0].configs}):
        problem = Problem(read_request([*overrides, *earlier], config_dir))
    if problem.identity != search:
        raise InputError("a file that it uses has been edited")
    return problem, [*stored, *earlier]


def require_trust(request: Request, trust: Trust, store: Store) -> None:
    """A command that comes from a folder can name any code, and planning it would import that."""
    parts, packs, catalog = [], {}, request.catalog
    for settings in (grid.values for grid in request.grids):
        for group in ("algorithm", "env"):
            for option in catalog.choices(group, settings.get(group)):
                node = catalog.node(group, option)
                if (target := str(node.get("_target_"))).startswith("lcs_core."):
                    tasks = [str(task) for task in values_of(settings.get("env.id", node.get("id", "")))]
                    parts += [_task(task) for task in tasks if ":" in task or "${" in task]
                else:
                    files = node.get("_files_") or []
                    files = files if isinstance(files, list) else [files]
                    source = plugins.find(target, folders_of(catalog, group, option), files)
                    parts.append(
                        Component(option, target, source.revision, {}, source.revision if source.pack else None)
                    )
                    packs[f"{source.revision}.zip"] = source.pack or b""
    trust.require_components(parts, packs.__getitem__, store.path)


def _task(task_id: str) -> Component:
    """An interpolation could become any module."""
    if "${" in task_id:
        return Component("", "lcs_core.GymnasiumTask", "", {"id": f"{task_id}:"})
    return Component("", "lcs_core.GymnasiumTask", task_revision(task_id), {"id": task_id})
