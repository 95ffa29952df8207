"""Finding the settings that a sweep varied, and naming configurations by them."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lcs_core.errors import InputError, suggest

from .declarations import Declared, declared_by_row, declared_in, plan_order
from .metrics import OPTIONS, is_setting
from .reading import rounded_texts, text_of

_FOLLOW_THE_ENV = ("env.cells", "env.path")
_GREEK = {unicodedata.name(letter).split()[-1].lower(): letter for letter in "αβγδεζηθικμνξπρστυφχψω"}
_FULL_LABELS_UP_TO = 2
_GRID_LEVELS = 7


def settings_of(frame: pd.DataFrame) -> pd.DataFrame:
    """Every setting of each configuration that a frame of runs or of configurations has, indexed by config_id."""
    if "config_id" not in frame:
        raise InputError("The frame needs a config_id column, as `runs` and `configs` have")
    first = frame.loc[~frame["config_id"].duplicated()].set_index("config_id")
    return first[[name for name in first if is_setting(name) and name not in _FOLLOW_THE_ENV]]


def swept(frame: pd.DataFrame) -> pd.DataFrame:
    """`env`, `algorithm` and the settings that vary, for each configuration, indexed by config_id.

    A parameter is empty where it has no effect. Revisions count as settings, and so do `record.*` and parameters
    without effect where nothing else would tell two configurations apart. The options that were typed are there
    where they say more than `algorithm` and `env` do.
    """
    settings = settings_of(frame)
    varying = [name for name in settings if name not in ("env", "algorithm", *OPTIONS) and _varies(settings, name)]
    active = without_idle(settings, varying)
    # A revision ends with the checksums of the files that arguments name, and those vary with the arguments.
    revisions = [name for name in varying if name in ("algorithm_revision", "env_revision")]
    active = active.assign(**{name: active[name].map(lambda text: str(text).partition(" ")[0]) for name in revisions})
    named = [name for name in ("env", "algorithm") if name in settings]
    axes = active[named + [name for name in varying if not name.startswith("record.") and _varies(active, name)]]
    for name in varying:
        if (told_apart := _distinct(axes)) == len(axes):
            break
        if _distinct(wider := axes.assign(**{name: settings[name]})) > told_apart:
            axes = wider
    if {"algorithm", "algorithm_option"} <= {*settings} and (
        settings["algorithm_option"] != settings["algorithm"]
    ).any():
        axes.insert(axes.columns.get_loc("algorithm") + 1, "algorithm_option", settings["algorithm_option"])
    if {"env", "env_option"} <= {*settings} and task_columns(axes) != ["env"] and _varies(settings, "env_option"):
        axes.insert(1, "env_option", settings["env_option"])
    return axes


def factors(axes: pd.DataFrame) -> pd.DataFrame:
    """Without the options' names, from which other settings follow."""
    return axes.drop(columns=list(OPTIONS), errors="ignore")


def algorithm_names(axes: pd.DataFrame) -> pd.Series:
    """As the user typed them."""
    return axes["algorithm_option" if "algorithm_option" in axes else "algorithm"]


def _distinct(axes: pd.DataFrame) -> int:
    return len(axes.drop_duplicates()) if len(axes.columns) else 1


def _varies(settings: pd.DataFrame, name: str) -> bool:
    """Two algorithms that each keep their own γ are no sweep of γ, so values are compared within their owner."""
    column, owner = settings[name], next((each for each in ("env", "protocol") if name.startswith(each)), "algorithm")
    if column.nunique(dropna=False) < 2:
        return False
    is_shared = name.startswith("budget.") or name in ("protocol", "env.slip", "env.irrelevant_bits")
    if owner not in settings or (is_shared and column.nunique() > 1):
        return True
    if not (has_effect := column.notna()).all():
        has_effect |= ~idle_marks(settings, [name])[name]
    return bool((column[has_effect].groupby(settings[owner]).nunique(dropna=False) > 1).any())


