"""Tabular Q-learning (Wilson 1994, eq. 3), with a row for each distinct observation."""

import math
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from ..adapters.compiled_agent import CompiledAgent, require, require_within
from ..arrays import Floats, Scalars, Words
from ..interfaces import EXPLOIT, EXPLORE, FROZEN
from ..jit import compiled, rarely, scalars
from ..parameters import Parameters, parameter
from ..primitives.input_table import ABSENT, InputTable, new_input_table
from ..primitives.rng import Purpose, Stream, stream
from ..result import Choice, Rule
from ..spaces import Spaces, unpack_bits, word_count

MAX_TABLE_ENTRIES = 2**26

_last = scalars(row=np.int64, action=np.int64, mode=np.int64)


@compiled
class QState(NamedTuple):
    beta: float
    gamma: float
    epsilon: float  # 0 under interval estimation
    z: float  # 0 under ε-greedy
    observations: InputTable
    q: Floats  # (observations, actions)
    variance: Floats  # the exponential average of the squared error of each Q
    inverse_count: Floats  # the sum of the squared weights in each Q: 1/n, were it a plain mean of n targets
    last: Scalars
    rng: Stream
    last_covering_mode: int = EXPLOIT

    def set_episode_mode(self, mode: int) -> None:
        self.last.mode = mode

    def act(self, observation: Words) -> int:
        """To cover is to give a new observation a row of zeros. A frozen table acts by that row, and drops it."""
        covers = self.last.mode <= self.last_covering_mode
        only_looks = rarely(self.last.mode == FROZEN or not covers)
        row = self.last.row = self.observations.find(observation) if only_looks else self.observations.add(observation)
        if rarely(row == ABSENT):
            self.last.action = 0 if covers else self.rng.below(self.q.shape[1])
        elif rarely(self.last.mode != EXPLORE):
            self.last.action = self.best_action(row)
        elif self.epsilon > 0 and self.rng.uniform() < self.epsilon:
            self.last.action = self.rng.below(self.q.shape[1])
        else:
            self.last.action = self.most_promising(row)
        return int(self.last.action)

    def most_promising(self, row: int) -> int:
        """The action with the highest upper bound. Ties are broken uniformly."""
        best, highest, ties = 0, -math.inf, 0
        for action in range(self.q.shape[1]):
            # IEEE 754 fixes the bits of a square root, unlike those of exp or pow.
            bound = self.q[row, action] + self.z * math.sqrt(
                self.variance[row, action] * self.inverse_count[row, action]
            )
            if bound > highest:
                best, highest, ties = action, bound, 1
            elif bound == highest:
                ties += 1
                if self.rng.below(ties) == 0:
                    best = action
        return best

    def learn(self, reward: float, observation: Words, terminated: bool, truncated: bool) -> None:
        """A truncated episode would have gone on, so its last update still looks ahead."""
        if rarely(self.last.mode == FROZEN or self.last.row == ABSENT):
            return
        following = ABSENT if terminated else self.observations.find(observation)
        future = 0.0 if following == ABSENT else self.q[following, self.best_action(following)]
        at = self.last.row, self.last.action
        error = reward + self.gamma * future - self.q[at]
        self.q[at] += self.beta * error
        variance = self.variance[at] + self.beta * (error * error - self.variance[at])
        self.variance[at] = variance if variance > 1e-200 else 0.0  # denormals are slow
        self.inverse_count[at] = (1 - self.beta) * (1 - self.beta) * self.inverse_count[at] + self.beta * self.beta

    def best_action(self, row: int) -> int:
        best = 0
        for action in range(1, self.q.shape[1]):
            if self.q[row, action] > self.q[row, best]:
                best = action
        return best

    def greedy(self, observation: Words, memory: int) -> tuple[int, int]:
        row = self.observations.find(observation)
        return 0 if row == ABSENT else self.best_action(row), memory


