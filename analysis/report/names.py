"""What each configuration of a folder is called, wherever a report or a figure names it."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from ..figures.style import MAX_SERIES
from ..frames import swept_settings as sweep
from ..frames.reading import rounded_texts
from ..stats.searches import Search


@dataclass(frozen=True)
class Names:
    """The names come from the whole folder, so that no section has names of its own. All are by config_id."""

    configs: pd.DataFrame
    search: Search | None

    @cached_property
    def _axes(self) -> pd.DataFrame:
        return sweep.swept(self.configs).drop(columns=self.search.limit_keys if self.search else [], errors="ignore")

    @cached_property
    def _of_the_task(self) -> list[str]:
        return [name for name in self._axes if name.startswith("env") and name != "env"]

    @cached_property
    def methods(self) -> pd.Series:
        """Without the environment's settings."""
        return sweep.labels(self._axes.drop(columns=self._of_the_task))

    @cached_property
    def labels(self) -> pd.Series:
        """The method, and those of the environment's settings that vary within it and are not at their default."""
        axes, labels = self._axes, self.methods
        for name in sweep.task_columns(axes[self._of_the_task]):
            varies = axes[name].groupby(axes["env"]).transform("nunique", dropna=False) > 1
            is_shown = varies & axes[name].notna() & ~sweep.at_default(axes)[name]
            labels = labels.mask(is_shown, labels + f", {name}=" + rounded_texts(axes[name]))
        return labels

    @cached_property
    def numbers(self) -> pd.Series:
        """For a sample or a search, whose labels would be long."""
        numbers = sweep.group_numbers(self._axes, self._axes.columns.drop("env")) + 1
        names = ("#" + numbers.astype("str")).mask(self.labels == "defaults", "defaults")
        if self.search and self.search.scoring:
            for name, configs in (("winner", self.search.winner), ("defaults", self.search.defaults)):
                names.update({config.config_id: name for config in configs})
        return names

    def are_numbered(self, configs: pd.DataFrame) -> bool:
        """Whether these configurations' environments hold a sample or a search."""
        return bool(self.search) or sweep.is_sampled(self.configs[self.configs["env"].isin(configs["env"])])

    def of(self, configs: pd.DataFrame) -> pd.Series:
        return (self.numbers if self.are_numbered(configs) else self.labels)[configs["config_id"]]

    def places(self) -> dict[str, int]:
        """Each name's place among the styles of lines, if there is a colour for all. Else figures hand them out."""
        names = self.of(self.configs).unique()
        return {name: place for place, name in enumerate(names) if len(names) <= MAX_SERIES}
