"""A pandas analysis of a sweep of τ and γ.

lcs run experiment=tau_gamma
python examples/analysis.py results/tau_gamma
"""

import argparse

from lcs_analysis import figures, load, stats, summarize


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", default="results/tau_gamma")
    results = load(parser.parse_args().folder)

    # `runs` is an ordinary frame with a row per run.
    runs = results.runs
    print(runs["status"].value_counts(), end="\n\n")
    runs = runs.assign(detour=runs["final_steps"] / runs["optimal_steps"])
    print("Final steps, as a multiple of the shortest path")
    print(runs.pivot_table("detour", ["env", "algorithm.gamma"], "algorithm.tau").round(2), end="\n\n")

    # The statistics take any selection of its rows, and columns of your own.
    comparison = stats.compare(runs, metric="detour")
    clear = comparison[comparison["p_holm"] < 0.05]
    print(f"{len(clear)} of {len(comparison)} configurations differ from the one nearest the defaults")
    print(clear[["env", "label", "difference", "low", "high"]].round(2).to_string(index=False), end="\n\n")

    # Curves are read only for the runs that are asked for.
    best = summarize(results).groupby("env").head(1)
    for config in best.itertuples():
        own = runs[runs["config_id"] == config.config_id]
        times = stats.time_to_threshold(results.curves(own, "steps"), own, 3 * config.optimal_steps)
        median = stats.estimate(times, "time", "median").iloc[0]
        print(
            f"{config.env}: the best configuration gets within three times the shortest path after a median of "
            f"{median['median']:.0f} episodes ({median['low']:.0f} to {median['high']:.0f})"
        )

    file = results.path / "figures" / "best.png"
    figures.save(figures.plot_curves(results.mean_curves(best, "steps"), best), file)
    print(f"Wrote {file}")


if __name__ == "__main__":
    main()
