"""From a claim as it is written to the cells, the metric and the range that it is about."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from typing import Any, Literal

from lcs_analysis.claims.record import Claim, Side
from lcs_analysis.frames.reading import some
from lcs_core import InputError, Parameters, parameter
from lcs_core.errors import suggest

from ..config.values import Settings
from .cells import Cells, NoSuchTask, is_selection
from .study_file import mapping, read_settings

_COMPARISONS = ("better", "worse", "less", "more", "same")
_ABOUT_THE_METRIC = ("metric", "curve", "at", "area", "time_to", "stay")


@dataclass(frozen=True, kw_only=True)
class Written(Parameters):
    """The keys of a claim, beside those that choose its tasks."""

    says: str = parameter("", "The claim in words")
    source: str = parameter("", "Where it is published. An override that changes its experiment leaves it not tested")
    note: str = parameter("", "What a reader must know, such as the cause of a difference")
    arm: Any = parameter(None, "The arm of which a value or a range is claimed")
    value: Any = parameter(None, "The claimed mean or exact figure")
    tolerance: float = parameter(0.0, "How far from the value the mean may be", low=0)
    range: Any = parameter(None, "[LOW, HIGH] in place of a value. Either end may be null")
    of_runs: int | None = parameter(None, "The claimed figure is itself a mean of so many runs", low=1)
    exact: str | None = parameter(None, "The task's figure that the value is claimed to be, such as optimal_steps")
    better: Any = parameter(None, "The arm that is better than the other")
    worse: Any = parameter(None, "The arm that is worse")
    less: Any = parameter(None, "The arm that has less of the metric")
    more: Any = parameter(None, "The arm that has more")
    than: Any = parameter(None, "The other arm")
    same: Any = parameter(None, "[ARM, ARM], which differ by the margin at most")
    margin: float = parameter(0.0, "Of `same`: the most by which they differ. Of a direction: the least", low=0)
    metric: str | None = parameter(None, "What is claimed of (null: the study's metric)")
    curve: str | None = parameter(None, "The curve for at, area and time_to (null: the metric's own)")
    at: int | None = parameter(None, "Take the curve's value at this episode or step", low=1)
    area: Any = parameter(None, "Take its mean height: true for the whole run, or up to this episode or step")
    time_to: float | None = parameter(None, "Take the time at which it reaches this value")
    stay: bool = parameter(False, "With time_to: the time from which it stays there")
    tasks: Literal["each", "mean"] = parameter("each", "Of several tasks, it holds in each, or of the mean over them")
    precision: float | None = parameter(None, "In place of the study's precision", above=0)
    published: Any = parameter(None, "The claimed figure as it is to be shown")
    untested: str = parameter("", "Why it cannot be judged. What it names is still measured")


def read_claim(name: str, keys: Settings, cells: Cells) -> Claim:
    selection = {key: value for key, value in keys.items() if is_selection(key)}
    written = read_settings(Written, {key: value for key, value in keys.items() if key not in selection})
    kinds = [kind for kind in (*_COMPARISONS, "value", "range") if getattr(written, kind) is not None]
    if len(kinds) > 1 or not (kinds or written.untested):
        found = f"has {' and '.join(kinds)}" if kinds else "claims nothing"
        raise InputError(f"it {found}. Give it one of value, range, {', '.join(_COMPARISONS)}")
    claim = Claim(
        name,
        written.says or name,
        "none",
        tasks=written.tasks,
        of_runs=written.of_runs,
        family=cells.file.path.stem,
        precision=written.precision or cells.file.heading.precision,
        untested=written.untested,
        source=written.source,
        note=written.note,
    )
    try:
        for kind in kinds:
            _check_companions(kind, written, keys)
            read = _exact if written.exact else _comparison if kind in _COMPARISONS else _value
            claim = read(claim, kind, written, selection, cells)
            if written.tasks == "mean" and len(claim.parts) < 2:
                raise NoSuchTask("a mean over tasks needs several", cells.file.typed)
    except NoSuchTask as error:
        if not cells.file.typed.keys() & error.keys:
            raise
        claim = replace(claim, untested=f"The command leaves out what it needs: {error}.")
    if written.published is not None:
        claim = replace(claim, published=str(written.published))
    if written.untested:
        return replace(claim, rule="none")
    changed = cells.changed_by_the_command([side.cell for part in claim.parts for side in part], selection)
    changed += [key for key in cells.file.typed_own if key.startswith(f"claims.{name}.")]
    if changed and claim.source:
        return replace(claim, untested=f"The command changes {', '.join(changed)}, so this is not its experiment.")
    return claim


def _check_companions(kind: str, written: Written, keys: Settings) -> None:
    """A key that would be passed over in silence is a mistake."""
    needed = {"same": ["margin"], "value": [], "range": []}.get(kind, ["than"])
    allowed = {"same": ["margin"], "value": ["arm", "tolerance", "exact"], "range": ["arm"]}.get(
        kind, ["than", "margin"]
    )
    for key in (key for key in needed if keys.get(key) is None):
        raise InputError(f"`{kind}` needs `{key}`")
    for key in sorted(keys.keys() & {"arm", "tolerance", "exact", "than", "margin"} - set(allowed)):
        raise InputError(f"`{key}` does not go with `{kind}`")
    for key in (key for key in (*_ABOUT_THE_METRIC, "of_runs") if written.exact and key in keys):
        raise InputError(f"`{key}` does not go with `exact`")


def _exact(claim: Claim, kind: str, written: Written, selection: Settings, cells: Cells) -> Claim:
    """It holds to the digits that are written."""
    value = _number("value", written.value)
    half = written.tolerance or float(Decimal(5).scaleb(int(Decimal(str(written.value)).as_tuple().exponent) - 1))
    found = cells.select(written.arm, selection)
    figure = cells.exact_figure(found, str(written.exact))
    claim = replace(claim, rule="exact", published=str(written.value), lowest=value - half, highest=value + half)
    changed = [key for key in cells.changed_by_the_command(found[:1], selection) if key.startswith("env")]
    if changed and claim.source:
        claim = replace(claim, untested=f"The command changes {', '.join(changed)}, so this is not its task.")
    return replace(claim, exact=figure)


def _value(claim: Claim, kind: str, written: Written, selection: Settings, cells: Cells) -> Claim:
    lowest: float | None
    highest: float | None
    if kind == "value":
        value, tolerance = _number("value", written.value), written.tolerance
        lowest, highest = value - tolerance, value + tolerance
        published = f"{written.value} ± {tolerance:g}" if tolerance else str(written.value)
    else:
        if not isinstance(ends := written.range, list) or len(ends) != 2 or ends == [None, None]:
            raise InputError(f"range must be [LOW, HIGH], of which one may be null, not {ends!r}")
        lowest, highest = (None if end is None else _number("range", end) for end in ends)
        if lowest is not None and highest is not None and lowest > highest:
            raise InputError(f"the range from {ends[0]} to {ends[1]} holds no value")
        published = f"{ends[0]} to {ends[1]}"
        if None in ends:
            published = f"at most {ends[1]}" if lowest is None else f"at least {ends[0]}"
    if written.arm is None and len(cells.arms) > 1:
        raise InputError(f"`{kind}` needs `arm`: one of {', '.join(cells.arms)}")
    claim = replace(claim, rule="value", published=published, lowest=lowest, highest=highest)
    return replace(claim, parts=[[side] for side in _sides(written.arm, written, selection, cells)[0]])


def _comparison(claim: Claim, kind: str, written: Written, selection: Settings, cells: Cells) -> Claim:
    named = written.same if kind == "same" else [getattr(written, kind), written.than]
    if not isinstance(named, list) or len(named) != 2:
        raise InputError(f"same must list two arms, as in [one, other], not {named!r}")
    (first, first_keys), (second, second_keys) = (_sides(side, written, selection, cells) for side in named)
    parts = _pairs(first, second, first_keys | second_keys, cells)
    if len(parts) < max(len(first), len(second)):
        tasks = some(cells.recorded(part[0].cell).task for part in parts)
        claim = replace(claim, note=f"It is judged on the tasks that both arms have: {tasks}. {claim.note}".strip())
    if all(len({(cells.planned[side.cell].identity, side.metric) for side in part}) == 1 for part in parts):
        claim = replace(claim, untested=claim.untested or "Its two arms are one configuration, with the same runs.")
    margin = written.margin
    if kind == "same":
        return replace(claim, rule="same", published=f"0 ± {margin:g}", lowest=-margin, highest=margin, parts=parts)
    is_less = kind == "less"
    if kind in ("better", "worse"):
        directions = {cells.metric(side).better for part in parts for side in part}
        if None in directions or len(directions) > 1:
            raise InputError(f"neither less nor more {parts[0][0].metric} is better throughout. Write less or more")
        is_less = (directions == {"less"}) == (kind == "better")
    if is_less:
        return replace(claim, rule="direction", published=f"< {0 - margin:g}", highest=-margin, parts=parts)
    return replace(claim, rule="direction", published=f"> {margin:g}", lowest=margin, parts=parts)


def _sides(named: Any, written: Written, selection: Settings, cells: Cells) -> tuple[list[Side], set[str]]:
    """Of an arm's name, or of a mapping with its `arm` and what else it has of its own. Also the keys that it chose."""
    own = mapping(named) if isinstance(named, dict) else {"arm": named}
    chosen = {key: value for key, value in own.items() if is_selection(key)}
    for key in own.keys() - chosen.keys() - {"arm", *_ABOUT_THE_METRIC}:
        raise InputError(f"unknown key '{key}' of a side; {suggest(key, ['arm', 'env', *_ABOUT_THE_METRIC])}")
    written = replace(written, **{key: own[key] for key in _ABOUT_THE_METRIC if key in own})
    sides = [Side(cell, _metric(written, cell, cells)) for cell in cells.select(own.get("arm"), selection | chosen)]
    for side in sides:
        cells.metric(side)
    return sides, set(chosen)


