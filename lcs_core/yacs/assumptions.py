"""What YACS assumes of a world (section 6), and what to tell the user where that does not hold."""

from ..envs.task import is_single_step, true_model_of
from ..interfaces import Environment


def warnings_for(environment: Environment, max_situations: int) -> list[str]:
    if model := true_model_of(environment):
        return [*model.obstacles("YACS"), *_crowding(model.situations, max_situations)]
    if is_single_step(environment):
        return [
            "YACS learns how actions change the situation, and values situations by their rewards. In a single-step "
            "task an answer changes nothing, so its model is trivial and its accuracy stays at chance."
        ]
    return [
        "YACS can build a complete model only if the observation and the action determine the next observation. "
        "This environment's transitions are not known, so `knowledge` is not measured; "
        "watch `oscillating_classifiers`, which stays above 0 where they do not."
    ]


def _crowding(situations: int, max_situations: int) -> list[str]:
    if situations <= max_situations:
        return []
    shown = f"{situations:,}" if situations < 10**9 else f"about 2^{situations.bit_length() - 1}"
    return [
        f"YACS remembers at most max_situations={max_situations} situations, and this world has more: {shown}. "
        "It tests conflicts on those that it remembers, and its policy can only plan through them."
    ]
