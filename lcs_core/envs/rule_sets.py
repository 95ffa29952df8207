"""The smallest known sets of rules that predict every payoff of a task."""

from ..declarations import Reference

OF_MAPS = {"woods1": 31, "woods2": 31, "maze4": 99, "maze5": 176, "maze6": 165, "woods14": 137}
"""The smallest cover of each action and payoff, over the views that occur, by a full search.

Lanzi's optimal populations, which come from a heuristic, have as many rules or one more.
"""


def smallest_rule_set(size: int | None) -> dict[str, Reference]:
    """As an entry of `declared_references`, if the size is known."""
    if size is None:
        return {}
    meaning = "The smallest rule set has the fewest rules that predict the payoff of every action in every situation."
    reference = Reference("smallest rule set", ("classifiers",), meaning=meaning, value=size, algorithms=("xcs",))
    return {"smallest_rule_set": reference}
