"""Reading the settings that go to `sbatch`."""

import math
import re
from collections.abc import Mapping
from typing import Any

from lcs_core.errors import ParameterError

from .values import Sweep

_SECONDS_IN = {"d": 86_400, "h": 3_600, "m": 60, "s": 1}
_TIME_FORMS = (
    r"(?P<m>\d+)(:(?P<s>\d+))?",
    r"(?P<h>\d+):(?P<m>\d+):(?P<s>\d+)",
    r"(?P<d>\d+)-(?P<h>\d+)(:(?P<m>\d+)(:(?P<s>\d+))?)?",
    r"((?P<d>\d+)d)?((?P<h>\d+)h)?((?P<m>\d+)m)?",
)

# Options of sbatch that the array depends on, each with what to do instead.
_TAKEN = {
    "array": "Set cluster.jobs, and cluster.workers to limit how many run at once",
    **dict.fromkeys(("cpus-per-task", "nodes", "ntasks", "ntasks-per-node"), "Each job is one task; set cluster.cpus"),
    **{name: f"Set cluster.{name}" for name in ("time", "partition", "account")},
    **dict.fromkeys(("output", "error", "open-mode"), "Set cluster.logs"),
    **dict.fromkeys(("requeue", "no-requeue", "signal"), "Set cluster.requeues"),
    "job-name": "The name is how a sweep finds its jobs again; use the option comment",
    **dict.fromkeys(("cluster", "clusters"), "Set the variable SLURM_CLUSTERS, which squeue reads too"),
    **dict.fromkeys(("wrap", "wait", "parsable", "quiet", "test-only"), "lcs submits the jobs and follows them itself"),
}


def minutes_in(time: str) -> int:
    """A time limit in one of SLURM's forms or with units, rounded up to minutes as SLURM does."""
    match = next(filter(None, (re.fullmatch(form, time.strip(), re.ASCII) for form in _TIME_FORMS)), None)
    parts = match.groupdict("0") if match and len(time) < 30 else {}
    if seconds := sum(int(number) * _SECONDS_IN[unit] for unit, number in parts.items()):
        return math.ceil(seconds / 60)
    raise ParameterError("time", f"must be a time such as 90 (minutes), 1:30:00, 2-12:00:00, 4h or 2d, not '{time}'")


def overridden(settings: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """A cluster's settings, where `options` and `options.NAME` add to the options, and commas make SLURM's lists."""
    merged = dict(settings)
    for key, value in overrides.items():
        name, dot, option = key.partition(".")
        if name in ("options", "partition") and isinstance(value, Sweep):
            value = ",".join(map(str, value.values))
        if name == "options" and (dot or isinstance(value, Mapping)):
            earlier = merged["options"] if isinstance(merged.get("options"), Mapping) else {}
            key, value = name, {**earlier, **({option: value} if dot else value)}
        merged[key] = value
    return merged


def option_name(written: object) -> str:
    return str(written).removeprefix("--").replace("_", "-")


def sbatch_options(options: Any) -> dict[str, str | None]:
    """The value of each further option, by its name without the leading dashes. A plain flag has None."""
    if not isinstance(options, Mapping):
        raise ParameterError("options", "takes sbatch's options by name, as in cluster.options.mem=4G")
    checked: dict[str, str | None] = {}
    for written, value in options.items():
        key, name = f"options.{written}", option_name(written)
        if not re.fullmatch(r"[a-z][a-z\d-]+", name):
            raise ParameterError(key, "is not the long name of an option of sbatch, such as mem or qos")
        if name in _TAKEN:
            raise ParameterError(key, f"cannot be set. {_TAKEN[name]}")
        if isinstance(value, Mapping):
            raise ParameterError(key, "must be text, a number, a list, or true for an option without a value")
        if value is None or value is False:
            checked.pop(name, None)
        else:
            values = value if isinstance(value, list) else [value]
            checked[name] = None if value is True else ",".join(map(str, values))
    return checked
