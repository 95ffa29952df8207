"""Sweeps: from overrides to a result folder. What `__all__` lists is public; submodules are not."""

import os
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from .niche_census import census
from .outcome import Score, SearchResult, StudyResult, SweepError, SweepResult

if TYPE_CHECKING:
    from lcs_core import Training

__all__ = [
    "Score",
    "SearchResult",
    "StudyResult",
    "SweepError",
    "SweepResult",
    "census",
    "replay",
    "search",
    "study",
    "sweep",
]

_Result = TypeVar("_Result", SweepResult, SearchResult, StudyResult)


def sweep(
    overrides: Sequence[str] | str = (),
    *,
    config_dir: str | os.PathLike[str] | None = None,
    quiet: bool = False,
    trust: bool = False,
) -> SweepResult:
    """`lcs run`, from Python.

    Args:
        overrides: Such as ["algorithm.tau=0,0.1", "seeds=30"]. A single string is split as a shell would split it.
        config_dir: A folder with your own algorithm/, env/ or experiment/ files.
        quiet: Leave out the progress and the summary, but not warnings.
        trust: Let the check of a folder from another engine replay plug-ins that are not yours.

    Returns:
        The folder and the counts of its runs.

    Raises:
        lcs_core.InputError: The request cannot be run. No run has started.
        SweepError: The sweep had to stop; or runs failed, the rest are stored, and its `result` has the counts.
    """
    from .scheduling.sweep import run_sweep  # here, so that `lcs --help` does not wait for pandas and Hydra

    return _unless_failed(run_sweep(_words(overrides), config_dir, quiet, trust))


def replay(
    folder: str | os.PathLike[str], config_id: str, seed: int, episodes: int | None = None, *, trust: bool = False
) -> "Training":
    """Compute a stored run again, to look inside it or to go on with it.

    Args:
        folder: A result folder, which is only read.
        config_id: One of its configurations.
        seed: One of that configuration's seeds.
        episodes: Stop after so many explore episodes, and the exploit episodes that they make due. By default, at the
            run's end.
        trust: Run the folder's plug-ins even if they are not yours.

    Returns:
        The `lcs_core.Training` at that moment.

    Raises:
        lcs_core.InputError: The folder has no such run or episode, this version cannot compute it, or it needs
            `trust`.
    """
    from lcs_core.store.reader import Store

    from .components.trust import Trust
    from .worker.replayed import replayed

    return replayed(Store(folder), config_id, seed, episodes, Trust(trust))


def search(
    overrides: Sequence[str] | str = (),
    *,
    config_dir: str | os.PathLike[str] | None = None,
    quiet: bool = False,
    trust: bool = False,
) -> SearchResult:
    """`lcs search`, from Python.

    Args:
        overrides: Such as ["algorithm.gamma=interval(0.1,0.9)", "search.runs=500"]. A single string is split as a
            shell would split it.
        config_dir: A folder with your own algorithm/, env/ or experiment/ files.
        quiet: Leave out the progress and the tables, but not warnings.
        trust: Let the check of a folder from another engine replay plug-ins that are not yours.

    Returns:
        The folder, the winner, and its scores beside those of the defaults.

    Raises:
        lcs_core.InputError: The request cannot be searched.
        SweepError: No setting may win; the search had to stop; or runs of the final scoring failed.
    """
    from .searching.search import run_search

    return _unless_failed(run_search(_words(overrides), config_dir, quiet, trust))


def study(
    name: str | os.PathLike[str],
    overrides: Sequence[str] | str = (),
    *,
    config_dir: str | os.PathLike[str] | None = None,
    quiet: bool = False,
    trust: bool = False,
) -> StudyResult:
    """`lcs study`, from Python.

    Args:
        name: That of a built-in study or of one in `config_dir`, or the path of a YAML file.
        overrides: Such as ["seeds=10", "tuning.runs=200"]. A single string is split as a shell would split it.
        config_dir: A folder with your own algorithm/, env/, experiment/ or study/ files.
        quiet: Leave out the progress and the tables, but not warnings.
        trust: Let the check of a folder from another engine replay plug-ins that are not yours.

    Returns:
        The folder and the verdicts.

    Raises:
        lcs_core.InputError: The file has a mistake. No run has started.
        SweepError: The study had to stop; or runs that score an arm failed, and its `result` has the verdicts.
    """
    from .studies.study import run_study

    return _unless_failed(run_study(os.fspath(name), _words(overrides), config_dir, quiet, trust))


def _words(overrides: Sequence[str] | str) -> list[str]:
    return shlex.split(overrides) if isinstance(overrides, str) else list(overrides)


def _unless_failed(result: _Result) -> _Result:
    if result.failed:
        error = SweepError(f"{result.failed:,} of the runs failed. `lcs status {result.path}` shows the errors")
        error.result = result
        raise error
    return result
