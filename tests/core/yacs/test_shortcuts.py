"""What YACS computes in a quicker way, or keeps, is what the plain way gives."""

import numpy as np
import pytest

from lcs_core import YACS, GridWorld, Spaces, Training
from lcs_core.envs.grid.knowledge import Examiner
from lcs_core.jit import as_python
from lcs_core.primitives.patterns import features_of
from lcs_core.yacs import comparison
from lcs_core.yacs.classifiers import model_of
from support.yacs.rig import Rig


@pytest.mark.parametrize("sizes", [(2,), (2, 5, 2, 200, 3, 1, 17), (256,) * 8, (2,) * 64])
def test_whole_words_are_compared_as_their_features_are(sizes):
    spaces, rng = Spaces(sizes, 1), np.random.default_rng(0)
    features, full = features_of(spaces), 2 ** np.array(spaces.widths) - 1

    def pattern(specific, values):
        texts = ("".join(map("{:0{}b}".format, part * specific, spaces.widths)) for part in (full, values))
        return np.array([[int(text[::-1], 2)] for text in texts], np.uint64)

    for _ in range(200):
        before, specific = rng.integers(sizes), rng.random(len(sizes)) < 0.7
        after = np.where(rng.random(len(sizes)) < 2 / len(sizes), rng.integers(sizes), before)
        missed = np.flatnonzero(specific & (before != after))
        count, bit = as_python(comparison.misses)(features, pattern(specific, before), pattern(True, after)[1])
        assert count == len(missed)
        assert count != 1 or features.of_bit[bit] == missed[0]


def test_a_move_that_ends_elsewhere_is_judged_anew_though_the_list_is_unchanged():
    rig = Rig("000")
    one, other = rig.plant("###", "1##"), rig.plant("###", "2##")
    for after in ("100", "100", "200"):
        rig.feed("000", after)
    assert (rig.trace(one), rig.trace(other)) == ("++-", "--+")


def test_situations_outside_p_are_not_taken_for_each_other():
    rig = Rig("333", max_situations=1)
    one, other = rig.plant("0##", "###"), rig.plant("1##", "###")
    for situation in ("000", "100", "100"):
        rig.feed(situation, situation)
    assert (rig.trace(one), rig.trace(other)) == ("+", "++")


def test_each_reading_of_knowledge_is_that_of_the_model_as_it_stands():
    world = GridWorld("woods1")
    training = Training(YACS(), world)
    read, examiner = YACS().monitor(training.agent, world), Examiner(world)
    for _ in range(600):
        training.advance(steps=7)
        knowledge = examiner.knowledge(model_of(training.agent.state.classifiers)).strict
        assert read() == {"knowledge": knowledge, "classifiers": training.agent.size}
    assert knowledge > 0.9
