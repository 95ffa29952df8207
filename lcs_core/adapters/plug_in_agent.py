"""A user's compiled agent as the loop drives it, with every action that it returns checked."""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Ints, Scalars, Words
from ..errors import InputError
from ..interfaces import EXPLORE
from ..jit import as_python, compiled, scalars
from ..primitives.input_table import InputTable, new_input_table
from ..spaces import NO_ACTION, Spaces, word_count
from .compiled_agent import CompiledAgent, Policy, tabulate
from .plug_in_state import Codec, check_state, codec_of, has_kernel, in_python, runs_uncompiled

MAX_TABLE_ROWS = 2**24

_notes = scalars(mode=np.int64)


@compiled
class ObservationTable(NamedTuple):
    """Numbers the distinct observations from 0, in the order in which they first come. See `observation_table`."""

    table: InputTable
    codec: Codec
    key: Words

    def row(self, observation: Ints) -> int:
        """The observation's number, which it is given if it is new."""
        self.codec.pack(observation, self.key)
        row = self.table.add(self.key)
        if row < 0:
            raise InputError("The observation table is full. Give observation_table() more rows")
        return row

    def find(self, observation: Ints) -> int:
        """The observation's number, or -1 if it has none yet."""
        self.codec.pack(observation, self.key)
        return self.table.find(self.key)


def observation_table(spaces: Spaces, rows: int) -> ObservationTable:
    """What a compiled agent uses in place of a dictionary whose keys are observations.

    Args:
        spaces: Those that `build` was given.
        rows: The most distinct observations, from 1 to 2**24.

    Returns:
        A table whose `row(observation)` gives a number below `rows`, and fails the run once there are none left. Its
        `find(observation)` adds nothing, and gives -1 for a new one.

    Raises:
        InputError: `rows` is out of range.
    """
    if not 1 <= rows <= MAX_TABLE_ROWS:
        raise InputError(f"An observation table has from 1 to {MAX_TABLE_ROWS:,} rows, not {rows:,}")
    words = word_count(spaces.bits)
    return ObservationTable(new_input_table(int(rows), words), codec_of(spaces), np.zeros(words, np.uint64))


@compiled
class _Missing(NamedTuple):
    """Stands in for the optional methods that a plug-in lacks, since a kernel cannot ask for them."""

    unused: int = 0

    def set_episode_mode(self, mode: int) -> None:
        pass

    def greedy(self, observation: Ints) -> int:
        return NO_ACTION

    def learn_label(self, action: int) -> None:
        pass


@compiled
class PlugInState(NamedTuple):
    own: Any
    with_modes: Any  # the same again, or _Missing
    with_greedy: Any
    with_labels: Any
    knows_modes: bool
    codec: Codec
    seen: Ints
    actions: int
    notes: Scalars

    def set_episode_mode(self, mode: int) -> None:
        self.notes.mode = mode
        self.with_modes.set_episode_mode(mode)

    def act(self, observation: Words) -> int:
        if self.notes.mode != EXPLORE and not self.knows_modes:
            return self.greedy(observation, 0)[0]
        self.codec.unpack(observation, self.seen)
        return self.checked(self.own.act(self.seen))

    def learn(self, reward: float, observation: Words, terminated: bool, truncated: bool) -> None:
        if self.notes.mode == EXPLORE or self.knows_modes:
            self.codec.unpack(observation, self.seen)
            self.own.learn(reward, self.seen, terminated, truncated)

    def learn_label(self, action: int) -> None:
        if self.notes.mode == EXPLORE or self.knows_modes:
            self.with_labels.learn_label(action)

    def greedy(self, observation: Words, memory: int) -> tuple[int, int]:
        self.codec.unpack(observation, self.seen)
        return self.checked(self.with_greedy.greedy(self.seen)), memory

    def checked(self, action: Any) -> int:
        if action != NO_ACTION and not (0 <= action < self.actions and action == int(action)):
            raise InputError("act() or greedy() returned what is neither NO_ACTION nor from 0 to spaces.actions - 1")
        return int(np.int64(action))


class PlugInAgent(CompiledAgent):
    def __init__(self, own: Any, spaces: Spaces) -> None:
        check_state(own, "act", "learn")
        super().__init__(spaces, _notes())
        self._plug_in, self._plug_in_runs_as_python = own, runs_uncompiled()
        optional = ("set_episode_mode", "greedy", "learn_label")
        modes, greedy, labels = (own if has_kernel(own, name) else _Missing() for name in optional)
        seen = np.zeros(len(spaces.features), np.int64)
        state = PlugInState(
            own, modes, greedy, labels, modes is own, codec_of(spaces), seen, spaces.actions, self.state
        )
        self._wrapped = in_python(state) if self._plug_in_runs_as_python else state

    def _loop_state(self) -> Any:
        return self._wrapped

    def learn_label(self, action: int) -> None:
        self._wrapped.learn_label(action)

    def _has_greedy_policy(self) -> bool:
        return has_kernel(self._plug_in, "greedy")

    def _check_loaded(self) -> None:
        """A plug-in's kernels check their own indices."""

    def policy(self, inputs: Words) -> Policy:
        policy = Policy(np.empty((len(inputs), 1), np.int64), np.empty((len(inputs), 1), np.int64))
        (as_python(tabulate) if self._plug_in_runs_as_python else tabulate)(self._wrapped, inputs, policy)
        return policy


def adopted(agent: Any, spaces: Spaces) -> Any:
    """What `build` returned, or its Python face if it is a compiled plug-in."""
    return PlugInAgent(agent, spaces) if has_kernel(agent, "act") else agent
