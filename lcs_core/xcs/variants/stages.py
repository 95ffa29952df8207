"""XCS with a user's stages in place of its own, compiled or in Python."""

from typing import Any, NamedTuple

import numpy as np

from ...adapters.plug_in_state import check_state, has_kernel, in_python, runs_uncompiled
from ...errors import InputError
from ...jit import compiled, scalars
from ...spaces import Spaces
from ..agent import XCSAgent
from ..params import XCSParameters
from ..state import Step
from .view import COVER, DELETE, DISCOVER, MAX_NEWCOMERS, SELECT, STAGES, UPDATE, XCSView

_notes = scalars(stage=np.int64)


@compiled
class _Unchanged(NamedTuple):
    """Stands in for the stages that a variant leaves alone."""

    unused: int = 0

    def cover(self, xcs: XCSView, action: int) -> None:
        xcs.cover(action)

    def select(self, xcs: XCSView) -> int:
        return xcs.select()

    def update(self, xcs: XCSView, target: float) -> None:
        xcs.update(target)

    def discover(self, xcs: XCSView) -> None:
        xcs.discover()

    def delete(self, xcs: XCSView) -> None:
        xcs.delete()


@compiled
class _Stages(NamedTuple):
    """Sends each stage to whoever has it."""

    xcs: XCSView
    covering: Any
    selecting: Any
    updating: Any
    discovering: Any
    deleting: Any

    def cover(self, action: int) -> None:
        self.xcs.notes.stage = COVER
        self.covering.cover(self.xcs, action)

    def select(self) -> int:
        self.xcs.notes.stage = SELECT
        return self.xcs.checked_action(self.selecting.select(self.xcs))

    def update(self, target: float) -> None:
        self.xcs.notes.stage = UPDATE
        self.updating.update(self.xcs, target)

    def discover(self) -> None:
        self.xcs.notes.stage = DISCOVER
        self.discovering.discover(self.xcs)

    def delete(self) -> None:
        self.xcs.notes.stage, excess = DELETE, self.xcs.state.excess()
        self.deleting.delete(self.xcs)
        if self.xcs.state.excess() == excess:
            raise InputError("delete() removed nothing")


class VariantAgent(XCSAgent):
    _spare_slots = MAX_NEWCOMERS

    def __init__(self, stages: Any, params: XCSParameters, spaces: Spaces, seed: int) -> None:
        replaced = [stage for stage in STAGES if callable(getattr(stages, stage, None))]
        if not (isinstance(stages, tuple) and replaced):
            raise InputError(f"{type(stages).__name__} must be a named tuple with one of {', '.join(STAGES)}")
        check_state(stages)
        super().__init__(params, spaces, seed)
        self.stages = self._plug_in = stages
        self._plug_in_runs_as_python = runs_uncompiled() or not all(has_kernel(stages, stage) for stage in replaced)
        unchanged = self._playable(_Unchanged())
        self._owners, self._notes = [stages if stage in replaced else unchanged for stage in STAGES], _notes()

    def _playable(self, state: Any) -> Any:
        return in_python(state) if self._plug_in_runs_as_python else state

    def _loop_state(self) -> Any:
        state = self._playable(self.state)
        view = self._playable(XCSView(state, self._notes, state.rng))
        return self._playable(Step(state, self._playable(_Stages(view, *self._owners))))


def xcs_with(stages: Any, params: XCSParameters, spaces: Spaces, seed: int) -> XCSAgent:
    """An XCS agent in which some stages are your own, for the `build` of a subclass of `XCS` to return.

    Args:
        stages: A named tuple of numbers and arrays, with any of `cover(xcs, action)`, `select(xcs)`,
            `update(xcs, target)`, `discover(xcs)` and `delete(xcs)`. It stays at hand as the agent's `stages`.
        params: An `XCS`, or an instance of your subclass of it.
        spaces: What the agent sees and can do.
        seed: The seed of its random stream.

    Returns:
        An agent that runs in the compiled loop if `stages` is `@compiled`, and otherwise in Python.

    Raises:
        InputError: `stages` has none of those methods, or holds anything else.
    """
    return VariantAgent(stages, params, spaces, seed)
