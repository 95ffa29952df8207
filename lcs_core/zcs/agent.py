"""A ZCS agent as Python sees it. A subclass can replace one mechanism and keep the rest."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ..compiled_agent import CompiledAgent
from ..errors import InputError
from ..inputs import new_input_table
from ..jit import Floats, Slots, Words, as_python
from ..result import Rule
from ..rng import Purpose, Stream, stream
from ..spaces import Observation, Spaces, word_count
from . import actions, population, selection
from .conditions import sexpr, ternary
from .conditions.base import Conditions
from .credit import Credit
from .diagnostics import SEEN_INPUTS, Diagnostics
from .discovery import Discovery
from .sets import accumulate, new_sets, new_tally
from .state import ZCSState, new_counters

if TYPE_CHECKING:
    from .params import ZCS

NEGATIVE_REWARDS = (
    "ZCS cannot learn from the negative reward {}: strengths are the weights of its roulettes. "
    "Shift the rewards (env.reward_offset, for a Gymnasium task)"
)

_act, _learn = as_python(ZCSState.act), as_python(ZCSState.learn)


class ZCSAgent(CompiledAgent):
    """Override `cover`, `select`, `credit` or `discover` to make a variant. A subclass runs in the Python loop."""

    state: ZCSState

    def __init__(self, params: "ZCS", spaces: Spaces, seed: int) -> None:
        super().__init__(spaces, _new_state(params, spaces, seed))
        self.params = params
        self.memory_states = 2**params.memory_bits

    @property
    def strength(self) -> Floats:
        """Every classifier's strength, by slot. A mechanism may change these, and must keep them positive."""
        return self.state.population.strength[: self.params.population_size]

    @property
    def action(self) -> Slots:
        """Every classifier's action, by slot. With memory it is a code for both parts."""
        return _read_only(self.state.population.action)

    @property
    def match_set(self) -> Slots:
        return _read_only(self.state.sets.match[: self.state.sets.sizes["match"]])

    @property
    def action_set(self) -> Slots:
        return _read_only(self.state.sets.action[: self.state.sets.sizes["action"]])

    @property
    def previous_action_set(self) -> Slots:
        return _read_only(self.state.sets.previous[: self.state.sets.sizes["previous"]])

    @property
    def rng(self) -> Stream:
        """The agent's random stream, with `uniform()` and `below(n)`."""
        return self.state.rng

    def cover(self) -> None:
        """Make sure that [M] is fit to choose from."""
        self.state.cover()

    def select(self) -> int:
        """Choose an action. If no member of [M] advocates it, one is created."""
        return self.state.select()

    def credit(self, reward: float) -> None:
        """Update the strengths of [M] and of the previous action set."""
        self.state.credit(reward)

    def discover(self) -> None:
        """Perhaps call the GA."""
        self.state.discover()

    def act(self, observation: Observation) -> int:
        return int(_act(_Stages(self), self.spaces.pack(observation)))

    def learn(self, reward: float, observation: Observation, terminated: bool, truncated: bool) -> None:
        if reward < 0:
            raise InputError(NEGATIVE_REWARDS.format(reward))
        _learn(_Stages(self), float(reward), observation, bool(terminated), bool(truncated))

    def rules(self) -> list[Rule]:
        """The population, by slot."""
        found: Any = self.state.population.conditions
        describe = ternary.describe if isinstance(found, ternary.Ternary) else sexpr.describe
        action_side = self.state.population.actions
        return [
            Rule(describe(found, slot, self.spaces.bits), actions.describe(action_side, code), strength)
            for slot, (code, strength) in enumerate(zip(self.action.tolist(), self.strength.tolist(), strict=True))
        ]

    def diagnostics(self) -> Callable[[], dict[str, float]]:
        """Start to keep track of the inputs seen, and return the function that takes a reading."""
        self.state = self.state._replace(seen=new_input_table(SEEN_INPUTS, len(self.state.message)))
        return Diagnostics(self.state).read


