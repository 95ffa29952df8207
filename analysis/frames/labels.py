"""Short names for settings, configurations and tasks. Those of a design's configurations are by config_id."""

import unicodedata
from collections.abc import Sequence

import pandas as pd

from .declarations import declared_in
from .design import Design
from .reading import rounded_texts

_GREEK = {unicodedata.name(letter).split()[-1].lower(): letter for letter in "αβγδεζηθικμνξπρστυφχψω"}
_FULL_LABELS_UP_TO = 2


def short_name(frame: pd.DataFrame, column: str, symbols: bool = True) -> str:
    """Such as "τ", or "tau". Only the algorithm's parameters lose their prefix, so no two columns share a name."""
    name = column.removeprefix("algorithm.")
    if not symbols or name == column:
        return name
    declared = {each.algorithm.symbols[name] for each in declared_in(frame) if name in each.algorithm.symbols}
    return declared.pop() if len(declared) == 1 else _GREEK.get(name, name)


def labels(design: Design, symbols: bool = True, without: Sequence[str] = ()) -> pd.Series:
    """Such as "τ=0.1, γ=0.5". The environment's name is left out, and so are the settings that follow from it.

    With more than two axes, a parameter at its default is left out too, and so is one that a preset's name implies.
    """
    axes, algorithms = design.axes.drop(columns=list(without), errors="ignore"), design.algorithms
    shown = [name for name in design.factors if name in axes and name != "algorithm"]
    hidden = axes[shown].isna()
    for name in shown:
        if name in design.task_columns:
            hidden[name] |= ~_varies_in_its_env(design, name)
        if len(shown) > _FULL_LABELS_UP_TO or name.startswith("record."):
            hidden[name] |= design.at_default[name]
        follows_the_preset = "algorithm_option" in axes and name.startswith("algorithm.")
        if follows_the_preset and axes[name].groupby(algorithms).nunique(dropna=False).max() == 1:
            hidden[name] |= design.at_default[name] | (algorithms != design.axes["algorithm"])
    parts = [
        (f"{short_name(design.configs, name, symbols)}=" + rounded_texts(axes[name])).mask(hidden[name], "")
        for name in shown
    ]
    if "env_option" in axes:
        parts.insert(0, axes["env_option"])
    if ("algorithm" in axes and algorithms.nunique() > 1) or hidden.all(axis=None):
        parts.insert(0, algorithms)
    return _joined(parts).replace("", "defaults")


def method_names(design: Design, symbols: bool = True) -> pd.Series:
    """A method is all of a configuration but its task."""
    return labels(design, symbols, [*design.task_columns, "env_option"])


def task_names(design: Design) -> pd.Series:
    """The environment, and what tells its tasks apart."""
    details = [
        (f"{name.removeprefix('env.')}=" + rounded_texts(column)).where(column.notna() & is_shown, "")
        for name, column in design.axes[design.task_columns].items()
        if (is_shown := _varies_in_its_env(design, name)).any()
    ]
    return _joined([design.envs.astype("str"), *details])


def _varies_in_its_env(design: Design, name: str) -> pd.Series:
    return design.axes[name].groupby(design.envs).transform("nunique", dropna=False) > 1


def _joined(parts: list[pd.Series]) -> pd.Series:
    rows = zip(*(part.tolist() for part in parts), strict=True)
    return pd.Series([", ".join(filter(None, row)) for row in rows], parts[0].index, "str")
