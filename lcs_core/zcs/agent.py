"""A ZCS agent as Python sees it. A subclass can replace one mechanism and keep the rest."""

import functools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ..adapters.compiled_agent import CompiledAgent
from ..arrays import Floats, Slots, Words
from ..errors import InputError
from ..jit import as_python
from ..primitives.input_table import new_input_table
from ..primitives.rng import Stream
from ..result import Action, Choice, Rule
from ..spaces import Observation, Spaces
from . import actions, population
from .assembly import new_state
from .conditions import sexpr, ternary
from .diagnostics import SEEN_INPUTS, Diagnostics
from .editing import DISCOVER, STAGES, editor_of
from .loading import UNSAVED, check_loaded
from .params import ZCSParameters
from .sets import abandon, weigh
from .state import ZCSState

NEGATIVE_REWARDS = (
    "ZCS cannot learn from the negative reward {}: strengths are the weights of its roulettes. "
    "Use an algorithm that can, such as q_learning or xcs"
)

_act, _learn, _abandon = as_python(ZCSState.act), as_python(ZCSState.learn), as_python(abandon)


class ZCSAgent(CompiledAgent):
    """Override `cover`, `select`, `credit` or `discover` to make a variant. A subclass runs in the Python loop.

    In an exploit episode the strongest action is taken without a call of `select`, and `discover` is not called. Nor
    is `credit` if the protocol does not learn, or `cover` if it does not cover.

    Args:
        params: A `ZCS`, or an instance of your subclass of it. It stays at hand as `self.params`.
        spaces: What the agent sees and can do.
        seed: The seed of its random stream.

    Raises:
        InputError: From `learn`, if a reward is negative.
        ValueError: From `act` or `learn`, if a stage leaves a strength negative, [M] empty or the action invalid.
    """

    state: ZCSState
    _unsaved = UNSAVED
    _takes_negative_rewards = False

    def __init__(self, params: ZCSParameters, spaces: Spaces, seed: int) -> None:
        super().__init__(spaces, new_state(params, spaces, seed))
        self.params = params
        self.memory_states = 2**params.memory_bits
        self._editor = editor_of(self.state)

    @functools.cached_property
    def population(self) -> Any:
        """What inserts and deletes classifiers. docs/zcs.md lists its methods."""
        return _Editing(self)

    @property
    def strength(self) -> Floats:
        """Every classifier's strength, by slot. A mechanism may change these, and must keep them positive."""
        return self.state.population.strength[: self.params.population_size]

    @property
    def action(self) -> Slots:
        """Every classifier's action, by slot. With memory it is a code for both parts."""
        return _read_only(self.state.population.action[: self.params.population_size])

    @property
    def match_set(self) -> Slots:
        """The slots of [M]."""
        return _read_only(self.state.sets.match[: self.state.sets.sizes["match"]])

    @property
    def action_set(self) -> Slots:
        """The slots of [A]."""
        sets = self.state.sets
        return _marked(sets.match, sets.in_action_set, sets.sizes["match"])

    @property
    def previous_action_set(self) -> Slots:
        """The slots of the previous step's [A]; none at an episode's start."""
        sets = self.state.sets
        return _marked(sets.previous_match, sets.in_previous, sets.sizes["previous_match"])

    @property
    def rng(self) -> Stream:
        """The agent's random stream, with `uniform()` and `below(n)`."""
        return self.state.rng

    def cover(self) -> None:
        """Make sure that [M] is fit to choose from."""
        _take_in_changes(self)
        self.state.cover()

    def select(self) -> int:
        """Choose an action. If no member of [M] advocates it, one is created."""
        if len(self.match_set) == 0:
            raise ValueError("select() needs a match set that is not empty")
        _take_in_changes(self)
        return self.state.select()

    def credit(self, reward: float) -> None:
        """Update the strengths of [M] and of the previous action set."""
        _take_in_changes(self)
        self.state.credit(_checked(reward))

    def discover(self) -> None:
        """Perhaps call the GA."""
        _take_in_changes(self)
        self.state.discover()

    def reserve(self) -> int:
        """The state never grows. A step's time does, with the population, and compiled code cannot be interrupted."""
        return max(1, 10**8 // self.params.population_size // (1 if self.params.conditions == "ternary" else 100))

    def act(self, observation: Observation) -> int:
        if _is_ours(self):
            return super().act(observation)
        return int(_act(_Stages(self), self.spaces.pack(observation)))

    def learn(self, reward: float, observation: Observation, terminated: bool, truncated: bool) -> None:
        if _is_ours(self):
            super().learn(_checked(reward), observation, terminated, truncated)
        else:
            _learn(_Stages(self), _checked(reward), observation, bool(terminated), bool(truncated))

    def rules(self) -> list[Rule]:
        """The population, by slot."""
        return _rules(self.state, range(self.params.population_size))

    def explain_choice(self) -> Choice:
        """[M] after covering, and the total strength of each action in it. Ask between `act` and `learn`."""
        match_set = _rules(self.state, self.match_set.tolist())
        totals: dict[Action, float] = {}
        for rule in match_set:
            totals[rule.action] = totals.get(rule.action, 0.0) + rule.strength
        return Choice(tuple(match_set), totals)

    def _loop_state(self) -> Any:
        _abandon(self.state.sets.log)  # Python has had the strengths in hand
        return self.state

    def _take_in_edits(self) -> None:
        _take_in_strengths(self)

    def _check_loaded(self) -> None:
        check_loaded(self.state)

    def diagnostics(self) -> Callable[[], dict[str, float]]:
        """Start to keep track of the inputs seen, and return the function that takes a reading."""
        self.state = self.state._replace(seen=new_input_table(SEEN_INPUTS, len(self.state.message)))
        return Diagnostics(self.state).read


class _Editing:
    """The editor's methods, each of which first takes in the strengths that the agent has set."""

    def __init__(self, agent: ZCSAgent) -> None:
        self._agent = agent

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        method = getattr(self._agent._editor, name)

        def call(*arguments: Any) -> Any:
            _take_in_strengths(self._agent)
            return method(*(each.item() if isinstance(each, np.generic) else each for each in arguments))

        return call


class _Stages:
    """Stands in for the state in `ZCSState.act` and `learn`, and sends the replaceable stages to the agent."""

    def __init__(self, agent: ZCSAgent) -> None:
        self._agent, self._state = agent, agent.state
        self.counters, self.last_covering_mode = agent.state.counters, agent.state.last_covering_mode
        self.conclude, self.strongest = agent.state.conclude, agent.state.strongest

    def nothing_matches(self) -> bool:
        return bool(self._state.sets.sizes["match"] == 0)

    def guess(self) -> int:
        return self._state.guess()

    def match(self, observation: Words) -> None:
        self._state.match(observation)
        self._agent._editor.notes["bred"] = False

    def cover(self) -> None:
        self._run("cover")
        if self.nothing_matches():
            raise ValueError("cover() left the match set empty")

    def select(self) -> Any:
        return self._run("select")

    def execute(self, code: int) -> int:
        # Kernels do not check their indices.
        if not hasattr(code, "__index__") or not 0 <= code < self._state.population.actions.codes:
            raise ValueError(f"select() returned {code!r}, which is no action")
        return self._state.execute(int(code))

    def credit(self, reward: float) -> None:
        self._run("credit", reward)

    def discover(self) -> None:
        self._run("discover")

    def _run(self, stage: str, *arguments: float) -> Any:
        if getattr(type(self._agent), stage) is getattr(ZCSAgent, stage):
            return getattr(self._state, stage)(*arguments)
        notes = self._agent._editor.notes
        notes["stage"] = STAGES.index(stage)
        outcome = getattr(self._agent, stage)(*arguments)
        notes["stage"] = DISCOVER
        _take_in_changes(self._agent)
        return outcome


def _is_ours(agent: ZCSAgent) -> bool:
    return type(agent).__module__.startswith("lcs_core.")


def _rules(state: ZCSState, slots: Iterable[int]) -> list[Rule]:
    pool = state.population
    found: Any = pool.conditions
    describe = ternary.describe if isinstance(found, ternary.Ternary) else sexpr.describe
    return [
        Rule(
            describe(found, slot, state.input_bits),
            actions.describe(pool.actions, int(pool.action[slot])),
            float(pool.strength[slot]),
        )
        for slot in slots
    ]


def _take_in_changes(agent: ZCSAgent) -> None:
    """Bring the sums up to date, since a subclass may have changed strengths. If it has not, no bit moves."""
    _take_in_strengths(agent)
    weigh(agent.state.sets, agent.state.population.action, agent.state.population.strength, False)


def _take_in_strengths(agent: ZCSAgent) -> None:
    pool, strength = agent.state.population, agent.strength
    if not (strength.min() >= 0 and strength.max() <= population.MAX_STRENGTH):
        name = type(agent).__name__
        raise ValueError(f"{name} made a strength negative, NaN or greater than {population.MAX_STRENGTH}")
    np.maximum(strength, population.MIN_STRENGTH, out=strength)
    _abandon(agent.state.sets.log)
    if abs(strength.sum() - pool.ledger["total"]) > 1e-9 * pool.ledger["peak"]:
        population.recount(pool.ledger, pool.wheel, pool.strength)


def _checked(reward: float) -> float:
    if reward < 0:
        raise InputError(NEGATIVE_REWARDS.format(reward))
    if not reward <= population.MAX_PAYMENT:
        raise InputError(f"ZCS takes rewards up to {population.MAX_PAYMENT}, not {reward}")
    return float(reward)


def _read_only(slots: Slots) -> Slots:
    view = slots.view()
    view.flags.writeable = False
    return view


def _marked(slots: Slots, marks: Floats, count: int) -> Slots:
    return _read_only(slots[:count][marks[:count] == 1])
