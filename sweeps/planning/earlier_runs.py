"""Finding the stored runs that a plan would have continued, had no default been corrected since."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from lcs_core.store.schema import Planned, flat_parameters

from .plan import Plan


def earlier_runs_notice(plans: Sequence[Plan], stored: Mapping[str, Planned]) -> str | None:
    """For one command's plans. What one of them asks for is no earlier form of another."""
    asked = {config.config_id for plan in plans for config in plan.configs}
    overrides: set[str] = set()
    for plan in plans:
        elsewhere = asked - {config.config_id for config in plan.configs}
        overrides.update(continuing_overrides(plan, {name: stored[name] for name in stored.keys() - elsewhere}))
    if not overrides:
        return None
    return (
        "The folder has runs that differ from these only by a default that has been corrected since. Tables keep the "
        f"two apart. To continue those runs instead, add: {' '.join(sorted(overrides))}"
    )


def continuing_overrides(plan: Plan, stored: Mapping[str, Planned]) -> list[str]:
    """If new configurations differ from stored ones by corrected defaults alone, the overrides that continue those."""
    new = [config for config in plan.configs if config.config_id not in stored]
    others = stored.keys() - {config.config_id for config in plan.configs}
    if not (plan.corrected and new and others):
        return []
    earlier = defaultdict(list)
    for config_id in sorted(others):
        rest, corrected = _split(stored[config_id], plan)
        earlier[rest].append(corrected)
    overrides = set()
    for config in new:
        rest, corrected = _split(config, plan)
        for values in earlier.get(rest, [])[:1]:
            overrides |= {f"{key}={_text(value)}" for key, value in values.items() if corrected.get(key) != value}
    return sorted(overrides)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _split(config: Planned, plan: Plan) -> tuple[str, dict[str, Any]]:
    """All else that identifies it, and its values of the corrected keys."""
    parts = [
        part._replace(parameters=plan.neutral.get(part.target, {}) | part.parameters, path=None)
        for part in config.components
    ]
    flat = flat_parameters(parts[0], parts[1], json.loads(config.budget), json.loads(config.record), config.protocol)
    corrected = {key: flat.pop(key) for key in plan.corrected & flat.keys()}
    return json.dumps([[(part.target, part.revision) for part in parts], flat], sort_keys=True), corrected
