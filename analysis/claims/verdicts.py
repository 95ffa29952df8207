"""The rules by which a published claim is judged. Each kind of claim is a class with a `judge` method."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import pandas as pd
from scipy import special

from ..numerics.intervals import difference_interval, mean_interval, t_quantile
from .evidence import Evidence, Measure, NotTested, Setup

PAPER_RUNS = 10
RUNS_FOR_A_DIRECTION = 30

REPRODUCED, DIFFERS, NOT_TESTED = "reproduced", "differs", "not tested"

RULES = {
    "exact": "Our exact figure, rounded to the published digits, is the published one.",
    "value": (
        f"The published value or range meets the 95% prediction interval of a mean of {PAPER_RUNS} runs, since that is "
        f"what the papers report. It needs {PAPER_RUNS} seeds."
    ),
    "direction": (
        "The 95% interval of the difference lies wholly on the published side of zero. "
        f"It needs {RUNS_FOR_A_DIRECTION} seeds."
    ),
    "none": "The claim cannot be judged here. Its note says why.",
}

Row = dict[str, Any]


def _verdict(holds: bool) -> str:
    return REPRODUCED if holds else DIFFERS


def _about(evidence: Evidence, *configs: pd.Series) -> Row:
    cut = sum(int((evidence.runs(config)["truncated_episodes"] > 0).sum()) for config in configs)
    return {"truncated": cut, "config_ids": " ".join(config["config_id"] for config in configs)}


@dataclass(frozen=True)
class Exact:
    rule: ClassVar[str] = "exact"

    published: str
    ours: float

    def judge(self, evidence: Evidence) -> Row:
        digits = len(self.published.partition(".")[2])
        return {"ours": self.ours, "verdict": _verdict(f"{self.ours:.{digits}f}" == self.published)}


@dataclass(frozen=True)
class Value:
    """The paper's mean lies from `lowest` to `highest`: one number if it is printed, a range if it is not."""

    rule: ClassVar[str] = "value"

    published: str
    lowest: float
    highest: float
    setup: Setup
    measure: Measure

    def judge(self, evidence: Evidence) -> Row:
        sample, config = evidence.sample(self.setup, self.measure, PAPER_RUNS)
        n, mean, sd = mean_interval(sample.values)[:3]
        half, reach = (t_quantile(n - 1) * sd * math.sqrt(share) for share in (1 / n, 1 / n + 1 / PAPER_RUNS))
        return _about(evidence, config) | {
            "ours": mean,
            "low": mean - half,
            "high": mean + half,
            "ten_run_low": mean - reach,
            "ten_run_high": mean + reach,
            "n": n,
            "verdict": _verdict(mean - reach <= self.highest and self.lowest <= mean + reach),
        }


@dataclass(frozen=True)
class Direction:
    """The mean of `setup` less that of `against` is published as below or above zero."""

    rule: ClassVar[str] = "direction"

    published: Literal["< 0", "> 0"]
    setup: Setup
    against: Setup
    measure: Measure

    def judge(self, evidence: Evidence) -> Row:
        sample, config = evidence.sample(self.setup, self.measure, RUNS_FOR_A_DIRECTION)
        other, other_config = evidence.sample(self.against, self.measure, RUNS_FOR_A_DIRECTION)
        if any(config[name] != other_config[name] for name in _revisions(self.setup, self.against)):
            raise NotTested("Its two sides were run by different revisions.")
        paired, sign = sample.seeds.tolist() == other.seeds.tolist(), 1 if self.published == "> 0" else -1
        found = difference_interval(sample.values, other.values, paired=paired)
        if found.no_interval:
            found = found._replace(low=found.difference, high=found.difference)
        nearest, farthest = sorted((sign * found.low, sign * found.high))
        row: Row = _about(evidence, config, other_config) | {
            "ours": found.difference,
            "low": found.low,
            "high": found.high,
            "n": min(len(sample.values), len(other.values)),
            "verdict": _verdict(nearest > 0),
        }
        if nearest <= 0:
            row["note"] = "We find the opposite." if farthest < 0 else "No difference shows."
            if error := math.hypot(sample.values.std(ddof=1), other.values.std(ddof=1)) / math.sqrt(PAPER_RUNS):
                chance = special.ndtr(sign * found.difference / error)
                row["note"] += f" Two means of {PAPER_RUNS} runs fall in the published order {chance:.0%} of the time."
        return row


def _revisions(setup: Setup, against: Setup) -> list[str]:
    return ["env_revision"] + ["algorithm_revision"] * (setup.algorithm.name == against.algorithm.name)


@dataclass(frozen=True)
class Untestable:
    """A `measured` difference is shown beside the claim, and judges nothing."""

    rule: ClassVar[str] = "none"

    published: str
    measured: Direction | None = None

    def judge(self, evidence: Evidence) -> Row:
        return (self.measured.judge(evidence) if self.measured else {}) | {"verdict": NOT_TESTED, "note": ""}
