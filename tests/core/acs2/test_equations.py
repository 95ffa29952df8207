"""Each rule of ACS2, worked by hand on a few classifiers."""

from collections import Counter

import pytest

from lcs_core import ACS2, EXPLOIT, EXPLORE, FROZEN, GridWorld, InputError, Multiplexer, Spaces
from lcs_core.acs2.agent import ACS2Agent
from lcs_core.acs2.generalization import is_worse
from lcs_core.acs2.population import place
from lcs_core.primitives.patterns import MASK, VALUE

pytestmark = pytest.mark.slow

PROVEN = {"quality": 0.95, "experience": 21}


class Bench(ACS2Agent):
    """An agent whose population a test sets up, and steps through. There are three features of four values."""

    def __init__(self, actions=1, seed=0, time=0, **parameters):
        super().__init__(ACS2(**{"max_classifiers": 50} | parameters), Spaces((4, 4, 4), actions), seed)
        self.state.now["time"] = time

    def pattern(self, text):
        mask = self.spaces.pack([0 if symbol == "#" else 3 for symbol in text])
        return mask, self.spaces.pack([int(symbol) for symbol in text.replace("#", "0")])

    def put(self, condition, effect, action=0, failed_in=(), **numbers):
        population = self.state.population
        slot = place(population, *self.pattern(condition), action)
        population.effects[slot, MASK], population.effects[slot, VALUE] = self.pattern(effect)
        derived = {"specific": 3 - condition.count("#"), "changes": effect != "###", "is_marked": bool(failed_in)}
        for name, value in ({"quality": 0.5, "numerosity": 1} | derived | numbers).items():
            population.classifiers[name][slot] = value
        for situation in failed_in:
            population.marks.seen[slot] |= sum(1 << 4 * feature + int(value) for feature, value in enumerate(situation))
        return self

    def play(self, before, after, reward=0.0, terminated=False, truncated=False):
        self.act(tuple(map(int, before)))
        self.learn(reward, tuple(map(int, after)), terminated, truncated)
        return self

    def texts(self):
        return [f"{rule.condition}>{rule.effect}" for rule in self.rules()]

    def column(self, name):
        return [rule.details[name] for rule in self.rules()]


def test_covering_specifies_just_the_changed_features():
    agent = Bench().play("012", "310", terminated=True)
    assert (agent.texts(), agent.column("quality"), agent.column("reward")) == (["0#2>3#0"], [0.5], [0])


def test_quality_rises_where_the_effect_is_exactly_the_change_and_falls_elsewhere():
    agent = Bench().put("0##", "3##", quality=0.6).put("0##", "2##", quality=0.6).put("#1#", "#1#", quality=0.4)
    agent.play("012", "312")
    assert agent.column("quality") == pytest.approx([0.62, 0.57, 0.38])
    assert agent.column("mark") == ["", "#12", "0#2"]


@pytest.mark.parametrize(("reading", "condition"), [({}, "#12"), ({"corrected_child": "changed"}, "012")])
def test_a_classifier_that_foresaw_part_of_the_change_gets_a_child_with_all_of_it(reading, condition):
    agent = Bench(**reading).put("#1#", "3##", quality=0.8, reward=40).play("012", "310", terminated=True)
    assert agent.texts() == ["#1#>3##", f"{condition}>3#0", "0#2>3#0"]
    assert agent.column("quality") == pytest.approx([0.76, 0.76, 0.5])
    assert agent.column("reward") == pytest.approx([38, 38, 0])


def test_a_wrong_classifier_is_removed_below_a_tenth_and_its_child_starts_from_a_half():
    agent = Bench().put("#1#", "###", quality=0.105).put("##2", "1##", quality=0.106).play("012", "312")
    assert agent.texts() == ["01#>3##", "##2>1##", "0##>3##"]
    assert agent.column("quality") == pytest.approx([0.5, 0.1007, 0.5])


def test_a_right_classifier_specializes_on_one_value_that_its_mark_lacks():
    agents = [Bench(seed=seed).put("0##", "3##", failed_in=["000", "030"]).play("012", "312") for seed in range(12)]
    assert {tuple(agent.texts()) for agent in agents} == {("0##>3##", "01#>3##"), ("0##>3##", "0#2>3##")}
    assert agents[0].column("quality") == [0.5, 0.5]
    assert agents[0].column("mark") == ["#{0,3}0", ""]


