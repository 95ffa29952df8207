"""The engine: algorithms, environments and the episode loop. What `__all__` lists is public; submodules are not."""

from .baselines.q_learning import QLearning
from .baselines.random_walk import RandomWalk
from .envs.boolean import AtLeast, Multiplexer
from .envs.grid import GridWorld
from .errors import InputError
from .parameters import Parameters, parameter
from .protocols import Agent, Algorithm, Environment
from .result import Curve, Result, Rule
from .runner import run
from .settings import Budget, Record
from .spaces import NO_ACTION, Spaces
from .zcs.agent import ZCSAgent
from .zcs.params import ZCS

__all__ = [
    "NO_ACTION",
    "ZCS",
    "Agent",
    "Algorithm",
    "AtLeast",
    "Budget",
    "Curve",
    "Environment",
    "GridWorld",
    "InputError",
    "Multiplexer",
    "Parameters",
    "QLearning",
    "RandomWalk",
    "Record",
    "Result",
    "Rule",
    "Spaces",
    "ZCSAgent",
    "parameter",
    "run",
]
