"""The body of a report: a section for each few environments that have the same configurations."""

import itertools
import re
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from lcs_core import InputError

from .. import claims, stats
from ..claims.paper_figures import paper_figures
from ..claims.verdicts import DIFFERS, NOT_TESTED, RULES
from ..figures.drawing import Drawing, file_name
from ..frames import swept_settings as sweep
from ..frames.declarations import declared_by_row
from ..frames.metrics import AREA, is_cost, own_metrics, references_shown, title_of
from ..frames.reading import number, text_of
from ..frames.results import Results
from . import tables
from .analysis import Analysis
from .explorer import explorer
from .figure_choice import FigureChoice
from .findings import MAX_TASKS, findings
from .names import Names
from .parts import Finding, Section, Sentence
from .rules import rules_of
from .tables import Table

_ENVS_PER_SECTION = 4
_SECTIONS_WITH_FIGURES = 6
_MAX_FACTORS = 12
_MAX_RUNS_FOR_AREAS = 4000


def analyses(results: Results, baseline: Mapping[str, str], metric: str | None, names: Names) -> Iterator[Analysis]:
    """Beyond the sections that get figures, environments are grouped by their metric alone."""
    configs = results.configs
    variant = sweep.group_numbers(configs, sweep.swept(configs).columns.drop(["env", "env_option"], errors="ignore"))
    goals = {task.env: task.metric for task in names.search.tasks} if names.search else {}
    alike: dict[tuple[str, frozenset[int]], list[str]] = {}
    for env, rows in configs.groupby("env", sort=False):
        alike.setdefault(
            (metric or goals.get(env) or own_metrics(rows).iloc[0], frozenset(variant[rows.index])), []
        ).append(env)
    groups = [
        (envs[start : start + _ENVS_PER_SECTION], own)
        for (own, _), envs in alike.items()
        for start in range(0, len(envs), _ENVS_PER_SECTION)
    ]
    rest: dict[str, list[str]] = {}
    for envs, own in groups[_SECTIONS_WITH_FIGURES:]:
        rest.setdefault(own, []).extend(envs)
    for envs, own in groups[:_SECTIONS_WITH_FIGURES] + [(envs, own) for own, envs in rest.items()]:
        rows = configs[configs["env"].isin(envs)]
        yield Analysis(results, rows, own, baseline, names.search, names.of(rows))


def section_of(analysis: Analysis, index: int, anchor: str, taken: set[str]) -> Section:
    """`taken` has the names of the figures so far, and gains this section's."""
    envs, metric = analysis.configs["env"].unique(), analysis.metric
    title = ", ".join(envs) if len(envs) <= _ENVS_PER_SECTION else f"{len(envs):,} more environments"
    if analysis.search:
        title = f"Search {analysis.search.id[:8]}: {title}"
    section = Section(title, anchor)
    direction = "less" if is_cost(analysis.configs, metric) else "more"
    section.facts += [
        f"{title_of(analysis.configs, metric)} ({metric}): {direction} is better.",
        *_fixed_settings(analysis.configs),
    ]
    if not analysis.summary["n"].any():
        section.facts.append(f"No run here has a value of {metric}, so there is nothing to draw or compare.")
        section.tables.append(tables.summary_table(analysis.summary, {}, None))
    else:
        section.facts += filter(None, [analysis.caveat, analysis.baseline[2]])
        section.tables += _tables(analysis)
        if index < _SECTIONS_WITH_FIGURES:
            _add_figures(section, analysis, taken)
        else:
            section.facts.append(f"Only the first {_SECTIONS_WITH_FIGURES} sections have figures.")
    section.findings += findings(analysis, {table.slug: section.anchor_of(table) for table in section.tables})
    if analysis.by_task["task"].nunique() > MAX_TASKS:
        section.facts.append(f"Only the first {MAX_TASKS} of these tasks have findings.")
    return section


def claims_section(results: Results) -> Section:
    """Judged afresh, because runs may have been added since the claims' file was written."""
    section = Section("The papers' claims", "claims", facts=[f"{name}: {rule}" for name, rule in RULES.items()])
    judged = claims.judge_claims(results)
    section.drawings += paper_figures(results)
    anchors = {}
    for source in judged["source"].unique():
        if found := re.fullmatch(r"(.+), Fig\. (\d+)", source):
            by_name = [each for each in section.drawings if each.caption.startswith(f"{found[1]}'s Figure {found[2]}:")]
            anchors[source] = f"figure-{by_name[0].name}" if by_name else ""
    differing = judged[judged["verdict"] == DIFFERS]
    order = np.lexsort((judged["verdict"] == NOT_TESTED, judged["verdict"] != DIFFERS))
    section.tables.append(tables.claims_table(judged.take(order), anchors))
    table = section.anchor_of(section.tables[0])
    sentences = [
        Sentence(
            f"Differs: {row.claim} ({row.source}). Published: {row.published}. Ours: {number(row.ours)}.",
            anchors.get(row.source) or table,
            True,
        )
        for row in differing.itertuples()
    ]
    section.findings.append(
        Finding(
            section.title,
            f"Of {len(judged)} claims: {tables.verdict_counts(judged)}.",
            [*sentences, Sentence("Every claim has a verdict.", table)],
        )
    )
    return section


