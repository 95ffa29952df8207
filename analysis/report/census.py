"""The niche census of configurations that stored their rules along the way."""

from collections.abc import Iterator

import pandas as pd

from lcs_core import InputError

from ..figures import look
from ..figures.census import plot_census, plot_census_map
from ..figures.drawing import Drawing, file_name
from ..frames.results import Results
from ..stats.census import niche_census
from .analysis import Analysis
from .parts import FIGURE_WIDTH, Block, Section, Text

MAX_CONFIGURATIONS = 4
MAX_SEEDS = 10


def census_drawings(results: Results, census: pd.DataFrame, name: str) -> Iterator[Drawing]:
    """Over time, and on the map if the runs ended on one."""
    yield Drawing(file_name(name, "over_time"), "The niches over time.", plot_census(census))
    maps = {results.cells(config_id) for config_id in census["config_id"].unique()}
    if len(maps) == 1 and (cells := maps.pop()):
        yield Drawing(file_name(name, "map"), "The niches on the map.", plot_census_map(census, cells))


def census_section(analysis: Analysis, envs: list[str]) -> Section:
    summary, every = analysis.summary, analysis.design.settings.reindex(columns=["record.population_every"])
    kept = summary["config_id"].map(every["record.population_every"].fillna(0)) > 0
    section = Section("Niche census")
    for env, rows in summary[kept & (summary["n"] > 0) & summary["env"].isin(envs)].groupby("env", sort=False):
        section.blocks += _blocks(analysis, str(env), rows["config_id"].tolist())
    return section


def _blocks(analysis: Analysis, env: str, ranked: list[str]) -> Iterator[Block]:
    if len(ranked) > MAX_CONFIGURATIONS:
        yield Text(f"{env}: the first and the last of {len(ranked):,}. `lcs census` draws any others.", "note")
        ranked = [ranked[0], ranked[-1]]
    outcomes = analysis.results.outcomes
    runs = outcomes[outcomes["config_id"].isin(ranked) & (outcomes["status"] == "ok")]
    try:
        census = niche_census(analysis.results, runs.groupby("config_id").head(MAX_SEEDS))
        with look.changed(width=2 * FIGURE_WIDTH):
            drawings = list(census_drawings(analysis.results, census, f"{env}_census"))
    except InputError as error:
        yield Text(f"{env}: {error}.", "note")
        return
    yield from (each._replace(caption=f"{env}: {each.caption}") for each in drawings)