@pytest.mark.parametrize(
    ("failed_in", "texts", "quality"),
    [
        (["012", "030"], ["0##>3##", "012>3##"], 0.5),
        (["012", "032"], ["0##>3##", "01#>3##"], 0.5),
        (["012"], None, 0.525),
    ],
)
def test_with_no_such_value_it_takes_every_feature_that_has_several(failed_in, texts, quality):
    agent = Bench().put("0##", "3##", failed_in=failed_in).play("012", "312")
    assert (agent.texts(), agent.column("quality")[0]) == (texts or ["0##>3##"], quality)


def test_u_max_takes_a_feature_from_the_child_and_leaves_the_parent():
    agent = Bench(u_max=1).put("01#", "3##", failed_in=["010"]).play("012", "312")
    assert agent.texts() == ["01#>3##", "0#2>3##"]


@pytest.mark.parametrize(
    ("subsumer", "absorbs"),
    [
        (PROVEN, True),
        (PROVEN | {"experience": 19}, False),
        (PROVEN | {"quality": 0.89}, False),
        (PROVEN | {"failed_in": ["012"]}, False),
    ],
)
def test_a_proven_unmarked_classifier_with_fewer_features_stands_for_a_child(subsumer, absorbs):
    agent = Bench().put("##2", "3##", **subsumer).put("#1#", "###").play("012", "312")  # ##2 does not contain 01#
    assert agent.texts()[2:] == ["01#>3##"] * (not absorbs)
    assert agent.column("quality")[0] == pytest.approx(1 - (1 - subsumer["quality"]) * 0.95 ** (1 + absorbs))


def test_the_time_between_uses_is_a_plain_mean_at_first():
    agent = Bench(time=50).put("0##", "3##", last_use=20, interval=10, experience=3)
    agent.put("01#", "3##", last_use=20, interval=10, experience=99).play("012", "312")
    assert agent.state.population.classifiers["interval"][:2].tolist() == [15, 11]


@pytest.mark.parametrize(
    ("mode", "ending", "reward"),
    [(EXPLOIT, {}, 105), (EXPLOIT, {"truncated": True}, 105), (EXPLOIT, {"terminated": True}, 55), (FROZEN, {}, 100)],
)
def test_the_target_looks_ahead_to_the_best_classifier_that_anticipates_a_change(mode, ending, reward):
    agent = Bench(beta=0.5, gamma=0.5).put("0##", "1##", reward=100).put("3##", "2##", quality=0.25, reward=800)
    agent.put("3##", "1##", quality=0.9, reward=200).put("3##", "###", reward=5000).set_episode_mode(mode)
    agent.play("012", "312", 10, **ending)
    assert (agent.column("reward"), agent.column("quality")[0]) == ([reward, 800, 200, 5000], 0.5)


def test_the_best_action_is_that_of_the_highest_product():
    agent = Bench(actions=3, epsilon=0).put("0##", "1##", 0, reward=100).put("0##", "###", 1, reward=900)
    agent.put("0##", "2##", 2, quality=0.75, reward=80)
    assert (agent.act((0, 1, 2)), agent.explain_choice().values) == (2, {0: 50, 2: 60})


def shares_of_actions(agent, draws=2000):
    drawn = Counter(agent.act((0, 1, 2)) for _ in range(draws))
    return [drawn[action] / draws for action in range(agent.spaces.actions)]


def test_a_biased_choice_takes_the_last_action_without_an_advocate():
    agent = Bench(actions=4, epsilon=1, exploration_bias=1).put("0##", "1##", 1).put("0##", "###", 3)
    assert shares_of_actions(agent.put("3##", "1##", 2), draws=20) == [0, 0, 1, 0]


