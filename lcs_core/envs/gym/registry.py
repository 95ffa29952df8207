"""Gymnasium's registry. It is an extra, so it is imported only when a task is made or the grids are registered."""

from collections.abc import Mapping
from typing import Any

from ...errors import InputError
from ..grid.layout import built_in_maps


def imported() -> Any:
    try:
        import gymnasium
    except ImportError:
        raise InputError("Gymnasium is not installed; it comes with: pip install 'lcs-sweeps[gymnasium]'") from None
    return gymnasium


def register_gymnasium() -> None:
    """Register each built-in map with Gymnasium, as in "lcs/Maze4-v0", and "lcs/Grid-v0" and "lcs/RandomMaze-v0".

    Raises:
        InputError: Gymnasium is not installed.
    """
    gymnasium = imported()
    presets = {name.capitalize(): ("GridEnv", {"cells": name}) for name in built_in_maps()}
    presets |= {"Grid": ("GridEnv", {}), "RandomMaze": ("RandomMazeEnv", {})}
    for name, (cls, kwargs) in presets.items():
        if (task := f"lcs/{name}-v0") not in gymnasium.registry:
            gymnasium.register(task, f"lcs_core.envs.grid.gymnasium_env:{cls}", max_episode_steps=10_000, kwargs=kwargs)


def make(task_id: str, kwargs: Mapping[str, Any]) -> Any:
    if task_id.startswith("lcs/"):
        register_gymnasium()
    task = imported().make(task_id, **{"disable_env_checker": True, **kwargs})
    if task.spec.id != task_id.rpartition(":")[2]:
        task.close()
        raise InputError(f"name its version, as in '{task.spec.id}', so that an upgrade cannot change the task")
    return task
