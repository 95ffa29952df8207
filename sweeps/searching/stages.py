"""What a search keeps with each of its stages, so that it can go on from them."""

from dataclasses import dataclass, field
from typing import Any

from lcs_core import InputError
from lcs_core.store.reader import StoredStage
from lcs_core.store.seeds import Seeds
from lcs_core.store.stages import Role

from .space import Point, Setting, Space


@dataclass(frozen=True)
class SearchStage:
    """Settings that run on the same seeds. docs/store.md describes the stored form."""

    role: Role
    number: int  # among those of its role and ending, from 0
    settings: list[Setting | None]  # None stands for a point whose values the algorithm refused
    seeds: Seeds
    runs: int  # for each task
    ending: str = ""  # of a race or a scoring: the budget that it ends. Rounds serve every budget
    budget: dict[str, int] = field(default_factory=dict)  # the settings that stop a slow run
    points: list[Point] = field(default_factory=list)  # of a round: what the sampler proposed

    @property
    def details(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "role"} | {"seeds": self.seeds.json}


def search_stages(stored: list[StoredStage], space: Space) -> list[SearchStage]:
    """Oldest first, and each once. Their settings are planned again, so an edited one could name any code."""
    found: dict[tuple[object, ...], SearchStage] = {}
    for each in stored:
        details = {
            name: each.stage.details[name] for name in ("number", "settings", "runs", "ending", "budget", "points")
        }
        stage = SearchStage(each.stage.role, seeds=Seeds.from_json(each.stage.details["seeds"]), **details)
        limits = [key in ("budget.episodes", "budget.steps") and type(n) is int for key, n in stage.budget.items()]
        if not all(limits) or not all(setting is None or space.holds(setting) for setting in stage.settings):
            raise InputError(f"{each.plan.path} is a stage of this search, with settings that are not in its space")
        found.setdefault((stage.role, stage.ending, stage.number), stage)
    return list(found.values())
