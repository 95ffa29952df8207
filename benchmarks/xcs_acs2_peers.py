"""Other programs for XCS and ACS2, as jobs for `timing.interleave`. Each gets the settings of one of our algorithms."""

import gzip
import importlib
import random
import subprocess
import sys
import types
from pathlib import Path

import numpy as np

from benchmarks.timing import Job
from lcs_core import ACS2, XCS, Budget, GridWorld, Multiplexer
from lcs_core.spaces import FULL_REWARD

_XCSPP_FLAGS = {
    "max-population": "population_size",
    "p-sharp": "p_wildcard",
    "p-i": "initial_prediction",
    "epsilon-i": "initial_error",
    "f-i": "initial_fitness",
    "p-explr": "p_explore",
    "do-ga-subsumption": "ga_subsumption",
    "do-as-subsumption": "action_set_subsumption",
} | {
    name.replace("_", "-"): name
    for name in (
        "alpha",
        "beta",
        "gamma",
        "epsilon_0",
        "nu",
        "chi",
        "mu",
        "delta",
        "theta_ga",
        "theta_del",
        "theta_sub",
    )
}


def xcspp(binary: str, xcs: XCS, task: GridWorld | Multiplexer, budget: Budget, folder: str) -> Job:
    """It takes no seed. On a map, only its trace tells how many steps it explored: a line per episode, of cells."""
    options = {flag: str(getattr(xcs, name)).lower() for flag, name in _XCSPP_FLAGS.items()}
    options |= {"x-method": xcs.crossover.replace("_", "-"), "exploit-upd": "true"}
    options |= {"tau": xcs.tournament_share if xcs.parent_selection == "tournament" else 0.0}
    options |= {"iter": budget.episodes, "max-step": budget.max_episode_steps}
    if isinstance(task, GridWorld):
        Path(folder, "map.txt").write_text("\n".join(task.layout.rows), encoding="utf-8")
        options |= {"blc": "map.txt", "blc-output-trace": "trace.txt"}
    else:
        options["mux"] = task.bits

    def job(number: int) -> float:
        flags = [f"--{flag}={value}" for flag, value in options.items()]
        subprocess.run([binary, *flags], cwd=folder, capture_output=True, check=True)
        if isinstance(task, Multiplexer):
            return 2 * budget.episodes
        trace = Path(folder, "trace.txt").read_text(encoding="utf-8")
        return trace.count("(") - trace.count("\n")

    return job


def xcslib(binary: str, xcs: XCS, world: GridWorld, budget: Budget, folder: str) -> Job:
    """Its statistics have a line per episode of either kind, whose third number is the steps."""
    Path(folder, "map.txt").write_text("\n".join([*world.layout.rows, ""]).replace("O", "T"), encoding="utf-8")
    sections = {
        "condition::ternary": {
            "condition size": world.spaces.bits,
            "dontcare probability": xcs.p_wildcard,
            "crossover": xcs.crossover.replace("_", "-"),
        },
        "action::binary": {"number of bits": 3},
        "environment::woods": {"map": "map.txt"},
        "classifier_system": {
            "population size": xcs.population_size,
            "learning rate": xcs.beta,
            "discount factor": xcs.gamma,
            "theta GA": xcs.theta_ga,
            "theta delete": xcs.theta_del,
            "crossover probability": xcs.chi,
            "mutation probability": xcs.mu,
            "epsilon zero": xcs.epsilon_0,
            "exploration strategy": "random",
            "tournament selection": "on" if xcs.parent_selection == "tournament" else "off",
        },
        "experiments": {
            "first experiment": 0,
            "number of experiments": 1,
            "first problem": 0,
            "number of learning problems": budget.episodes,
            "number of condensation problems": 0,
            "maximum number of steps": budget.max_episode_steps,
            "save final population": "off",
        },
    }

    def job(number: int) -> float:
        lines = []
        for section, settings in ({"random": {"seed": number + 1}} | sections).items():
            lines += [f"<{section}>", *(f"{key} = {value}" for key, value in settings.items()), f"</{section}>"]
        Path(folder, f"confsys.{number}").write_text("\n".join([*lines, ""]), encoding="utf-8")
        subprocess.run([binary, "-f", str(number)], cwd=folder, capture_output=True, check=True)
        with gzip.open(Path(folder, f"statistics.{number}-0000.gz"), "rt") as statistics:
            return sum(int(line.split()[2]) for line in statistics)

    return job


BUTZ_STEPS = 30_000


def butz(binary: str, world: GridWorld, folder: str) -> Job:
    """One random walk. Its settings are compiled in: its defaults, with one run and no test of the model."""
    Path(folder, "map.txt").write_text("\n".join(world.layout.rows).replace(".", "*") + "\n\n", encoding="utf-8")

    def job(number: int) -> float:
        subprocess.run([binary, "map.txt"], cwd=folder, capture_output=True, check=True)
        return BUTZ_STEPS

    return job


class _Maze:
    """A map as pyalcs wants it, from tables, so that the time is the learner's."""

    def __init__(self, world: GridWorld, max_steps: int) -> None:
        layout = world.layout
        self.views = [tuple(map(str, world.spaces.unpack(np.array([view])))) for view in layout.view]
        self.moves, self.max_steps = layout.moves.tolist(), max_steps
        self.action_space = types.SimpleNamespace(sample=lambda: 0)

    def reset(self) -> tuple[str, ...]:
        self.place, self.steps = random.randrange(len(self.moves)), 0
        return self.views[self.place]

    def step(self, action: int) -> tuple[tuple[str, ...], float, bool, dict]:
        self.place, self.steps = self.moves[self.place][action], self.steps + 1
        found_food = self.place >= len(self.moves)
        return self.views[self.place], FULL_REWARD * found_food, found_food or self.steps == self.max_steps, {}


def pyalcs(clone: str, acs2: ACS2, world: GridWorld, budget: Budget) -> Job:
    """Explore and exploit episodes alternate. It imports two packages for tracking, which these runs never call."""
    sys.path.append(clone)
    for unused in ("dill", "mlflow"):
        sys.modules.setdefault(unused, types.ModuleType(unused))
    peer = importlib.import_module("lcs.agents.acs2")
    shared = ("beta", "gamma", "epsilon", "theta_i", "theta_r", "theta_exp", "theta_ga", "theta_as", "mu", "chi")
    settings = {name: getattr(acs2, name) for name in shared} | {"do_ga": acs2.generalization}

    def job(number: int) -> float:
        random.seed(number)
        np.random.seed(number)
        agent = peer.ACS2(peer.Configuration(classifier_length=8, number_of_possible_actions=8, **settings))
        agent.explore_exploit(_Maze(world, budget.max_episode_steps), 2 * budget.episodes)
        return agent.total_steps

    return job