@pytest.mark.parametrize(
    ("mode", "epsilon", "bias", "shares"),
    [
        (EXPLORE, 1, 1, [1 / 2, 1 / 2, 0, 0]),
        (EXPLORE, 1, 0.5, [3 / 8, 3 / 8, 1 / 8, 1 / 8]),
        (EXPLORE, 0.5, 1, [1 / 4, 1 / 4, 0, 1 / 2]),
        (EXPLOIT, 1, 1, [0, 0, 0, 1]),
    ],
)
def test_the_bias_is_half_for_the_oldest_use_and_half_for_the_lowest_mean_quality(mode, epsilon, bias, shares):
    """Action 0 has the oldest use, and 3 the best value. The mean q is 0.9, 0.4, 0.45 and 0.5."""
    agent = Bench(actions=4, time=50, epsilon=epsilon, exploration_bias=bias)
    agent.put("0##", "1##", 0, quality=0.9, last_use=49).put("#1#", "1##", 0, quality=0.9, last_use=3)
    agent.put("0##", "1##", 1, quality=0.2, numerosity=3, last_use=9).put("#1#", "1##", 1, quality=1, last_use=9)
    agent.put("0##", "1##", 2, quality=0.45, last_use=8).put("0##", "1##", 3, reward=10, last_use=7)
    agent.put("3##", "1##", 2, quality=0.1, last_use=0).set_episode_mode(mode)
    assert shares_of_actions(agent) == pytest.approx(shares, abs=0.045)  # four standard errors


@pytest.mark.parametrize(("reading", "copies"), [("both", 3), ("one", 2)])
def test_under_one_reading_one_of_two_equal_children_enters(reading, copies):
    agent = Bench(time=101, mu=0, equal_children=reading).put("01#", "3##")
    assert agent.play("012", "312").column("numerosity") == [copies]


def test_room_is_made_only_for_the_children_that_enter():
    agent = Bench(time=101, mu=0, theta_as=5, equal_children="one").put("01#", "3##", numerosity=5)
    assert agent.play("012", "312").column("numerosity") == [5]


@pytest.mark.parametrize(("time", "copies"), [(100, 1), (101, 3)])
def test_when_the_ga_is_due_an_equal_classifier_gains_the_copies(time, copies):
    assert Bench(time=time, mu=0).put("01#", "3##").play("012", "312").column("numerosity") == [copies]


def test_the_ga_drops_a_child_that_is_all_wildcards_and_gives_no_copy_to_a_marked_classifier():
    assert Bench(time=101, mu=1).put("01#", "3##").play("012", "312").column("numerosity") == [1]
    assert Bench(time=101, mu=0).put("01#", "3##", failed_in=["012"]).play("012", "312").column("numerosity") == [1]


def test_a_child_of_the_ga_is_more_general_and_has_half_the_quality():
    agents = [Bench(seed=seed, time=101, mu=0.5).put("01#", "3##").play("012", "312") for seed in range(12)]
    children = {(rule.condition, rule.details["quality"]) for agent in agents for rule in agent.rules()[1:]}
    assert children == {("0##", 0.2625), ("#1#", 0.2625)}


def test_the_ga_keeps_its_action_set_within_theta_as():
    agent = Bench(time=101, mu=0, chi=0, theta_as=5).put("01#", "3##", numerosity=4).put("0#2", "3##", numerosity=5)
    assert sum(agent.play("012", "312").column("numerosity")) == 5


@pytest.mark.parametrize(
    ("worse", "better"),
    [
        ({"quality": 0.39}, {"failed_in": ["000"], "interval": 9}),
        ({"quality": 0.59, "failed_in": ["000"]}, {"interval": 9}),
        ({"quality": 0.59, "interval": 9}, {}),
    ],
)
def test_a_tournament_goes_by_quality_then_by_the_mark_then_by_use(worse, better):
    population = Bench().put("0##", "1##", **worse).put("0##", "2##", **better).state.population
    assert (is_worse(population, 0, 1), is_worse(population, 1, 0)) == (True, False)


def test_a_full_population_is_an_error():
    agent = Bench(max_classifiers=1).play("012", "312")
    with pytest.raises(InputError, match="has reached max_classifiers"):
        agent.play("012", "212")


def test_marks_that_would_not_fit_in_memory_are_refused():
    with pytest.raises(InputError, match="1,000,000,000 values in all"):
        ACS2().build(Spaces((10**9,), 2), 0)


@pytest.mark.parametrize(
    ("environment", "warning"),
    [(Multiplexer(), "stays at chance"), (GridWorld("woods101"), "look alike"), (GridWorld(slip=0.1), "moves slip")],
)
def test_it_warns_where_its_model_cannot_be_right(environment, warning):
    assert [warning in text for text in ACS2().review(environment)] == [True]
    assert ACS2().review(GridWorld("maze4")) == []
