"""The report of a folder: the answer first, then the evidence for it."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence

import pandas as pd

from lcs_core import InputError
from lcs_core.errors import count
from lcs_core.store.files.locations import Place

from .. import stats
from ..claims.evidence import Evidence
from ..claims.record import has_only_studies, recording_stages
from ..figures import look
from ..figures.drawing import Drawing
from ..frames.labels import labels
from ..frames.metrics import metric_of, references_beside
from ..frames.reading import some, text_of
from ..frames.results import Results
from ..stats.comparisons import baselines, held_out
from ..stats.derived import with_metric
from ..stats.ranking import BEST
from ..stats.remarks import remarks
from ..stats.searches import Search, searches_in, sweeps_in
from ..stats.selection import check_planned, parse_baseline
from ..stats.sensitivity.anova import effects_of
from ..stats.sensitivity.importance import sentence
from . import findings, methods, rules, tables
from .across_tasks import Suite
from .analysis import Analysis
from .census import census_section
from .confusion import confusion_tables
from .explorer import explorer
from .figure_choice import Choice, FigureChoice
from .page import check_formats, write_page
from .parts import FIGURE_WIDTH, Block, Section, Text
from .study.page import study_sections

_MAX_SENTENCES = 3
_ENVS_IN_THE_OPENING = 4
_ENVS_WITH_FIGURES = 12
_MAX_FACTORS = 12
_MAX_FINDINGS = 60


def write_report(
    results: Results,
    baseline: Sequence[str] = (),
    metric: str | None = None,
    *,
    formats: Sequence[str] = ("png", "pdf"),
) -> Place:
    """Write report.html in the folder, and each of its figures in figures/. Return the path of the page.

    Args:
        results: An open folder.
        baseline: Settings such as "algorithm.tau=0.1". `stats.compare` says how they are used.
        metric: The column to judge by, or a metric derived from a curve. By default, each task's or search's own.
        formats: Those of the figures, besides SVG.

    Raises:
        InputError: The folder is empty, has no such baseline or metric, or cannot be written.
    """
    check_planned(results)
    check_formats(formats)
    wanted = parse_baseline(baseline)
    if wanted:
        baselines(results.design, wanted, pd.Series())
    results = with_metric(results, metric) if metric else results
    sweeps = sweeps_in(results)
    title, owners, of_a_study = results.path.resolve().name, [], False
    if recording_stages(results.store) and not (wanted or metric):  # either of which asks for a sweep's view of it
        evidence = Evidence.of(results)
        title, owners = evidence.record.question, [study_sections(evidence)]
        if of_a_study := has_only_studies(results.store):
            results, sweeps = evidence.results, None
    if sweeps:
        owners.append(_of_sweeps(Analysis(sweeps, metric, wanted)))
    searches = searches_in(results)
    for search in reversed(searches):
        owners.append(_of_search(search, metric))
        for section in owners[-1] if len(owners) > 1 or len(searches) > 1 else ():
            section.title = f"Search {search.id[:8]}" + (f": {section.title.lower()}" if section.title else "")
    sections = [section for own in owners for section in own]
    opening = sections.pop(0) if sections else Section("", [Text("No run is scored yet.")])
    return write_page(results, title, opening, [*sections, _failures(results)], formats, of_a_study=of_a_study)


@contextlib.contextmanager
def _drawing(analysis: Analysis) -> Iterator[list[FigureChoice]]:
    """Within it, each configuration has one name and one colour."""
    envs = analysis.summary.loc[analysis.summary["n"] > 0, "env"].unique()[:_ENVS_WITH_FIGURES]
    with look.changed(width=FIGURE_WIDTH, names=analysis.names.to_dict(), places=analysis.places()):
        yield [FigureChoice(analysis, env) for env in envs]


def _of_sweeps(analysis: Analysis) -> list[Section]:
    with _drawing(analysis) as envs:
        suite, by_task = Suite.of(analysis), findings.about_each_task(analysis)
        cautions = list(findings.about_the_runs(analysis))
        across = suite.drawings() if suite and suite.has_ranks else []
        pictures = [env.drawing(env.answer) for env in envs]
        opening, each = Section(""), Section("Task by task")
        if len(by_task) + len(cautions[:1]) <= _MAX_SENTENCES:
            sentences = by_task
        else:
            each.blocks += map(Text, by_task[:_MAX_FINDINGS])
            if len(by_task) > _MAX_FINDINGS:
                each.blocks.append(Text(f"These are {_MAX_FINDINGS} of {len(by_task):,} tasks.", "note"))
            sentences = by_task[: _MAX_SENTENCES - 1]
            if suite and suite.has_ranks and (suite.chosen["standing"] == BEST).any():
                sentences = [suite.headline()]
        unsaid = cautions[_MAX_SENTENCES - len(sentences) :]
        opening.blocks += _lead(sentences, [*cautions, *(suite.left_out() if suite and sentences != by_task else ())])
        if across and (len(envs) > _ENVS_IN_THE_OPENING or sentences != by_task):
            opening.blocks += across[:2]
            each.blocks += pictures
            across = across[2:]
        else:
            opening.blocks += pictures[:_ENVS_IN_THE_OPENING]
            each.blocks += pictures[_ENVS_IN_THE_OPENING:]
        details = _details(analysis, envs, {env.env: env.answer for env in envs}, unsaid)
        if suite:
            details.insert(0 if suite.has_ranks else 1, suite.section(across))
        return [opening, each, *details]


def _lead(sentences: list[str], cautions: list[str]) -> list[Block]:
    blocks: list[Block] = [*(Text(text, "lead") for text in sentences), *(Text(text, "warning") for text in cautions)]
    return blocks[:_MAX_SENTENCES]


def _of_search(search: Search, metric: str | None) -> list[Section]:
    tried, opening, scored = Analysis(search.tried, metric, {}, search), Section(""), Section("On fresh seeds")
    opening.methods.append(methods.about_the_search(search))
    if search.scoring:
        fresh = Analysis(search.fresh, metric, {}, search)
        sentences = list(findings.about_the_winner(search, fresh))
        cautions = [f"Be wary: {text}." for text in search.cautions()]
        edges = list(search.scoring.stage.details.get("edges", ()))
        values = ", ".join(f"{key}={text_of(search.best[key])}" for key in edges)
        at_an_edge = [f"At an edge of what was searched: {values}."] if edges else []
        opening.blocks += _lead(sentences[: _MAX_SENTENCES - 1], at_an_edge or cautions)
        opening.blocks.append(Text(search.command, "code"))
        scored.blocks += [*map(Text, sentences[_MAX_SENTENCES - 1 :]), *(Text(text, "warning") for text in cautions)]
        scored.blocks.append(tables.summary_table(fresh, "The winner and the defaults", "Quote these figures."))
        scored.methods += methods.about_the_means(fresh)
        scored.methods += methods.about_the_tests([fresh.samples.difference(*ids).p for _, *ids in search.pairs])
        with _drawing(fresh) as envs:
            scored.blocks += [env.drawing(choice._replace(name="fresh")) for env in envs for choice in env.curves()]
            scored.blocks += [*confusion_tables(fresh, _rows_in(fresh, envs)), *_rules(fresh, envs)]
    else:
        opening.blocks.append(Text("The search has not ended, and luck flatters its best so far.", "warning"))
    with _drawing(tried) as envs:
        rounds = search.progress(tried.samples)
        shown = {}
        for env in envs:
            ids = tried.design.ids[tried.design.envs == env.env]
            progress = Choice("progress", ids, [], "the search, round by round.")
            shown[env.env] = progress if (rounds["env"] == env.env).sum() > 1 else env.answer
            opening.blocks.append(env.drawing(shown[env.env]))
        return [opening, scored, *_details(tried, envs, shown, [])]


def _details(
    analysis: Analysis, envs: list[FigureChoice], shown: Mapping[str, Choice], cautions: list[str]
) -> list[Section]:
    def drawn(env: FigureChoice, choices: Iterable[Choice]) -> list[Drawing]:
        first = shown[env.env]
        return [env.drawing(each) for each in choices if (each.kind, each.of) != (first.kind, first.of)]

    summary = analysis.summary
    table = Section("Configurations", methods=list(methods.about_the_means(analysis)))
    table.blocks += [Text(text, "note" if analysis.search else "warning") for text in (*cautions, *remarks(summary))]
    title = "What the search tried" if analysis.search else "In their order"
    table.blocks.append(tables.summary_table(analysis, title, " ".join(_about_the_table(analysis))))
    if not envs:
        return [table]
    curves = Section("Learning curves")
    shares = analysis.importance.groupby("env", sort=False)
    matters = Section("What matters", [Text(f"{env}: {sentence(rows)}") for env, rows in shares])
    for env in envs:
        curves.blocks += [] if analysis.search else drawn(env, env.curves())
        matters.blocks += drawn(env, env.settings())
    if len(others := summary.loc[summary["n"] > 0, "env"].unique()[len(envs) :]):
        curves.blocks.append(Text(f"The page has no room for the figures of {some(others)}.", "note"))
    if analysis.importance["share"].notna().any():
        matters.methods.append("Shares of the variation are Sobol's indices over the values that were tried.")
    explore = Section("Explore", [explorer(analysis)])
    if analysis.search:
        return [matters, table, explore]
    if 1 < len(analysis.design.factors.columns) <= _MAX_FACTORS:
        with contextlib.suppress(InputError):  # the sweep is no full grid
            matters.blocks.append(tables.effects_table(effects_of(analysis.samples)))
    if len(best := held_out(analysis.samples).query("candidates > 2 and n > 1")):
        table.blocks.append(tables.held_out_table(analysis, best))
    correction = "Those from the best of a task were corrected for all its pairs."
    table.methods += methods.about_the_tests(summary["p_holm"], correction)
    confusion = Section("Confusion matrices", list(confusion_tables(analysis, _rows_in(analysis, envs))))
    learnt = Section("Rules", _rules(analysis, envs))
    niches = census_section(analysis, [env.env for env in envs])
    return [table, confusion, curves, _comparisons(analysis, envs), matters, explore, learnt, niches]


def _about_the_table(analysis: Analysis) -> Iterator[str]:
    summary = analysis.summary
    for name, rows in summary.groupby("metric", sort=False):
        metric = metric_of(rows, name)
        yield f"{metric.title} ({name}): {metric.better or 'more'} is better."
        yield from (reference.meaning for reference in references_beside(rows, name).values() if reference.meaning)
    if analysis.is_numbered:
        yield "Luck flatters the first rows, most of all those of few seeds."
    if summary["n"].max() > 2:
        yield "IQM is the mean of the middle half of the runs."


def _comparisons(analysis: Analysis, envs: list[FigureChoice]) -> Section:
    section, comparison = Section("Against the baseline"), analysis.comparison
    if comparison["difference"].isna().all() or not analysis.summary["solved"].any():
        return section
    compared = analysis.summary["config_id"].isin([*comparison["config_id"], *comparison["baseline_id"]])
    if apart := int((~compared).sum()):
        section.blocks.append(Text(f"Without a baseline in their task: {count(apart, 'configuration')}.", "note"))
    if not analysis.is_numbered:
        section.blocks += [env.drawing(choice) for env in envs for choice in env.forest()]
    section.blocks.append(tables.comparison_table(analysis))
    section.methods += methods.about_the_tests(comparison["p"], "Those from a baseline have Holm's correction.")
    rows = analysis.summary[analysis.summary["config_id"].isin(comparison["baseline_id"])]
    rows = rows[(rows["sd"] > 0) & (rows["mean"].abs() > rows["sd"] / 100)].drop_duplicates("env", keep=False)
    if needs := [f"{stats.seeds_needed(0.05 * row.mean, row.sd):,} in {row.env}" for row in rows.itertuples()]:
        opening = "Seeds per configuration that find a change of 5% from the baseline four times in five, at its spread"
        section.blocks.append(Text(f"{opening}: {', '.join(needs)}.", "note"))
    return section


def _rows_in(analysis: Analysis, envs: list[FigureChoice]) -> pd.DataFrame:
    return analysis.summary[analysis.summary["env"].isin([env.env for env in envs])]


def _rules(analysis: Analysis, envs: list[FigureChoice]) -> list[Block]:
    return [block for found in rules.rules_of(analysis, _rows_in(analysis, envs)) for block in rules.blocks_of(found)]


def _failures(results: Results) -> Section:
    failed = results.outcomes[results.outcomes["status"] != "ok"]
    if failed.empty:
        return Section("")
    return Section("Failed runs", [tables.failures_table(failed, results.design.envs + ": " + labels(results.design))])
