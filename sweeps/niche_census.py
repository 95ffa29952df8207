"""The niche census for Python's callers. Its imports wait for the call, so that `lcs --help` does not."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def census(
    folder: str | os.PathLike[str],
    config_ids: Iterable[str] | str,
    seeds: int | Sequence[int] = 10,
    every: int | None = None,
    *,
    trust: bool = False,
) -> "pd.DataFrame":
    """`lcs census`, from Python: compute runs again, and count what their populations hold for each situation.

    Args:
        folder: A result folder, which is only read.
        config_ids: One or more of its configurations.
        seeds: The runs of each: a list, or the count of its first ones.
        every: Explore episodes from one moment to the next. By default, a twentieth of the run.
        trust: Run the folder's plug-ins even if they are not yours.

    Returns:
        A row per run, `episode` and `situation`, with the columns that docs/census.md describes.

    Raises:
        lcs_core.InputError: The folder has no such run, its rules cannot be read, or it needs `trust`.
    """
    from lcs_analysis import load

    from .components.trust import Trust
    from .folders.census import replayed_census

    chosen = [config_ids] if isinstance(config_ids, str) else list(dict.fromkeys(config_ids))
    return replayed_census(load(folder), chosen, seeds, every, Trust(trust))