def idle_marks(settings: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    """Whether the other settings of each configuration leave each of these parameters without effect."""
    return _from_declarations(settings, columns, Declared.is_idle, bool)


def without_idle(settings: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    """A copy in which these columns are empty wherever the other settings leave them without effect."""
    idle = idle_marks(settings, columns)
    return settings.assign(**{name: settings[name].mask(idle[name]) for name in columns if idle[name].any()})


def _defaults(axes: pd.DataFrame) -> pd.DataFrame:
    """The default in place of each value, and NaN where none is known."""
    return _from_declarations(axes, list(axes), lambda declared, name: declared.defaults.get(name, np.nan), object)


def _from_declarations(
    settings: pd.DataFrame, columns: Sequence[str], read: Callable[[Declared, str], Any], kind: type
) -> pd.DataFrame:
    """A cell per configuration and column. Most configurations share their declarations, which are read once."""
    positions: dict[Declared, int] = {}
    rows = [positions.setdefault(declared, len(positions)) for declared in declared_by_row(settings)]
    cells = [[read(declared, name) for name in columns] for declared in positions]
    return pd.DataFrame(cells, columns=list(columns), dtype=kind).take(rows).set_axis(settings.index)


def at_default(axes: pd.DataFrame) -> pd.DataFrame:
    """Whether each value is its parameter's default."""
    return axes.astype(object).eq(_defaults(axes))


def distance_from_defaults(axes: pd.DataFrame) -> pd.Series:
    """The count of settings that are not at their default, plus a fraction for how far off the numbers are."""
    axes = factors(axes)
    numbers = axes.select_dtypes("number")
    defaults = _defaults(axes)[numbers.columns].apply(pd.to_numeric, errors="coerce")
    gaps = (numbers - defaults.astype(float)).abs()
    fraction = (gaps / gaps.max()).sum(axis="columns") / (1 + len(axes.columns))
    return (axes.notna() & ~at_default(axes)).sum(axis="columns") + fraction


def precedence(axes: pd.DataFrame) -> pd.Series:
    """Places that settle any tie, whatever the order of the rows: nearest the defaults, then first asked for."""
    keys = pd.DataFrame({"distance": distance_from_defaults(axes), "asked": plan_order(axes)})
    order = keys.loc[in_order(axes.sort_index())].sort_values(["distance", "asked"], kind="stable").index
    return pd.Series(order.get_indexer(axes.index), index=axes.index)


def is_sampled(frame: pd.DataFrame) -> bool:
    """Whether most configurations have values of their own in two settings or more, as in a sample or a search."""
    settings = settings_of(frame)
    most = settings.groupby("env").size().max() if "env" in settings else len(settings)
    distinct = settings.select_dtypes("number").nunique().sort_values().to_numpy()[-2:]
    return bool(len(distinct) == 2 and distinct[0] > _GRID_LEVELS and distinct.prod() > 4 * most)


def task_columns(axes: pd.DataFrame) -> list[str]:
    """The axes that change the problem. Configurations are ranked and compared only where these agree."""
    return [name for name in axes if name.startswith("env") and name != "env_option"]


def group_numbers(axes: pd.DataFrame, columns: Iterable[str]) -> pd.Series:
    """Configurations that agree on these columns share a number. Numbers follow the order of appearance."""
    if not (columns := list(columns)):
        return pd.Series(0, index=axes.index)
    return axes.groupby(columns, dropna=False, sort=False).ngroup()


def short_name(frame: pd.DataFrame, column: str, symbols: bool = True) -> str:
    """Such as "τ", or "tau". Only the algorithm's parameters lose their prefix, so no two columns share a name."""
    name = column.removeprefix("algorithm.")
    if not symbols or name == column:
        return name
    declared = {part.symbols[name] for part in declared_in(frame) if name in part.symbols}
    return declared.pop() if len(declared) == 1 else _GREEK.get(name, name)


def labels(axes: pd.DataFrame, symbols: bool = True) -> pd.Series:
    """A short name for each row of `swept`, such as "τ=0.1, γ=0.5". The environment's name is left out.

    With more than two axes, a parameter at its default is left out too, and so is one that a preset's name implies.
    """
    named = ("env", "algorithm", *OPTIONS)
    shown = [name for name in axes if name not in named and axes[name].nunique(dropna=False) > 1]
    is_brief = np.array([len(shown) > _FULL_LABELS_UP_TO or name.startswith("record.") for name in shown], bool)
    hidden = axes[shown].isna() | (at_default(axes)[shown] & is_brief)
    if "algorithm_option" in axes and (own := [name for name in shown if name.startswith("algorithm.")]):
        follow = (axes.groupby("algorithm_option")[own].nunique(dropna=False).max() == 1).to_numpy()
        is_preset = (axes["algorithm_option"] != axes["algorithm"]).to_numpy()[:, None]
        hidden[own] |= (at_default(axes)[own] | is_preset) & follow
    parts = [
        (f"{short_name(axes, name, symbols)}=" + rounded_texts(axes[name])).mask(hidden[name], "").tolist()
        for name in shown
    ]
    if "env_option" in axes and axes["env_option"].nunique() > 1:
        parts.insert(0, axes["env_option"].tolist())
    if "algorithm" in axes and (algorithm_names(axes).nunique() > 1 or not shown):
        parts.insert(0, algorithm_names(axes).tolist())
    names = [", ".join(filter(None, row)) or "defaults" for row in zip(*parts, strict=True)]
    return pd.Series(names if parts else axes.index, index=axes.index, dtype="str")


def tasks_and_methods(frame: pd.DataFrame, symbols: bool = True) -> pd.DataFrame:
    """The names of each configuration's `task`, and of its `method`, which is all else about it. By config_id."""
    axes = swept(frame)
    own = [name for name in axes if name.startswith("env") and name != "env"]
    details = [
        (f"{name.removeprefix('env.')}=" + rounded_texts(axes[name])).where(axes[name].notna(), "")
        for name in task_columns(axes[own])
    ]
    tasks = [", ".join(filter(None, row)) for row in zip(axes["env"], *details, strict=True)]
    return pd.DataFrame({"task": tasks, "method": labels(axes.drop(columns=own), symbols)})


def matching(settings: pd.DataFrame, wanted: Mapping[str, Any]) -> pd.Series:
    """Which configurations have all these values. A value may be given as text, as on the command line."""
    found = pd.Series(True, index=settings.index)
    for name, value in wanted.items():
        if name not in settings:
            qualified = f"algorithm.{name}" if f"algorithm.{name}" in settings else name
            raise InputError(f"There is no setting '{name}'; {suggest(qualified, settings.columns)}")
        if name in ("algorithm", "env") and f"{name}_option" in settings:
            is_only_an_option = value in set(settings[f"{name}_option"]) - set(settings[name])
            name += "_option" * is_only_an_option
        present = settings[name].dropna().unique()
        equal = [candidate for candidate in present if _same(candidate, value)]
        equal = equal or settings.loc[rounded_texts(settings[name]) == text_of(value), name].dropna().tolist()
        if not equal and text_of(value) == "null" and settings[name].isna().any():
            found &= settings[name].isna()
            continue
        if not equal:
            choices = ", ".join(text_of(candidate) for candidate in present[:20]) + (", ..." * (len(present) > 20))
            raise InputError(f"No configuration has {name}={text_of(value)}; its values are: {choices}")
        found &= settings[name].isin(equal)
    return found


def _same(stored: Any, given: Any) -> bool:
    if isinstance(stored, bool | np.bool_):
        return text_of(stored) == text_of(given).lower()
    if isinstance(stored, str):
        return stored == text_of(given)
    return bool(pd.to_numeric(given, errors="coerce") == stored or text_of(stored) == given)


def is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.number) and not isinstance(value, bool)


def levels(column: pd.Series) -> list[Any]:
    """The values of a setting: numbers in rising order, and then words in the alphabet's."""
    return sorted(column.dropna().unique().tolist(), key=lambda v: (0, v, "") if is_number(v) else (1, 0, text_of(v)))


def in_order(axes: pd.DataFrame) -> pd.Index:
    """The index, sorted by each setting in turn."""
    ranks = [pd.Index(levels(column), dtype=object).get_indexer(column) for _, column in axes.items()]
    return axes.index[np.lexsort(ranks[::-1])] if ranks else axes.index