def _metric(written: Written, cell: int, cells: Cells) -> str:
    name = written.metric or cells.own_metric(cell)
    asked = [key for key in ("at", "area", "time_to") if getattr(written, key) is not None]
    if len(asked) > 1 or (written.curve and not asked) or (written.stay and asked != ["time_to"]):
        raise InputError("a curve is judged by one of at, area and time_to, and `stay` goes with time_to")
    if not asked:
        return name
    curve = written.curve or cells.metric(Side(cell, name), may_be_curve=True).curve or name
    if written.at:
        return f"{curve}@{written.at}"
    if written.time_to is not None:
        return f"time_to_{'stay_' if written.stay else ''}{curve}@{written.time_to:.12g}"
    if type(written.area) not in (bool, int) or written.area < 1:
        raise InputError(f"area must be true, or the episode or step up to which it is taken, not {written.area!r}")
    return f"area_{curve}" if written.area is True else f"area_{curve}@{written.area}"


def _pairs(first: Sequence[Side], second: Sequence[Side], chosen: set[str], cells: Cells) -> list[list[Side]]:
    """Task by task, apart from the keys in which the sides are meant to differ."""
    if len(first) == len(second) == 1:
        pairs = [[first[0], second[0]]]
    else:
        others = {cells.task(side.cell, chosen): side for side in second}
        pairs = [[side, others[task]] for side in first if (task := cells.task(side.cell, chosen)) in others]
        if not pairs or len(others) < len(second):
            raise InputError("its two sides do not pair up task by task. Choose one task for each, as with env: NAME")
    if any(one == other for one, other in pairs):
        raise InputError("it compares an arm with itself")
    return pairs


def _number(key: str, value: Any) -> float:
    """Text keeps the digits that YAML would drop, as in "3.10"."""
    try:
        number = float(Decimal(str(value)))
    except (InvalidOperation, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{key} must be a number, not {value!r}")
    return number
