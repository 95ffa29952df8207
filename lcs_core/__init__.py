"""The engine: algorithms, environments and the episode loop. What `__all__` lists is public; submodules are not."""

from .acs2.algorithm import ACS2
from .baselines.q_learning import QLearning
from .baselines.random_walk import RandomWalk
from .check import Finding, check_algorithm, check_environment
from .declarations import Metric, Reference
from .envs.boolean import AtLeast, Carry, Majority, Multiplexer, Parity
from .envs.grid.random_maze import RandomMaze
from .envs.grid.world import GridWorld
from .envs.gym.registry import register_gymnasium
from .envs.gym.task import GymnasiumTask
from .envs.input_files import InputFile
from .envs.real_multiplexer import RealMultiplexer
from .envs.table.task import Table
from .errors import InputError
from .interfaces import EXPLOIT, EXPLORE, FROZEN, Agent, Algorithm, Environment
from .parameters import Parameters, parameter
from .result import Choice, Curve, Result, Rule
from .settings import Budget, Record
from .spaces import NO_ACTION, Spaces
from .training.protocol import AlternateProtocol, ContinuousProtocol, FinalProtocol
from .training.runner import Training, run
from .training.trace import TracedStep
from .ucs.algorithm import UCS
from .xcs.algorithm import XCS
from .yacs.algorithm import YACS
from .zcs.agent import ZCSAgent
from .zcs.algorithm import ZCS

__all__ = [
    "ACS2",
    "EXPLOIT",
    "EXPLORE",
    "FROZEN",
    "NO_ACTION",
    "UCS",
    "XCS",
    "YACS",
    "ZCS",
    "Agent",
    "Algorithm",
    "AlternateProtocol",
    "AtLeast",
    "Budget",
    "Carry",
    "Choice",
    "ContinuousProtocol",
    "Curve",
    "Environment",
    "FinalProtocol",
    "Finding",
    "GridWorld",
    "GymnasiumTask",
    "InputError",
    "InputFile",
    "Majority",
    "Metric",
    "Multiplexer",
    "Parameters",
    "Parity",
    "QLearning",
    "RandomMaze",
    "RandomWalk",
    "RealMultiplexer",
    "Record",
    "Reference",
    "Result",
    "Rule",
    "Spaces",
    "Table",
    "TracedStep",
    "Training",
    "ZCSAgent",
    "check_algorithm",
    "check_environment",
    "parameter",
    "register_gymnasium",
    "run",
]
