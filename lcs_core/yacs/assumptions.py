"""What YACS assumes of a world (section 6), and what to tell the user where that does not hold."""

from ..envs.boolean import BooleanTask
from ..envs.grid.knowledge import is_plain_grid, look_alikes
from ..envs.grid.world import GridWorld
from ..interfaces import Environment


def warnings_for(environment: Environment, max_situations: int) -> list[str]:
    if is_plain_grid(environment):
        return [*look_alikes(environment, "YACS"), *_slips(environment), *_crowding(environment, max_situations)]
    if isinstance(environment, BooleanTask):
        return [
            "YACS learns how actions change the situation, and values situations by their rewards. In a single-step "
            "task an answer changes nothing, so its model is trivial and its accuracy stays at chance."
        ]
    return [
        "YACS can build a complete model only if the observation and the action determine the next observation. "
        "This environment's transitions are not known, so `knowledge` is not measured; "
        "watch `oscillating_classifiers`, which stays above 0 where they do not."
    ]


def _slips(world: GridWorld) -> list[str]:
    if world.slip == 0:
        return []
    return [
        f"YACS cannot keep a complete model, because moves slip (slip={world.slip:g}) and it takes every surprise for "
        "a fault in a classifier. Knowledge is measured against the moves as they are without a slip."
    ]


def _crowding(world: GridWorld, max_situations: int) -> list[str]:
    views = len(world.layout.distinct_views[0])
    if views << world.irrelevant_bits <= max_situations:
        return []
    settings = f" under 2^{world.irrelevant_bits} settings of the irrelevant bits" if world.irrelevant_bits else ""
    return [
        f"YACS remembers at most max_situations={max_situations} situations, and this world has more: {views:,} views"
        f"{settings}. It tests conflicts on those that it remembers, and its policy can only plan through them."
    ]
