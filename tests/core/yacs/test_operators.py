"""Each operator on a few classifiers. A classifier is written condition>effect."""

import pytest

from support.yacs.rig import Rig

SEEDS = range(24)
RELIABLE = "+++++"


def test_the_first_classifier_of_an_action_is_general_and_has_the_changes_as_its_effect():
    rig = Rig()
    rig.feed("012", "310")
    assert (rig.model(0), rig.model(1)) == (["###>3#0"], [])
    assert rig.trace(rig.agent.slots(0)[0]) == "+"


def test_nothing_is_covered_while_one_matching_classifier_is_right():
    rig = Rig()
    right, wrong = rig.plant("0##", "1##"), rig.plant("###", "###")
    rig.feed("000", "100")
    assert rig.model() == ["0##>1##", "###>###"]
    assert (rig.trace(right), rig.trace(wrong)) == ("+", "-")


def test_covering_copies_the_condition_of_any_matching_classifier_but_not_its_estimates():
    covered = set()
    for seed in SEEDS:
        rig = Rig(seed=seed)
        for condition in ("0##", "#1#", "3##"):
            rig.plant(condition, "###", estimates=0.9)
        rig.feed("012", "013")
        covered.add(rig.model()[-1])
        assert rig.estimates(rig.agent.slots(0)[-1]) == [0.5, 0.5, 0.5]
    assert covered == {"0##>##3", "#1#>##3"}


def test_covering_a_gap_keeps_just_enough_features_to_avoid_other_effects():
    covered = set()
    for seed in SEEDS:
        rig = Rig("110", seed)
        rig.plant("1##", "###")
        rig.feed("000", "003")
        covered.add(rig.model()[-1])
    assert covered == {"0##>##3", "#0#>##3"}


def test_covering_a_gap_may_overlap_classifiers_with_the_same_effect():
    rig = Rig("110")
    rig.plant("1##", "##3")
    rig.feed("000", "003")
    assert rig.model() == ["1##>##3", "###>##3"]


def test_a_trace_keeps_the_last_m_marks():
    rig = Rig(trace_length=3)
    slot = rig.plant("000", "###", "-+-")
    rig.feed("000", "000")
    assert rig.trace(slot) == "+-+"


@pytest.mark.parametrize(("trace", "survives"), [("---", True), ("----", False), ("+----", False), ("-+---", True)])
def test_a_classifier_dies_with_m_bad_marks_in_a_row(trace, survives):
    rig = Rig()
    rig.plant("000", "1##", trace)
    rig.feed("000", "000")
    assert ("000>1##" in rig.model()) == survives


def test_mutspec_makes_a_fresh_child_for_each_value_seen_in_the_cover():
    rig = Rig("020 000 130")
    rig.plant("0##", "###", "+-+-", [0.9, 0.7, 0.6])  # the 0.9 is an i_g
    rig.feed("011", "011")
    assert rig.model() == ["02#>###", "00#>###", "01#>###"]
    assert [(rig.trace(slot), rig.estimates(slot)) for slot in rig.agent.slots(0)] == [("", [0.5] * 3)] * 3


def test_mutspec_skips_a_child_that_would_change_into_its_own_value_or_exists():
    rig = Rig("100 200 300")
    rig.plant("###", "1##", "+-+-", [0.9, 0.5, 0.5])
    rig.plant("2##", "1##")
    rig.plant("3##", "###")
    rig.feed("000", "100")
    assert rig.model() == ["2##>1##", "3##>###", "3##>1##", "0##>1##"]


@pytest.mark.parametrize("other_trace", ["-+-", "++++"])
def test_a_group_is_not_split_until_every_member_oscillates(other_trace):
    rig = Rig("111")
    rig.plant("###", "##3", "+-+-")
    rig.plant("###", "###", other_trace)
    rig.feed("000", "000")
    assert rig.model() == ["###>##3", "###>###"]


def test_one_oscillating_member_can_be_made_to_split_the_whole_group():
    rig = Rig("111", split_when="any")
    rig.plant("###", "##3", "+-+-", [0.9, 0.5, 0.5])
    rig.plant("###", "###")
    rig.feed("000", "000")
    assert rig.model() == ["1##>##3", "0##>##3", "1##>###", "0##>###"]


def test_a_group_splits_on_the_highest_sum_of_i_s():
    rig = Rig("111")
    rig.plant("###", "##3", "+-+-", [0.9, 0.7, 0.1])
    rig.plant("###", "###", "-+-+", [0.1, 0.7, 0.9])
    rig.feed("000", "000")
    assert rig.model() == ["#1#>##3", "#0#>##3", "#1#>###", "#0#>###"]


def test_a_condition_without_a_wildcard_goes_on_oscillating():
    rig = Rig()
    rig.plant("000", "###", "+-+-")
    rig.feed("000", "000")
    assert rig.model() == ["000>###"]
    assert rig.agent.metrics()["oscillating_classifiers"] == 1


@pytest.mark.parametrize(
    ("choice", "estimates", "children"),
    [
        ("estimate", [0.6, 0.2, 0.6], {"0##", "##0"}),
        ("estimate", [0.0, 0.0, 0.0], {"0##", "#0#", "##0"}),
        ("random", [0.9, 0.2, 0.1], {"0##", "#0#", "##0"}),
    ],
)
def test_specialization_draws_among_ties_or_among_all_wildcards(choice, estimates, children):
    found = set()
    for seed in SEEDS:
        rig = Rig(seed=seed, specialization_choice=choice)
        rig.plant("###", "###", "+-+-", estimates)
        rig.feed("000", "000")
        found.add(rig.model()[0][:3])
    assert found == children