class QAgent(CompiledAgent):
    state: QState

    def __init__(self, params: "QLearning", spaces: Spaces, seed: int) -> None:
        self._initial_variance = params.initial_spread * params.initial_spread
        interval = params.exploration == "interval"
        z, epsilon = (params.z, 0.0) if interval else (0.0, params.epsilon)
        table = self._new_table(spaces, 2048)
        super().__init__(
            spaces, QState(params.beta, params.gamma, epsilon, z, *table, _last(), stream(seed, Purpose.AGENT))
        )

    def _new_table(self, spaces: Spaces, rows: int) -> tuple[InputTable, Floats, Floats, Floats]:
        if rows * spaces.actions > MAX_TABLE_ENTRIES:
            raise MemoryError(f"Q-learning's table would pass the limit of {MAX_TABLE_ENTRIES:,} entries")
        shape = (rows, spaces.actions)
        observations = new_input_table(rows, word_count(spaces.bits))
        return observations, np.zeros(shape), np.full(shape, self._initial_variance), np.ones(shape)

    def reserve(self) -> int:
        if 4 * self._rows() > 3 * len(self.state.q):
            self._enlarge()
        return len(self.state.q) - self._rows()

    def _enlarge(self) -> None:
        old, used = self.state, self._rows()
        observations, q, variance, inverse_count = self._new_table(self.spaces, 2 * len(old.q))
        observations.add_all(old.observations)
        for new, known in ((q, old.q), (variance, old.variance), (inverse_count, old.inverse_count)):
            new[:used] = known[:used]
        self.state = old._replace(observations=observations, q=q, variance=variance, inverse_count=inverse_count)

    def _check_loaded(self) -> None:
        state = self.state
        require_within(state.last["row"], ABSENT, len(state.q) - 1, "last row")
        require_within(state.last["action"], 0, self.spaces.actions - 1, "last action")
        require_within(state.last["mode"], EXPLORE, FROZEN, "mode")
        require((state.variance >= 0) & (state.inverse_count >= 0), "confidence bounds")

    def _rows(self) -> int:
        return int(self.state.observations.fill["size"])

    def rules(self) -> list[Rule]:
        """Each entry of the table, as a rule without wildcards whose strength is Q."""
        return [rule for row in range(self._rows()) for rule in self._rules_of(row)]

    def explain_choice(self) -> Choice:
        """The observation's row of the table, and its Q."""
        row = int(self.state.last["row"])
        rules = () if row == ABSENT else tuple(self._rules_of(row))
        return Choice(rules, {rule.action: rule.strength for rule in rules})

    def _rules_of(self, row: int) -> list[Rule]:
        condition = unpack_bits(self.state.observations.keys[row], self.spaces.bits)
        return [Rule(condition, action, value) for action, value in enumerate(self.state.q[row].tolist())]


@dataclass(frozen=True, kw_only=True)
class QLearning(Parameters):
    """Tabular Q-learning. β and γ default to those of ZCS, so that a comparison changes the learner alone.

    Its arguments are the parameters that `lcs list q_learning` and docs/baselines.md describe, each by keyword.

    Raises:
        InputError: A value has the wrong type, or is outside its range.
    """

    name: ClassVar[str] = "q_learning"
    revision: ClassVar[int] = 1

    beta: float = parameter(0.2, "β: learning rate", above=0, high=1, symbol="β")
    gamma: float = parameter(0.71, "γ: discount factor", low=0, high=1, symbol="γ")
    exploration: Literal["interval", "epsilon_greedy"] = parameter(
        "interval", "Take the highest upper confidence bound, or a random action with probability ε"
    )
    z: float = parameter(1.96, "Standard errors from an estimate to its upper bound", low=0, high=100)
    initial_spread: float = parameter(1000.0, "Standard deviation assumed for an untried action", low=0, high=1e12)
    epsilon: float = parameter(0.1, "ε: probability of a random action", low=0, high=1, symbol="ε")

    def idle(self) -> dict[str, str]:
        if self.exploration == "interval":
            return {"epsilon": "exploration=epsilon_greedy"}
        return dict.fromkeys(("z", "initial_spread"), "exploration=interval")

    def build(self, spaces: Spaces, seed: int) -> QAgent:
        return QAgent(self, spaces, seed)
