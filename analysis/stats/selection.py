"""Choosing some of a folder's configurations, as a command's options name them."""

from collections.abc import Iterable

import pandas as pd

from lcs_core import InputError

from ..frames.results import Results
from ..frames.settings import matching
from .searches import Search, searches_in


def pairs_in(texts: Iterable[str], what: str, example: str) -> list[tuple[str, str]]:
    found = []
    for text in [texts] if isinstance(texts, str) else texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals):
            raise InputError(f"A {what} is KEY=VALUE, such as {example}, not '{text}'")
        found.append((name, value))
    return found


def check_planned(results: Results) -> None:
    if results.configs.empty:
        raise InputError(f"{results.path} has no runs, and none are planned")


def chosen_search(results: Results, wanted: Iterable[str]) -> Search | None:
    """The one that "search=ID" names, by the beginning of its id."""
    ids = [value for name, value in pairs_in(wanted, "selection", "env=woods1,woods7") if name == "search"]
    searches = searches_in(results) if ids else []
    if ids and len(found := [search for search in searches if all(map(search.id.startswith, ids))]) != 1:
        known = ", ".join(search.id[:8] for search in searches) or "none"
        raise InputError(f"Choose one search, with --select search=ID. Those of {results.path} are: {known}")
    return found[0] if ids else None


def select(results: Results, wanted: Iterable[str]) -> Results:
    """The configurations that have, for each "KEY=VALUE,VALUE", one of its values. A key may be repeated."""
    check_planned(results)
    settings = results.design.settings.assign(config_id=results.design.ids)
    allowed: dict[str, pd.Series] = {}
    for name, values in pairs_in(wanted, "selection", "env=woods1,woods7"):
        is_one_value = name in settings and values in set(settings[name])  # with a comma of its own
        for value in [] if name == "search" else [values] if is_one_value else values.split(","):
            allowed[name] = allowed.get(name, False) | matching(settings, {name: value.strip()})
    chosen = results.configs[pd.DataFrame(allowed, index=settings.index).all(axis="columns").to_numpy()]
    if chosen.empty:
        raise InputError(f"No configuration has the selected values of {' and '.join(allowed)} together")
    return results.selected(chosen)


def parse_baseline(baseline: Iterable[str]) -> dict[str, str]:
    wanted: dict[str, str] = {}
    for name, value in pairs_in(baseline, "baseline", "algorithm.tau=0.1"):
        if wanted.setdefault(name, value) != value:
            raise InputError(f"The baseline gives {name} two values: {wanted[name]} and {value}")
    return wanted
