"""A subclass of the agent replaces one stage and keeps the others."""

import dataclasses

import numpy as np
import pytest

from lcs_core import ZCS, Budget, GridWorld, Record, ZCSAgent, run


@dataclasses.dataclass
class Variant:
    agent_class: type
    params: ZCS

    def build(self, spaces, seed):
        return self.agent_class(self.params, spaces, seed)


def train(agent_class, **parameters):
    variant = Variant(agent_class, ZCS(population_size=50, **parameters))
    return run(
        variant,
        GridWorld(),
        Budget(steps=400, max_episode_steps=50),
        record=Record(population=True, diagnostics=True, bin=5),
    )


class PassThrough(ZCSAgent):
    def cover(self):
        super().cover()

    def select(self):
        return super().select()

    def credit(self, reward):
        super().credit(reward)

    def discover(self):
        super().discover()


@pytest.mark.parametrize(
    "parameters", [{}, {"credit": "qbb", "memory_bits": 1, "selection": "energy", "rho_niche": 0.3}]
)
def test_overrides_that_only_call_the_original_change_no_bit(parameters):
    assert train(PassThrough, **parameters).digest() == train(ZCSAgent, **parameters).digest()


def test_credit_written_in_python_does_what_the_compiled_one_does():
    class ByHand(ZCSAgent):
        def credit(self, reward):
            p, strength, previous = self.params, self.strength, self.previous_action_set
            bucket = p.beta * strength[self.action_set].sum()
            strength[self.action_set] *= 1 - p.beta
            strength[self.action_set] += p.beta * reward / len(self.action_set)
            strength[previous] += p.gamma * bucket / max(1, len(previous))
            strength[np.setdiff1d(self.match_set, self.action_set)] *= 1 - p.tau

    mine, theirs = train(ByHand).rules, train(ZCSAgent).rules
    assert [rule[:2] for rule in mine] == [rule[:2] for rule in theirs]
    assert [rule.strength for rule in mine] == pytest.approx([rule.strength for rule in theirs])


def test_a_change_of_strengths_before_the_original_stage_is_seen_by_it(bench):
    agent = bench([("#", 0, 10), ("#", 1, 10)], beta=0.5, tau=0).see("1")
    agent.strength[0] = 0
    assert {agent.select() for _ in range(30)} == {1}
    agent.state.execute(1)
    agent.strength[1] = 40
    agent.credit(0)
    assert agent.strength[1] == 20


def test_an_action_that_select_invents_gets_an_advocate():
    class AlwaysNorthEast(ZCSAgent):
        def select(self):
            return 1

    assert train(AlwaysNorthEast).curves["created_rules"].values.sum() > 0


@pytest.mark.parametrize(
    ("stage", "body", "message"),
    [
        ("select", lambda self: 8, "select.. returned 8"),
        ("select", lambda self: None, "select.. returned None"),
        ("select", lambda self: 1.5, "select.. returned 1.5"),
        ("cover", lambda self: None, "left the match set empty"),
        ("cover", lambda self: self.select(), "needs a match set"),
        ("credit", lambda self, reward: self.strength.fill(-1), "Faulty made a strength negative"),
        ("discover", lambda self: self.strength.fill(np.nan), "Faulty made a strength negative, NaN"),
    ],
)
def test_a_faulty_stage_is_named_before_it_can_corrupt_memory(stage, body, message):
    with pytest.raises(ValueError, match=message):
        train(type("Faulty", (ZCSAgent,), {stage: body}))