def test_generalization_frees_the_feature_with_the_highest_i_g_and_keeps_the_experience():
    rig = Rig(generalization=True)
    slot = rig.plant("12#", "###", "++", [0.6, 0.8, 0.9])  # the 0.9 is an i_s
    rig.feed("120", "120")
    assert rig.model() == ["1##>###"]
    assert (rig.trace(slot), rig.estimates(slot)) == ("+++", [0.6, 0.5, 0.9])


@pytest.mark.parametrize(("i_g", "condition"), [(0.5, "#2#"), (0.499, "12#")])
def test_generalization_needs_an_i_g_of_one_half(i_g, condition):
    rig = Rig(generalization=True)
    rig.plant("12#", "###", estimates=[i_g, 0.1, 0.9])
    rig.feed("120", "120")
    assert rig.model() == [f"{condition}>###"]


def test_random_generalization_ignores_i_g():
    found = set()
    for seed in SEEDS:
        rig = Rig(seed=seed, generalization=True, generalization_choice="random")
        rig.plant("12#", "###", estimates=[0.3, 0.1, 0.9])
        rig.feed("120", "120")
        found.update(rig.model())
    assert found == {"1##>###", "#2#>###"}


def test_generalization_takes_classifiers_with_the_desired_effect_whether_or_not_they_match():
    rig = Rig("330 221", generalization=True)
    rig.plant("000", "###", estimates=0.1)
    rig.plant("33#", "###", estimates=[0.9, 0.1, 0.5])
    rig.plant("22#", "##3", estimates=[0.9, 0.1, 0.5])
    rig.feed("000", "000")
    assert rig.model() == ["000>###", "#3#>###", "22#>##3"]


@pytest.mark.parametrize(
    ("known", "action", "condition"),
    [("130", 0, "12#"), ("030", 0, "1##"), ("130", 1, "1##")],
    ids=["they share a situation of P", "they overlap only as patterns", "the other has another action"],
)
def test_a_conflict_blocks_generalization_and_no_second_feature_is_tried(known, action, condition):
    rig = Rig(known, generalization=True)
    rig.plant("12#", "###", estimates=[0.7, 0.8, 0.5])
    rig.plant("#3#", "##1", action=action)
    rig.feed("120", "120")
    assert rig.model()[0] == f"{condition}>###"


def test_a_situation_that_only_ends_episodes_causes_no_conflict():
    rig = Rig(generalization=True)
    rig.feed("000", "130", action=1, terminated=True)
    rig.plant("12#", "###", estimates=[0.7, 0.8, 0.5])
    rig.plant("#3#", "##1")
    rig.feed("120", "120")
    assert rig.model()[0] == "1##>###"


@pytest.mark.parametrize(
    ("known", "conditions", "kept"),
    [
        ("010", ["0##", "00#"], ["0##"]),
        ("001", ["##0", "00#"], ["00#"]),
        ("010 100", ["0##", "#0#"], ["0##", "#0#"]),
        ("111", ["00#", "##0"], ["##0"]),
        ("111", ["0##", "#0#", "##0"], ["0##"]),
        ("010 100", ["0##", "#0#", "##0"], ["##0"]),
        ("010 100 011 101", ["0##", "#0#", "##0"], ["0##", "#0#"]),
    ],
    ids=[
        "a narrower pattern goes",
        "a smaller cover goes even if its pattern is more general",
        "overlapping covers both stay",
        "of equal covers the more specific goes",
        "of equals the oldest stays",
        "one cover can replace two",
        "two covers can replace one",
    ],
)
def test_pruning_removes_what_the_others_cover_on_p(known, conditions, kept):
    rig = Rig(known, generalization=True)
    for condition in conditions:
        rig.plant(condition, "###", estimates=0.1)
    rig.feed("000", "000")
    assert rig.model() == [f"{condition}>###" for condition in kept]


@pytest.mark.parametrize(("pruning", "kept"), [("containment", ["0##", "#0#", "##0"]), ("overlap", ["0##"])])
def test_the_other_readings_of_pruning_keep_a_redundant_classifier_or_lose_situations(pruning, kept):
    rig = Rig("010 100 011 101", generalization=True, pruning=pruning)
    for condition in ("0##", "#0#", "##0"):
        rig.plant(condition, "###", estimates=0.1)
    rig.feed("000", "000")
    assert rig.model() == [f"{condition}>###" for condition in kept]


def test_without_generalization_nothing_is_freed_or_pruned():
    rig = Rig(merging=True)
    rig.plant("00#", "###", RELIABLE, 0.9)
    rig.plant("000", "###", RELIABLE, 0.9)
    rig.feed("000", "000")
    assert rig.model() == ["00#>###", "000>###"]


@pytest.mark.parametrize(
    ("merging", "rival", "trace", "conditions"),
    [
        (True, "330", RELIABLE, ["##2"]),
        (False, "330", RELIABLE, ["0##", "1##"]),
        (True, "332", RELIABLE, ["0##", "1##"]),
        (True, "330", "++++", ["0##", "1##"]),
    ],
    ids=["merged", "switched off", "in conflict", "not yet reliable"],
)
def test_merging_finds_the_condition_that_two_covers_share(merging, rival, trace, conditions):
    rig = Rig(f"112 {rival}", generalization=True, merging=merging)
    rig.plant("3##", "2##")
    rig.plant("0##", "###", RELIABLE, 0.1)
    rig.plant("1##", "###", trace, 0.1)
    rig.feed("002", "002")
    assert rig.model()[1:] == [f"{condition}>###" for condition in conditions]
