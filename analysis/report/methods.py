"""Sentences on how the runs were made and analysed, each only where that was done, and BibTeX for what they used."""

import re
from collections.abc import Iterable, Iterator
from importlib import resources

import pandas as pd

from lcs_core.envs.grid.layout import built_in_maps
from lcs_core.errors import count
from lcs_core.store.schema import checksum

from ..frames.declarations import CAP, declared_in
from ..frames.metrics import from_curve, metric_of
from ..frames.reading import percent, rounded_texts, some
from ..frames.results import Results
from ..frames.settings import OPTIONS, levels
from ..numerics.intervals import LEVEL
from ..stats.searches import Search
from .analysis import Analysis
from .parts import Column, Table

_MAX_LISTED = 30
_MAX_VALUES = 12


def about_the_runs(results: Results) -> tuple[str, str]:
    """What was run, and the BibTeX entries that it cites."""
    configs, design, planned = results.configs, results.design, results.planned
    maps = {
        checksum(cells.encode()): name for name, cells in built_in_maps().items()
    }  # whatever their files were called
    algorithms = dict(zip(design.algorithms, configs["algorithm"], strict=True))
    envs = {}
    for config_id, env in design.envs.drop_duplicates().items():
        stored = planned[config_id].components[1]
        envs[env] = next((maps.get(stored.parameters[name], "") for name in stored.stored), "")

    text = resources.files(__package__).joinpath("templates/references.bib").read_text(encoding="utf-8")
    works = re.findall(r"^% (.+)\n(@\w+\{(\w+),\n(?:.+\n)+)", text, re.MULTILINE)
    used = {*algorithms.values(), *envs.values()}
    cited = [(set(names.replace("?", "").split()), entry, key) for names, entry, key in works]
    entries = [entry for names, entry, _ in cited if names & used]
    if unchecked := [key for names, _, key in works if {f"{name}?" for name in used} & set(names.split())]:
        entries.insert(
            0, f"% Check that these works have the maps that are credited to them: {', '.join(unchecked)}.\n"
        )

    def listed(known_as: dict[str, str]) -> str:
        keys = {name: [key for names, _, key in cited if own in names] for name, own in known_as.items()}
        texts = [f"{name} [{', '.join(own)}]" if own else name for name, own in keys.items()]
        if len(texts) > _MAX_LISTED:
            texts[_MAX_LISTED:] = [f"{len(texts) - _MAX_LISTED:,} more"]
        return " and ".join(filter(None, [", ".join(texts[:-1]), texts[-1]]))

    versions = sorted({str(record.get("versions", {}).get("lcs-sweeps", "")) for record in results.provenance} - {""})
    limits = [
        _range(column, unit) + (" where that was limited" if column.isna().any() else "")
        for unit, column in {"episode": configs["budget.episodes"], "step": configs["budget.steps"]}.items()
        if column.notna().any()
    ]
    adds_up = any(metric_of(configs, name).cumulative for name in design.own_metrics.unique())
    cap_matters = adds_up or results.outcomes["truncated_episodes"].any()
    cap = f", with episodes of at most {_range(configs[CAP], 'step')}" if cap_matters else ""
    sentences = [
        f"We ran {listed(algorithms)} on {listed(envs)} with {' '.join(['lcs-sweeps', *versions[-1:]])}:",
        f"{count(len(configs), 'configuration')}, each planned on {_range(configs['planned'], 'seed')}.",
        f"A run trained for at most {' and '.join(limits)}{cap}.",
        f"The protocol was {' or '.join(configs['protocol'].unique())}.",
    ]
    folds = configs.reindex(columns=["env.folds"])["env.folds"].dropna()
    if len(folds) and any(declared.env.overlap for declared in declared_in(configs)):
        sentences.append(f"Each run held out one of {_range(folds, 'fold')} of a stratified cross-validation.")
    return " ".join(sentences), "\n".join(entries)


def _range(column: pd.Series, unit: str) -> str:
    least, most = int(column.min()), int(column.max())
    return count(most, unit) if least == most else f"{least:,} to {count(most, unit)}"


def about_the_search(search: Search) -> str:
    goals = some(f"{'less' if task.lower_is_better else 'more'} {task.metric}" for task in search.tasks)
    tried = f"A search for {goals} tried {count(len(search.tried.configs) // len(search.tasks), 'setting')}"
    return tried + (", and its winner was scored on seeds that took no part in its choice." if search.scoring else ".")


def about_the_means(analysis: Analysis) -> Iterator[str]:
    summary, protocols = analysis.summary, set(analysis.design.settings["protocol"])
    for name in summary.loc[summary["n"] > 0, "metric"].unique():
        metric, sentence = metric_of(summary, name), ""
        if metric.curve and not from_curve(name):
            tenth = ["the last tenth of a run's scored episodes"] if protocols - {"final"} else []
            closing = ["the episodes after training under the final protocol"] if "final" in protocols else []
            sentence = f", the mean over {', or '.join(tenth + closing)}"
        after = f", after {metric.needs}" if metric.needs in summary else ""
        yield f"Configurations were judged by {metric.title.lower()} ({name}){sentence}{after}."
    if summary["cut_short"].any():
        yield "What was cut short counted as it stood, so such a mean is a bound."
    if summary["rank"].isna().any():
        yield "A configuration with failed, undefined or missing runs was not ranked."
    if summary["low"].notna().any():
        yield f"Means have Student's {percent(LEVEL)} intervals, lengthened on the side where runs are skewed."
        if any(declared.env.overlap for declared in declared_in(summary)):
            yield "Where runs share data, variances have Nadeau and Bengio's correction."


def about_the_tests(p: Iterable[float], correction: str = "") -> list[str]:
    """Nothing, if no test was made."""
    tests = f"Differences were tested at {percent(1 - LEVEL)} with t tests, paired by seed where the seeds agree."
    return [] if pd.Series(p, dtype=float).isna().all() else [tests, *filter(None, [correction])]


def settings_table(results: Results) -> Table:
    (rows,) = unusual_settings(results, [results.design.ids])
    columns = [Column("setting", list(rows)), Column("values", list(rows.values()))]
    return Table("Settings", "All others are at their defaults.", columns)


def unusual_settings(results: Results, groups: Iterable[Iterable[str]]) -> Iterator[dict[str, str]]:
    """For each group of config_ids, the values of every setting that is not at a known default throughout."""
    design = results.design
    settings = design.settings.drop(columns=list(OPTIONS)).assign(algorithm=design.algorithms)
    settings = settings.drop(
        columns=[name for name in settings if name.endswith("_revision") and name not in design.axes]
    )
    is_usual = settings.isna() | settings.astype(object).eq(design.declared(lambda each: each.defaults, list(settings)))
    for ids in map(list, groups):
        yield {name: _listed(settings.loc[ids, name]) for name in settings.columns[~is_usual.loc[ids].all()]}


def _listed(column: pd.Series) -> str:
    values = rounded_texts(pd.Series(levels(column), dtype=object)).tolist()
    if len(values) > _MAX_VALUES:
        values = [*values[: _MAX_VALUES // 2], "…", f"{values[-1]} ({len(values):,} values)"]
    return ", ".join(values)
