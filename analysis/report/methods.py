"""A paragraph on how the runs were made and analysed, and BibTeX for what they used."""

from collections.abc import Iterable

import pandas as pd

from ..claims.bibliography import bibtex, is_unchecked, keys_for_algorithm, keys_for_map
from ..frames import swept_settings as sweep
from ..frames.metrics import title_of
from ..frames.reading import text_of
from ..frames.results import Results
from ..stats.truncation import CAP, TOLERATED

_MAX_LISTED = 30


def methods(results: Results, metrics: Iterable[str], is_search: bool, is_suite: bool) -> tuple[str, str]:
    configs = results.configs
    algorithms = dict(zip(sweep.algorithm_names(configs), configs["algorithm"].map(keys_for_algorithm), strict=True))
    maps = configs.reindex(columns=["env", "env.cells"]).drop_duplicates("env")
    envs = {env: keys_for_map(cells) for env, cells in maps.itertuples(index=False)}
    versions = sorted({str(record.get("versions", {}).get("lcs-sweeps", "")) for record in results.provenance} - {""})
    budgets = [
        f"{_range(configs[name])} {name.removeprefix('budget.')}"
        for name in ("budget.episodes", "budget.steps")
        if configs[name].notna().any()
    ]
    titles = [f"{title_of(configs, metric).lower()} ({metric})" for metric in dict.fromkeys(metrics)]
    protocols = set(configs.get("protocol", ["continuous"]))
    sentences = [
        f"We ran {_cited(algorithms)} on {_cited(envs)} with {' '.join(['lcs-sweeps', *versions[-1:]])}.",
        f"There were {len(configs):,} configurations, with {_range(configs['planned'])} seeds each.",
        is_search * "They were proposed by a search, whose winner was scored on seeds that took no part in its choice.",
        f"A run lasted for at most {' or '.join(budgets)}, and an episode for at most {_range(configs[CAP])} steps.",
        (protocols != {"continuous"}) * f"The protocols were: {', '.join(sorted(protocols))}.",
        f"Configurations were judged by {' or '.join(titles)}.",
        "A final figure is the mean over the last tenth of a run's scored episodes"
        + ("final" in protocols) * ", or over all of them under the final protocol"
        + ".",
        f"Configurations were ranked first by their share of runs that failed, or had {TOLERATED:.0%} or more of "
        "those episodes truncated.",
        "Means have Student's 95% intervals, lengthened on the long side of skewed samples.",
        "Differences were tested with t tests, paired by seed where the seeds agree, under Holm's correction.",
        is_suite
        * (
            "Across tasks, scores were normalized between a random walk and the best attainable figure, and summed up "
            "by their interquartile mean with a stratified bootstrap. Given six tasks, mean ranks were compared by "
            "Friedman's and Nemenyi's tests, or for two methods by the sign test."
        ),
    ]
    entries = bibtex(key for keys in [*algorithms.values(), *envs.values()] for key in keys)
    if unchecked := [env for env, cells in maps.itertuples(index=False) if is_unchecked(cells)]:
        keys = dict.fromkeys(key for env in unchecked for key in envs[env])
        entries = f"% Check that these papers have the maps that are credited to them: {', '.join(keys)}.\n\n{entries}"
    return " ".join(filter(None, sentences)), entries


def _cited(keys: dict[str, list[str]]) -> str:
    names = [name + f" [{', '.join(cited)}]" * bool(cited) for name, cited in keys.items()]
    names[_MAX_LISTED:] = [f"{len(names) - _MAX_LISTED:,} more"] * (len(names) > _MAX_LISTED)
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _range(column: pd.Series) -> str:
    ends = dict.fromkeys([column.dropna().min(), column.dropna().max()])
    return " to ".join(f"{int(end):,}" if end == int(end) else text_of(end) for end in ends)
