"""Statistics as plain functions over frames of runs or of curves. docs/analysis.md describes the methods.

Each raises `InputError` if its frame lacks what it names or holds a run twice, or if an argument is out of range.
"""

from .across_tasks.aggregates import aggregate_scores, performance_profiles, probability_of_improvement
from .across_tasks.ranks import mean_ranks, rank_differences
from .across_tasks.scores import normalized_scores
from .census import niche_census
from .comparisons import best_configuration, compare, seeds_needed
from .confusion import confusion_matrix
from .curves import area_under_curve, mean_curves, time_to_threshold
from .estimates import estimate
from .moves import move_strengths
from .sensitivity.anova import effects, marginal_means
from .sensitivity.importance import importance
from .summary import task_table

__all__ = [
    "aggregate_scores",
    "area_under_curve",
    "best_configuration",
    "compare",
    "confusion_matrix",
    "effects",
    "estimate",
    "importance",
    "marginal_means",
    "mean_curves",
    "mean_ranks",
    "move_strengths",
    "niche_census",
    "normalized_scores",
    "performance_profiles",
    "probability_of_improvement",
    "rank_differences",
    "seeds_needed",
    "task_table",
    "time_to_threshold",
]
