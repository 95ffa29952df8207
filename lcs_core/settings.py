"""How long a run lasts, and what it records."""

from dataclasses import dataclass, replace

from .abilities import default_budget_of
from .errors import ParameterError
from .limits import MAX_CURVE_POINTS, MAX_EPISODES, MAX_POPULATIONS, MAX_STEPS
from .parameters import Parameters, parameter


@dataclass(frozen=True, kw_only=True)
class Budget(Parameters):
    """A run ends at whichever limit comes first. With neither set, the algorithm's own default applies.

    Args:
        episodes: End after this many episodes.
        steps: End after this many steps, even in mid-episode.
        max_episode_steps: Truncate an episode after this many steps.

    Raises:
        InputError: A value has the wrong type, or is outside its range.
    """

    episodes: int | None = parameter(None, "End after this many episodes", low=1, high=MAX_EPISODES)
    steps: int | None = parameter(None, "End after this many steps", low=1, high=MAX_STEPS)
    max_episode_steps: int = parameter(10_000, "Truncate an episode after this many steps", low=1, high=MAX_STEPS)

    def for_algorithm(self, algorithm: object, environment: object = None) -> "Budget":
        """This budget or, if neither limit is set, the `default_budget` of the environment, or else the algorithm."""
        return self.or_default(default_budget_of(algorithm, environment))

    def or_default(self, default: "Budget | None") -> "Budget":
        """This budget or, if neither limit is set, one with the limits of `default` (10,000 episodes for None)."""
        if self.episodes is not None or self.steps is not None:
            return self
        episodes, steps = (default.episodes, default.steps) if default else (10_000, None)
        return replace(self, episodes=episodes, steps=steps)


@dataclass(frozen=True, kw_only=True)
class Record(Parameters):
    """What a run keeps. No setting here changes what the agent does.

    Args:
        bin: Episodes per point of a curve over episodes.
        step_bin: Steps per point of a curve over steps.
        population: Keep the final rules.
        diagnostics: Record the agent's diagnostics at every curve point.
        greedy: Evaluate the greedy policy at the end.
        greedy_every: Also evaluate it every so many episodes; 0 for never.
        population_every: Keep the rules every so many episodes; 0 for never.

    Raises:
        InputError: A value has the wrong type, or is outside its range.
    """

    bin: int = parameter(50, "Episodes per curve point", low=1, high=MAX_EPISODES)
    step_bin: int = parameter(500, "Steps per point of curves over steps", low=1, high=MAX_STEPS, neutral=True)
    population: bool = parameter(False, "Store the final rules")
    diagnostics: bool = parameter(False, "Record the agent's diagnostics at every curve point", neutral=True)
    greedy: bool = parameter(True, "Evaluate the greedy policy at the end", neutral=True)
    greedy_every: int = parameter(
        0, "Also evaluate it every so many episodes (0: never)", low=0, high=MAX_EPISODES, neutral=True
    )
    population_every: int = parameter(
        0, "Store the rules every so many episodes (0: never)", low=0, high=MAX_EPISODES, neutral=True
    )

    def check_size(self, budget: Budget, has_step_curves: bool) -> None:
        """Raise `InputError` if a curve could outgrow memory in this budget."""
        episodes = min(limit for limit in (budget.episodes, budget.steps) if limit is not None)
        points = {"bin": episodes // self.bin, "greedy_every": episodes // (self.greedy_every or MAX_STEPS)}
        if has_step_curves and budget.steps:
            points["step_bin"] = budget.steps // self.step_bin
        for name, count in points.items():
            if count > MAX_CURVE_POINTS:
                raise ParameterError(
                    name, f"allows {count:,} curve points in this budget, over the limit of {MAX_CURVE_POINTS:,}"
                )
        if self.population_every and (count := episodes // self.population_every) > MAX_POPULATIONS:
            raise ParameterError(
                "population_every",
                f"allows {count:,} populations in this budget, over the limit of {MAX_POPULATIONS:,}",
            )
