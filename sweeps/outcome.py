"""How a sweep, a search or a study ends."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # `lcs --help` must not wait for pandas
    from lcs_core.store.files.locations import Place


class SweepError(Exception):
    """Runs failed, or a sweep had to stop, as when a replay differed or the disk took no more. The folder is intact.

    Attributes:
        result: If the work went to its end and only some runs failed, what would have been returned. Otherwise None.
    """

    result: "SweepResult | SearchResult | StudyResult | None" = None


@dataclass(frozen=True)
class SweepResult:
    """The counts of one sweep. It stands for its folder, so `lcs_analysis.load` takes it.

    Attributes:
        path: The result folder: a `Path`, or for a bucket an object whose text is its URL.
        already_stored: The sweep's runs that the folder had before.
        succeeded: The runs that were computed and stored now.
        failed: The runs that failed now. Their errors are stored.
    """

    path: "Place"
    already_stored: int
    succeeded: int
    failed: int

    def __fspath__(self) -> str:
        return str(self.path)


@dataclass(frozen=True)
class Score:
    """A mean over seeds that chose nothing, with its 95% interval.

    Attributes:
        env: The environment.
        of: "winner", "defaults", or "difference": the winner less the defaults, seed by seed.
        metric: The column that was averaged.
        n: The runs, or pairs of runs, that have a value of it.
        mean: Their mean.
        low: The interval's lower end. It is NaN if there are fewer than two values, or all are equal.
        high: Its upper end.
    """

    env: str
    of: str
    metric: str
    n: int
    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class SearchResult:
    """What a search found. It stands for its folder, so `lcs_analysis.load` takes it.

    Attributes:
        path: The result folder. Its best.yaml holds the winner as a preset.
        best: The winner's searched parameters, by keys such as "algorithm.tau", without those that have no effect.
        scores: For each environment in turn: of the winner, of the defaults, and of their difference.
        warnings: What to be wary of, such as a value at the edge of its range.
        runs: The runs of the whole search, those of earlier commands included.
        failed: The runs of the final scoring that failed.
    """

    path: "Place"
    best: dict[str, Any]
    scores: tuple[Score, ...]
    warnings: tuple[str, ...]
    runs: int
    failed: int

    def __fspath__(self) -> str:
        return str(self.path)


@dataclass(frozen=True)
class StudyResult:
    """What a study found. It stands for its folder, so `lcs_analysis.load` takes it.

    Attributes:
        path: The result folder, with arms.csv, claims.csv and report.html.
        verdicts: By each claim's key: "reproduced", "differs", "undecided" or "not tested".
        failed: The runs that score an arm and failed.
    """

    path: "Place"
    verdicts: dict[str, str]
    failed: int

    def __fspath__(self) -> str:
        return str(self.path)