class _Stages:
    """Stands in for the state in `ZCSState.act` and `learn`, and sends the replaceable stages to the agent."""

    def __init__(self, agent: ZCSAgent) -> None:
        self._agent, self._state = agent, agent.state
        self.conclude = agent.state.conclude

    def match(self, observation: Words) -> None:
        self._state.match(observation)

    def cover(self) -> None:
        self._run("cover")
        if self._state.sets.sizes["match"] == 0:
            raise ValueError("cover() left the match set empty")

    def select(self) -> Any:
        return self._run("select")

    def execute(self, code: int) -> int:
        # Kernels do not check their indices.
        if not 0 <= code < self._state.population.actions.codes:
            raise ValueError(f"select() returned {code!r}, which is no action")
        return self._state.execute(int(code))

    def credit(self, reward: float) -> None:
        self._run("credit", reward)

    def discover(self) -> None:
        self._run("discover")

    def _run(self, stage: str, *arguments: float) -> Any:
        """Run a stage, and bring the sums up to date if someone else's code has changed strengths in it."""
        agent, pool, sets = self._agent, self._state.population, self._state.sets
        if getattr(type(agent), stage) is getattr(ZCSAgent, stage):
            return getattr(agent, stage)(*arguments)
        outcome = getattr(agent, stage)(*arguments)
        if not np.isfinite(agent.strength).all() or agent.strength.min() < 0:
            raise ValueError(f"{stage}() left a strength that is negative or not finite")
        np.maximum(agent.strength, population.MIN_STRENGTH, out=agent.strength)
        accumulate(sets.match, sets.sizes["match"], pool.strength, sets.ends)
        if abs(agent.strength.sum() - pool.ledger["total"]) > 1e-9 * pool.ledger["peak"]:
            population.recount(pool.ledger, pool.wheel, pool.strength)
        return outcome


def _read_only(slots: Slots) -> Slots:
    view = slots.view()
    view.flags.writeable = False
    return view


def _new_conditions(p: "ZCS", bits: int) -> Conditions:
    if p.conditions == "ternary":
        return ternary.new_ternary(p.population_size, bits, p.p_wildcard, p.mu)
    return sexpr.new_sexpressions(
        p.population_size, bits, p.mu, p.tree_size, p.tree_clauses, p.tree_depth, p.tree_sum, p.tree_if
    )


def _new_selection(p: "ZCS") -> selection.Selection:
    climate = selection.new_climate()
    climate["temperature"], climate["energy"] = p.temperature, p.initial_energy
    selector = selection.Selection(
        method=selection.METHODS.index(p.selection),
        temperature=p.temperature,
        min_temperature=p.min_temperature,
        cooling=p.cooling,
        absent_actions=p.absent_actions,
        absent_strength=p.absent_strength,
        initial_energy=p.initial_energy,
        step_cost=p.step_cost,
        alarm=p.energy_response == "alarm",
        trend_rate=p.trend_rate,
        climate=climate,
    )
    if p.selection == "energy":
        climate["temperature"] = as_python(selection.energy_temperature)(selector)
    return selector


def _new_state(p: "ZCS", spaces: Spaces, seed: int) -> ZCSState:
    size, bits = p.population_size, spaces.bits + p.memory_bits
    action_side = actions.new_actions(size + 2, spaces.actions, p.memory_bits, p.null_action, p.exclusive_actions, p.mu)
    state = ZCSState(
        population=population.new_population(size, _new_conditions(p, bits), action_side, p.initial_strength),
        sets=new_sets(size),
        tally=new_tally(action_side.codes),
        phi=p.phi,
        selector=_new_selection(p),
        brigade=Credit(p.beta, p.gamma, p.tau, p.credit == "qbb"),
        ga=Discovery(
            p.chi, p.rho, p.rho_niche, p.niche_set == "action", p.niche_deletion == "niche_size", p.niche_size_rate
        ),
        input_bits=spaces.bits,
        message=np.zeros(word_count(bits), np.uint64),
        seen=new_input_table(0, word_count(bits)),
        counters=new_counters(),
        rng=stream(seed, Purpose.AGENT),
    )
    population.randomize(state.population, state.message, state.rng)
    return state
