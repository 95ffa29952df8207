"""The Python face of an agent whose state and steps are compiled."""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Ints, Words
from ..errors import InputError
from ..interfaces import EXPLORE, FROZEN
from ..jit import kernel
from ..limits import MAX_STEPS
from ..spaces import Observation, Spaces


class Policy(NamedTuple):
    """Greedy choices by input and memory state, shape (inputs, memory states). Memory is 0 at an episode's start."""

    action: Ints
    next_memory: Ints


@kernel
def tabulate(state: Any, inputs: Words, policy: Policy) -> None:
    for row in range(len(inputs)):
        for memory in range(policy.action.shape[1]):
            policy.action[row, memory], policy.next_memory[row, memory] = state.greedy(inputs[row], memory)


def require(holds: Any, what: str) -> None:
    """Refuse a loaded state unless `holds`, which may be an array, is true throughout."""
    if not np.all(holds):
        raise InputError(f"no run can lead to its {what}")


def require_within(values: Any, low: Any, high: Any, what: str) -> None:
    """Refuse a loaded state unless every value is from `low` to `high`, both included."""
    require((values >= low) & (values <= high), what)


class CompiledAgent:
    """`state` is a `@compiled` named tuple with `set_episode_mode`, and `act` and `learn` over packed observations.

    All that changes in a run is in its arrays and scalars, which is how it can be saved.

    An agent that learns a policy also gives it `greedy(observation, memory) -> (action, next memory)`, which draws
    no random number and leaves alone everything that training reads.

    A state that covers has the field `last_covering_mode`, and covers in the modes up to that one, in the order
    EXPLORE, EXPLOIT, FROZEN. It is EXPLOIT until a protocol says otherwise.
    """

    memory_states = 1

    # The fields of the state, at any depth, that a saved file leaves out: constants, working space, and whatever
    # `_check_loaded` builds anew.
    _unsaved: frozenset[str] = frozenset()
    _takes_negative_rewards = True
    _plug_in: Any = ()  # a user's compiled state, if the agent has one
    _plug_in_runs_as_python = False

    def __init__(self, spaces: Spaces, state: Any) -> None:
        self.spaces = spaces
        self.state = state

    def reserve(self) -> int:
        """Enlarge the state if it is running out of room, as a kernel cannot. Return the steps that will surely fit."""
        return MAX_STEPS

    def _loop_state(self) -> Any:
        """What the loop plays: the state, or something around it."""
        return self.state

    def _has_greedy_policy(self) -> bool:
        return hasattr(self.state, "greedy")

    def _cover_in_exploit_episodes(self, covers: bool) -> None:
        if hasattr(self.state, "last_covering_mode"):
            self.state = self.state._replace(last_covering_mode=FROZEN if covers else EXPLORE)

    def _take_in_edits(self) -> None:
        """A user has had the agent in hand, and may have changed what it lets them."""

    def _enlarge(self) -> None:
        """Double the room of a state that can grow."""

    def _check_loaded(self) -> None:
        """The arrays came from a file. `require` all that kernels rely on, as they do not check their indices."""
        raise InputError(f"{type(self).__name__} cannot be loaded")

    def set_episode_mode(self, mode: int) -> None:
        """Behave from now on as `mode` says: `EXPLORE`, `EXPLOIT` or `FROZEN`. Called before each episode."""
        self._loop_state().set_episode_mode(int(mode))

    def act(self, observation: Observation) -> int:
        self.reserve()
        return int(self._loop_state().act(self.spaces.pack(observation)))

    def learn(self, reward: float, observation: Observation, terminated: bool, truncated: bool) -> None:
        self._loop_state().learn(float(reward), self.spaces.pack(observation), bool(terminated), bool(truncated))

    def policy(self, inputs: Words) -> Policy:
        """The greedy policy on packed observations, shape (inputs, words)."""
        shape = (len(inputs), self.memory_states)
        policy = Policy(np.empty(shape, np.int64), np.empty(shape, np.int64))
        tabulate(self.state, inputs, policy)
        return policy
