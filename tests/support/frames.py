"""Frames of runs and of scores, made by hand."""

import numpy as np
import pandas as pd


def runs_of(samples, first_seeds=None):
    """One configuration per value of τ."""
    return pd.DataFrame(
        {"config_id": f"c{tau}", "seed": seed, "algorithm.tau": tau, "final_steps": float(value)}
        for tau, values in samples.items()
        for seed, value in enumerate(values, (first_seeds or {}).get(tau, 0))
    )


def many(values):
    """A configuration per row of an array."""
    configs, n = values.shape
    ids = np.repeat(np.arange(configs), n)
    seeds = np.tile(np.arange(n), configs)
    return pd.DataFrame({"config_id": ids, "seed": seeds, "algorithm.x": ids, "final_steps": values.ravel()})


def scores_from(values):
    """From an array of (methods, tasks, runs), or lists like it."""
    return pd.DataFrame(
        {"method": "abcdefgh"[method], "task": f"t{task}", "score": float(score)}
        for method, tasks in enumerate(values)
        for task, runs in enumerate(tasks)
        for score in runs
    )


def learning(level, length=4):
    """A run for `Folder.add`, whose curve falls to this level."""
    return {"final_steps": level, "curves": {"steps": [level * (length - point) for point in range(length)]}}


def runs_near(level, seeds=4, **more):
    """Runs for `Folder.add`."""
    return [
        {"final_steps": level + seed**2 / 10, "curves": {"steps": [20, level + seed]}} | more for seed in range(seeds)
    ]
