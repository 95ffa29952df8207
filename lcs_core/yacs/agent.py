"""A YACS agent as Python sees it."""

import numpy as np

from ..adapters.compiled_agent import CompiledAgent
from ..arrays import Ints
from ..errors import InputError
from ..interfaces import EXPLORE
from ..primitives.patterns import MASK, NONE, VALUE, describe
from ..primitives.rng import Purpose, stream
from ..result import Action, Choice, Rule
from ..spaces import Spaces, word_count
from .classifiers import new_classifiers
from .latent.generalization import PRUNINGS
from .loading import UNSAVED, check_loaded
from .params import YACSParameters
from .policy import new_planner, predict
from .situations import new_situations
from .state import YACSState, new_counters
from .step import Operator, new_step
from .surveys import new_surveys, surveys_bytes

MAX_BYTES = 2**31


class YACSAgent(CompiledAgent):
    state: YACSState
    _unsaved = UNSAVED

    def __init__(self, params: YACSParameters, spaces: Spaces, seed: int) -> None:
        check_size(params, spaces)
        super().__init__(spaces, _new_state(params, spaces, seed))

    @property
    def size(self) -> int:
        """The number of classifiers."""
        return int(self.state.classifiers.counts["size"])

    def slots(self, action: int) -> Ints:
        """The classifiers of an action, oldest first."""
        return self.state.classifiers.lists[action, : self.state.classifiers.sizes[action]]

    def rules(self) -> list[Rule]:
        """The model, by action and then by age. A rule's strength is its good marks less its bad ones."""
        return [rule for action in range(self.spaces.actions) for rule in self._rules(action, self.slots(action))]

    def explain_choice(self) -> Choice:
        """The matching classifiers of every action, and R + γV of where each action is expected to lead.

        V is the value at convergence in an exploit episode, and the running one under ε-greedy. A random walk has none.
        """
        state, planner = self.state, self.state.planner
        match_set: list[Rule] = []
        for action in range(self.spaces.actions):
            conditions = state.classifiers.conditions[self.slots(action)]
            wrong = (conditions[:, VALUE] ^ state.step.situation) & conditions[:, MASK]
            match_set += self._rules(action, self.slots(action)[~wrong.any(axis=1)])
        explores = state.counters["mode"] == EXPLORE
        if explores and not state.follows_policy:
            return Choice(tuple(match_set), {})
        predict(planner, state.classifiers, state.situations.table, state.step.situation)
        worth = planner.running if explores else planner.solution
        values: dict[Action, float] = {
            action: float(planner.reward[place] + planner.gamma * worth[place])
            for action, place in enumerate(planner.predicted.tolist())
            if place != NONE
        }
        return Choice(tuple(match_set), values)

    def _check_loaded(self) -> None:
        check_loaded(self.state, self.spaces)

    def _rules(self, action: int, slots: Ints) -> list[Rule]:
        classifiers = self.state.classifiers
        return [
            Rule(
                condition=describe(classifiers.conditions[slot], self.spaces),
                action=action,
                strength=float(balance),
                effect=describe(classifiers.effects[slot], self.spaces),
            )
            for slot, balance in zip(slots, self._balances(slots), strict=True)
        ]

    def metrics(self) -> dict[str, float]:
        classifiers = self.state.classifiers
        slots = np.concatenate([self.slots(action) for action in range(self.spaces.actions)])
        full = classifiers.traces.marks[slots] == classifiers.traces.length
        reliable = self._balances(slots) == classifiers.traces.length
        return {
            "reliable_classifiers": int(reliable.sum()),
            "oscillating_classifiers": int((full & ~reliable).sum()),
            "peak_classifiers": int(classifiers.counts["peak"]),
            "dropped_classifiers": int(classifiers.counts["dropped"]),
            "situations": int(self.state.situations.table.fill["size"]),
            "unrecorded_steps": int(self.state.counters["unrecorded"]),
        }

    def _balances(self, slots: Ints) -> Ints:
        traces = self.state.classifiers.traces
        return 2 * np.bitwise_count(traces.good[slots]).astype(np.int64) - traces.marks[slots]


def most_bytes(params: YACSParameters, spaces: Spaces) -> int:
    """An upper bound on the memory of an agent whose classifier list and P are both full."""
    words, blocks = word_count(spaces.bits), word_count(params.max_situations)
    per_classifier = 8 * (blocks + len(spaces.features) + 6 * words + spaces.actions + 6)
    per_situation = 24 * words + 9 * spaces.actions + 81
    fixed = surveys_bytes(spaces) + 2**16
    return params.max_classifiers * per_classifier + params.max_situations * per_situation + fixed


def check_size(params: YACSParameters, spaces: Spaces) -> None:
    needed = most_bytes(params, spaces)
    if needed > MAX_BYTES:
        raise InputError(
            f"YACS could need {needed / 2**30:.1f} GiB here with max_classifiers={params.max_classifiers} and "
            f"max_situations={params.max_situations}, over the limit of {MAX_BYTES // 2**30} GiB. Lower one of them"
        )


def _new_state(p: YACSParameters, spaces: Spaces, seed: int) -> YACSState:
    return YACSState(
        classifiers=new_classifiers(p.max_classifiers, p.max_situations, p.trace_length, spaces),
        situations=new_situations(p.max_situations, spaces.bits),
        step=new_step(spaces, p.max_classifiers, p.max_situations, stream(seed, Purpose.AGENT)),
        surveys=new_surveys(spaces),
        specialization=Operator(p.specialization_rate, p.specialization_choice == "random"),
        generalization=Operator(p.generalization_rate, p.generalization_choice == "random"),
        splits_eagerly=p.split_when == "any",
        generalizes=p.generalization,
        merges=p.merging,
        pruning=PRUNINGS.index(p.pruning),
        planner=new_planner(p.gamma, p.max_situations, spaces),
        follows_policy=p.exploration == "epsilon_greedy",
        epsilon=p.epsilon,
        planning_steps=p.planning_steps,
        counters=new_counters(),
    )
