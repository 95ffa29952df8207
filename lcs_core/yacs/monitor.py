"""The readings that are taken along a run in a world whose true model is known."""

from typing import Any

from .agent import YACSAgent
from .classifiers import model_of


class Monitor:
    """Most readings find the classifiers and their traces as the last one did, and then knowledge is the same too."""

    def __init__(self, agent: YACSAgent, examiner: Any) -> None:
        self._agent, self._examiner = agent, examiner
        self._edition = self._slots_in_use = 0
        self._traces = b""
        self._reading: dict[str, float] = {}

    def read(self) -> dict[str, float]:
        classifiers = self._agent.state.classifiers
        if is_edited := classifiers.edition[0] != self._edition:
            self._edition = classifiers.edition[0]
            self._slots_in_use = 1 + classifiers.lists[:, : classifiers.sizes.max()].max(initial=0)
        good, marks = classifiers.traces.good[: self._slots_in_use], classifiers.traces.marks[: self._slots_in_use]
        traces = good.tobytes() + marks.tobytes()
        if is_edited or traces != self._traces:
            knowledge = self._examiner.knowledge(model_of(classifiers)).strict
            self._traces, self._reading = traces, {"knowledge": knowledge, "classifiers": self._agent.size}
        return dict(self._reading)