def _tables(analysis: Analysis) -> Iterator[Table]:
    summary, runs, metric = analysis.summary, analysis.runs, analysis.metric
    names = analysis.names if analysis.is_sampled else None
    if analysis.search and analysis.search.scoring:
        note = "The winner and the defaults, on seeds that chose nothing. Quote these figures."
        yield tables.summary_table(analysis.fresh, {}, names)._replace(title="On fresh seeds", note=note)
    shown = (
        runs
        if len(summary) <= tables.MAX_ROWS
        else runs[runs["config_id"].isin(summary["config_id"][: tables.MAX_ROWS])]
    )
    robust = {name: stats.estimate(shown, metric, name) for name in ("median", "iqm") if summary["n"].max() > 2}
    table = tables.summary_table(summary, robust, names)
    yield table._replace(
        note=table.note + " Luck flatters the first rows, most of all those of few seeds." * analysis.is_sampled
    )
    if len(analysis.comparison):
        yield tables.comparison_table(analysis.comparison)
    if not (analysis.search and analysis.search.scoring) and len(analysis.held_out):
        yield tables.best_table(analysis.held_out, analysis.names)
    if len(analysis.importance):
        yield tables.importance_table(analysis.importance, analysis.is_logarithmic)
    if 0 < len(sweep.factors(analysis.axes).columns) - 2 <= _MAX_FACTORS or runs["algorithm"].nunique() > 1:
        try:
            yield tables.effects_table(stats.effects(runs, metric))
        except InputError:  # the sweep is no full grid
            return


def _add_figures(section: Section, analysis: Analysis, taken: set[str]) -> None:
    def named(drawing: Drawing) -> Drawing:
        stem = f"{file_name(*analysis.configs['env'].unique(), analysis.metric)}-{drawing.name}"
        name = next(name for n in itertools.count(1) if (name := stem + f"-{n}" * (n > 1)) not in taken)
        taken.add(name)
        return drawing._replace(name=name, caption=f"{drawing.caption} {analysis.caveat}".strip())

    choice = FigureChoice(analysis)
    section.facts += _references(analysis) + _seeds_needed(analysis)
    section.drawings += map(named, choice.drawings())
    section.explorer = explorer(analysis, choice)
    section.tables += _learning_speed(analysis, choice)
    section.rules += [each._replace(drawing=each.drawing and named(each.drawing)) for each in rules_of(analysis)]


def _learning_speed(analysis: Analysis, choice: FigureChoice) -> list[Table]:
    curve = choice.main_curves[-1]
    runs = analysis.runs[analysis.runs["config_id"].isin(choice.from_best_to_worst)]
    if analysis.search or len(runs) > _MAX_RUNS_FOR_AREAS or (points := analysis.results.curves(runs, curve)).empty:
        return []
    areas = stats.estimate(stats.area_under_curve(points, runs), AREA + curve)
    envs = pd.Index(areas["env"].unique()).get_indexer(areas["env"])
    areas = areas.take(np.lexsort((areas["mean"] * (1 if is_cost(runs, AREA + curve) else -1), envs)))
    return [tables.speed_table(areas, analysis.names, title_of(points, curve))]


def _fixed_settings(configs: pd.DataFrame) -> list[str]:
    """What all configurations of an algorithm, or of an environment, share where it is not a known default."""
    owners: dict[str, list[str]] = {}
    for owner, prefixes in (("algorithm", ("algorithm.", "budget.", "protocol")), ("env", ("env.",))):
        for label, rows in sweep.settings_of(configs).groupby(owner, sort=False):
            defaults = declared_by_row(rows[:1])[0].defaults
            fixed = [
                f"{name}={text_of(column.iloc[0])}"
                for name, column in rows.dropna(axis="columns").items()
                if name.startswith(prefixes) and column.nunique() == 1 and column.iloc[0] != defaults.get(name)
            ]
            if fixed or owner == "algorithm":
                owners.setdefault(", ".join(fixed) or "the defaults", []).append(label)
    return [f"Throughout, for {', '.join(labels)}: {fixed}." for fixed, labels in owners.items()]


def _references(analysis: Analysis) -> list[str]:
    meanings = {
        "optimal_steps": "The shortest path assumes that the position is known.",
        "attainable_steps": (
            "Attainable is the best for an agent that sees only its neighbours, and remembers everything."
        ),
    }
    shown = references_shown(analysis.summary) if analysis.metric.endswith("_steps") else {}
    return [meaning for name, meaning in meanings.items() if name in shown]


def _seeds_needed(analysis: Analysis) -> list[str]:
    rows = analysis.summary[analysis.summary["config_id"].isin(analysis.baseline[1])].drop_duplicates("env", keep=False)
    rows = rows[(rows["sd"] > 0) & (rows["mean"].abs() > rows["sd"] / 100)]
    needs = [f"{stats.seeds_needed(0.05 * row.mean, row.sd):,} in {row.env}" for row in rows.itertuples()]
    opening = "Seeds per configuration that find a change of 5% from the baseline four times in five, at its spread"
    return [f"{opening}: {', '.join(needs)}."] * bool(needs)
