"""The design of a sweep: the settings that it varied, those that make its tasks, and their defaults."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lcs_core import InputError

from .declarations import CAP, CARRIED, PLAN_ORDER, Declared, by_row, declared_in, declared_of, with_declarations
from .settings import OPTIONS, group_numbers, in_order, is_setting

_GRID_LEVELS = 7


class Design:
    """The configurations of a frame of runs, of configurations or of results. All its frames are indexed by config_id.

    Attributes:
        configs: The first row of each, with its declarations.
        settings: Every setting that the frame has, but for the files behind an environment, which its name stands for.
    """

    def __init__(self, frame: pd.DataFrame) -> None:
        if "config_id" not in frame:
            raise InputError("The frame needs a config_id column, as `runs` and `configs` have")
        self.configs = with_declarations(frame[~frame["config_id"].duplicated()].set_index("config_id"))
        files = {f"env.{name}" for declared in declared_in(self.configs) for name in ("path", *declared.files)}
        self.settings = self.configs[[name for name in self.configs if is_setting(name) and name not in files]]
        self.ids = self.configs.index

    @cached_property
    def axes(self) -> pd.DataFrame:
        """`env`, `algorithm` and the settings that vary. A parameter is empty where it has no effect.

        Revisions count as settings, and so do `record.*` and parameters without effect where nothing else would tell
        two configurations apart. The options that were typed are there where they say more than `algorithm` and `env`.
        """
        settings, named = self.settings, [name for name in ("env", "algorithm") if name in self.settings]
        varying = [name for name in settings if name not in (*named, *OPTIONS) and self._varies(settings, name)]
        active = settings[named].join(settings[varying].mask(self.idle(varying)))
        # A revision ends with the checksums of the files that arguments name, and those vary with the arguments.
        for name in {"algorithm_revision", "env_revision"} & set(varying):
            active[name] = active[name].map(lambda text: str(text).partition(" ")[0])
        told = settings.assign(**dict(active.items()))
        axes = active[named + [name for name in varying if not name.startswith("record.") and self._varies(told, name)]]
        for name in varying:
            if (told_apart := _distinct(axes)) == len(axes):
                break
            if _distinct(wider := axes.assign(**{name: settings[name]})) > told_apart:
                axes = wider
        if "algorithm_option" in settings and not settings["algorithm_option"].equals(settings.get("algorithm")):
            axes.insert(len(named), "algorithm_option", settings["algorithm_option"])
        has_details = any(name.startswith(("env.", "env_")) for name in axes)
        if has_details and "env_option" in settings and self._varies(settings, "env_option"):
            axes.insert(1, "env_option", settings["env_option"])
        return axes

    def _varies(self, settings: pd.DataFrame, name: str) -> bool:
        """Two algorithms that each keep their own γ are no sweep of γ, so values are compared within their owner."""
        column = settings[name]
        if column.nunique(dropna=False) < 2:
            return False
        owner = next((each for each in ("env", "protocol") if name.startswith(each)), "algorithm")
        add_ons = {f"env.{each}" for declared in declared_in(self.configs) for each in declared.env.neutral}
        is_shared = name.startswith("budget.") or name in ("protocol", *add_ons)
        if owner not in settings or (is_shared and column.nunique() > 1):
            return True
        has_effect = column.notna() | ~self.idle([name])[name]
        return bool((column[has_effect].groupby(settings[owner]).nunique(dropna=False) > 1).any())

    @cached_property
    def factors(self) -> pd.DataFrame:
        """The axes that vary, without `env` and without the options' names, from which other settings follow."""
        axes = self.axes.drop(columns=["env", *OPTIONS], errors="ignore")
        return axes[[name for name in axes if axes[name].nunique(dropna=False) > 1]]

    @property
    def envs(self) -> pd.Series:
        return self.settings.get("env", pd.Series("", self.ids))

    @property
    def algorithms(self) -> pd.Series:
        """As the user typed them."""
        return self.axes.get("algorithm_option", self.axes.get("algorithm", pd.Series("", self.ids)))

    @cached_property
    def task_columns(self) -> list[str]:
        """A task is an environment with its parameters, its protocol and its episode cap."""
        names = [name for name in self.axes if name.startswith(("env", "protocol")) or name == CAP]
        return [name for name in names if name != "env_option"]

    @cached_property
    def tasks(self) -> pd.Series:
        """The number of each one's task. Only configurations of one task are ranked or compared."""
        return group_numbers(self.axes, self.task_columns)

    @cached_property
    def own_metrics(self) -> pd.Series:
        """What each is ranked by: the metric that all of its task prefer, or else the environment's."""
        preferred = pd.Series(by_row(self.configs, lambda each: each.preferred_metric, object), self.ids, "str")
        is_agreed = preferred.groupby(self.tasks).transform("nunique") == 1
        return preferred.where(is_agreed, by_row(self.configs, lambda each: each.task_metric, object))

    @property
    def is_sampled(self) -> bool:
        """Whether most configurations have values of their own in two settings or more."""
        distinct = self.factors.select_dtypes("number").nunique().sort_values().to_numpy()[-2:]
        most = self.envs.value_counts().max()
        return bool(len(distinct) == 2 and distinct[0] > _GRID_LEVELS and distinct.prod() > 4 * most)

    def table(self) -> pd.DataFrame:
        """What every table of results begins with, and what must travel with it."""
        return self.axes.join(self.configs[[name for name in CARRIED if name in self.configs]])

    def idle(self, columns: Sequence[str]) -> pd.DataFrame:
        """Whether the other settings of each configuration leave each of these parameters without effect."""
        return self.declared(lambda each: {f"algorithm.{name}": True for name in each.algorithm.idle}, columns).notna()

    @cached_property
    def at_default(self) -> pd.DataFrame:
        return self.axes.astype(object).eq(self.declared(lambda each: each.defaults, list(self.axes)))

    def declared(self, read: Callable[[Declared], dict[str, Any]], columns: Sequence[str]) -> pd.DataFrame:
        """A cell for each configuration and column, from what `read` finds by column in its declarations."""
        places, declared = declared_of(self.configs)
        cells = [[found.get(name, np.nan) for name in columns] for found in map(read, declared)]
        return pd.DataFrame(cells, columns=list(columns), dtype=object).take(places).set_axis(self.ids)

    @property
    def plan_order(self) -> pd.Series:
        return self.configs.get(PLAN_ORDER, pd.Series(0, self.ids))

    @cached_property
    def precedence(self) -> pd.Series:
        """Places that settle any tie, whatever the order of the rows: nearest the defaults, then first asked for."""
        numbers = self.factors.select_dtypes("number")
        defaults = self.declared(lambda each: each.defaults, list(numbers)).apply(pd.to_numeric, errors="coerce")
        gaps = (numbers - defaults.astype(float)).abs()
        changes = (self.factors.notna() & ~self.at_default[list(self.factors)]).sum(axis="columns")
        keys = pd.DataFrame({"changes": changes, "gap": (gaps / gaps.max()).sum(axis=1), "asked": self.plan_order})
        order = keys.loc[in_order(self.axes.sort_index())].sort_values(list(keys), kind="stable").index
        return pd.Series(order.get_indexer(self.ids), index=self.ids)

    def slices(self, along: Sequence[str]) -> pd.DataFrame:
        """Sets of configurations that differ only in these settings, or in `env`: a figure's lines, or its grids.

        A row per membership: config_id, the number of the `slice`, and whether the configuration is `repeated`. One on
        which a setting has no effect is repeated in the slice of each of that setting's values. So a control that
        switches a mechanism off is on the line of every variant of that mechanism.
        """
        others = self.factors.drop(columns=list(along), errors="ignore")
        others = others[self.settings[list(along)].notna().all(axis="columns")]
        own = group_numbers(others, others.columns).rename("slice")
        repeats = [own[:0].reset_index()]
        idle = others.isna() & self.idle(list(others)).loc[others.index]
        for pattern, rows in idle[idle.any(axis="columns")].groupby(list(idle)) if idle.any(axis=None) else ():
            kin = group_numbers(others, others.columns[~np.array(pattern)]).rename("kin")
            hosts = pd.concat([kin, own], axis=1).drop(rows.index).drop_duplicates()
            repeats.append(kin[rows.index].reset_index().merge(hosts)[["config_id", "slice"]])
        visiting = pd.concat(repeats)
        at_home = own.drop(visiting["config_id"]).reset_index()
        visiting = visiting[visiting["slice"].isin(at_home["slice"])]
        return pd.concat([at_home.assign(repeated=False), visiting.assign(repeated=True)], ignore_index=True)


def _distinct(axes: pd.DataFrame) -> int:
    return len(axes.drop_duplicates()) if len(axes.columns) else 1
