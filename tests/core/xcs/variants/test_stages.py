"""Stages of one's own, compiled and in Python."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pytest

from lcs_core import XCS, AlternateProtocol, Budget, GridWorld, InputError, Record, Training, run
from lcs_core.compiled import compiled, scalars, xcs_with

pytestmark = pytest.mark.slow

BUSY = {"population_size": 40, "theta_ga": 2, "p_explore": 0.7}
BUDGET, RULES = Budget(steps=300, max_episode_steps=20), Record(population=True)


def rewritten():
    """A new class whose five stages do what XCS's do, from the view's parts."""

    class Rewritten(NamedTuple):
        specific: np.ndarray
        calls: Any

        def cover(self, xcs, action):
            for bit in range(len(self.specific)):
                self.specific[bit] = xcs.rng.uniform() >= 0.33
            xcs.insert(self.specific, action, 10, 0, 0.01)
            self.calls.cover += 1

        def select(self, xcs):
            self.calls.select += 1
            return xcs.select()

        def update(self, xcs, target):
            xcs.update(target)
            for index in range(xcs.action_set_size()):
                own = xcs.classifier(xcs.action_set(index))
                xcs.set_estimates(xcs.action_set(index), own.prediction, own.error, own.fitness)
            self.calls.update += 1

        def discover(self, xcs):
            if xcs.ga_is_due():
                xcs.breed(xcs.draw_parent(), xcs.draw_parent())
            self.calls.discover += 1

        def delete(self, xcs):
            xcs.delete()
            self.calls.delete += 1

    return Rewritten


KINDS = {"python": rewritten(), "compiled": compiled(rewritten())}


@dataclass(frozen=True, kw_only=True)
class RewrittenXCS(XCS):
    kind: str = field(default="python")

    def build(self, spaces, seed):
        calls = scalars(cover=0, select=0, update=0, discover=0, delete=0)
        return xcs_with(KINDS[self.kind](np.zeros(spaces.bits, bool), calls), self, spaces, seed)


@pytest.mark.parametrize("kind", KINDS)
def test_stages_that_do_as_xcs_does_give_its_bits_through_saving_and_loading(kind, tmp_path):
    algorithm = RewrittenXCS(kind=kind, **BUSY)
    training = Training(algorithm, GridWorld(), 3, budget=BUDGET, record=RULES)
    training.advance(steps=150)
    training.save(tmp_path / "run")
    training = Training.load(tmp_path / "run", algorithm=algorithm)
    training.advance()
    assert training.result().digest() == run(XCS(**BUSY), GridWorld(), BUDGET, 3, RULES).digest()
    calls = training.agent.stages.calls
    assert calls.select == 300
    assert min(calls.item()) > 0


def test_a_frozen_episode_reaches_no_stage():
    counts = []
    for exploits in (0, 1):
        training = Training(RewrittenXCS(**BUSY), GridWorld(), budget=BUDGET, protocol=AlternateProtocol(learn=False))
        training.trace(1)
        if exploits:
            training.trace(1, exploit=True)
        counts.append(training.agent.stages.calls.item())
    assert counts[0] == counts[1]


def test_condensation_takes_the_place_of_discover():
    agent = RewrittenXCS(**BUSY).build(GridWorld().spaces, 0)
    agent.condense()
    for _ in range(5):
        agent.act((0,) * 8)
        agent.learn(0, (0,) * 8, True, False)
    assert (agent.stages.calls.update, agent.stages.calls.discover) == (5, 0)


class Holding(NamedTuple):
    things: list

    def select(self, xcs):
        return 0


@pytest.mark.parametrize(("stages", "named"), [((), "cover"), (object(), "named tuple"), (Holding([]), "things")])
def test_what_is_no_tuple_of_stages_is_refused(stages, named):
    with pytest.raises(InputError, match=named):
        xcs_with(stages, XCS(), GridWorld().spaces, 0)
