"""Choosing some of a folder's configurations."""

from collections.abc import Iterable

import pandas as pd

from lcs_core import InputError

from ..frames import swept_settings as sweep
from ..frames.metrics import check_metric
from ..frames.results import Results
from .summary import summary_of


def select(configs: pd.DataFrame, wanted: Iterable[str]) -> pd.DataFrame:
    """The rows that have, for each "KEY=VALUE,VALUE", one of its values. A key may be given more than once."""
    settings = sweep.settings_of(configs).assign(config_id=lambda frame: frame.index)
    allowed: dict[str, pd.Series] = {}
    for text in [wanted] if isinstance(wanted, str) else wanted:
        name, equals, values = (part.strip() for part in text.partition("="))
        if not (name and equals):
            raise InputError(f"A selection is KEY=VALUE, such as env=woods1,woods7, not '{text}'")
        is_one_value = name in settings and values in set(settings[name])  # with a comma of its own
        for value in [values] if is_one_value else values.split(","):
            allowed[name] = allowed.get(name, False) | sweep.matching(settings, {name: value.strip()})
    chosen = configs[pd.DataFrame(allowed, index=settings.index).all(axis="columns").to_numpy()]
    if allowed and chosen.empty:
        raise InputError(f"No configuration has the selected values of {' and '.join(allowed)} together")
    return chosen


def parse_baseline(baseline: Iterable[str]) -> dict[str, str]:
    wanted: dict[str, str] = {}
    for setting in [baseline] if isinstance(baseline, str) else baseline:
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not (name and equals):
            raise InputError(f"A baseline is KEY=VALUE, such as algorithm.tau=0.1, not '{setting}'")
        if wanted.setdefault(name, value) != value:
            raise InputError(f"The baseline gives {name} two values: {wanted[name]} and {value}")
    return wanted


def selected_summary(results: Results, metric: str | None, rows: pd.DataFrame | None) -> pd.DataFrame:
    """The summary of the configurations of these `rows`, or of all."""
    configs, outcomes = results.configs, results.outcomes
    if metric is not None:
        check_metric(outcomes, metric)
    if rows is not None:
        chosen = sweep.settings_of(rows).index
        configs, outcomes = (frame[frame["config_id"].isin(chosen)] for frame in (configs, outcomes))
    if configs.empty:
        raise InputError(f"{results.path} has no such configuration")
    return summary_of(configs, outcomes, metric, results.cells)
