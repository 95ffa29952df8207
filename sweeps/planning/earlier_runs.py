"""Finding the stored runs that a plan would have continued, had no default been corrected since."""

import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from lcs_analysis.store.schema import Planned, flat_parameters
from lcs_core.errors import count

from .plan import Plan


def earlier_runs_notice(plan: Plan, stored: Mapping[str, Planned]) -> str | None:
    """If new configurations differ from stored ones by corrected defaults alone, the overrides that continue those."""
    new = [config for config in plan.configs if config.config_id not in stored]
    others = stored.keys() - {config.config_id for config in plan.configs}
    if not (plan.corrected and new and others):
        return None
    earlier = defaultdict(list)
    for config_id in sorted(others):
        rest, corrected = _split(stored[config_id], plan)
        earlier[rest].append(corrected)
    overrides, affected = set(), 0
    for config in new:
        rest, corrected = _split(config, plan)
        for values in earlier.get(rest, [])[:1]:
            differing = {key: value for key, value in values.items() if corrected.get(key) != value}
            overrides |= {as_override(key, value) for key, value in differing.items()}
            affected += bool(differing)
    if not overrides:
        return None
    return (
        f"The folder has {count(affected, 'configuration')} that differ from these only by a default that has been "
        f"corrected. Tables keep the two apart. To continue those instead, add: {' '.join(sorted(overrides))}"
    )


def as_override(key: str, value: Any) -> str:
    return f"{key}={value if isinstance(value, str) else json.dumps(value)}"


def _split(config: Planned, plan: Plan) -> tuple[str, dict[str, Any]]:
    """All else that identifies it, and its values of the corrected keys."""
    parts = [
        part._replace(parameters=plan.neutral.get(part.target, {}) | part.parameters, path=None)
        for part in config.components
    ]
    flat = flat_parameters(parts[0], parts[1], json.loads(config.budget), json.loads(config.record), config.protocol)
    corrected = {key: flat.pop(key) for key in plan.corrected & flat.keys()}
    return json.dumps([[(part.target, part.revision) for part in parts], flat], sort_keys=True), corrected
