import itertools

import numpy as np
import pytest

from lcs_analysis.stats.conditions import matches
from lcs_core import InputError

BITS = np.array(list(itertools.product([False, True], repeat=3)))


@pytest.mark.parametrize(
    ("condition", "truths"),
    [
        ("1#0", "00001010"),
        ("1#0,0#", "00001010"),
        ("###,#1", "00000000"),
        ("b2", "01010101"),
        ("(and b0 (not b2))", "00001010"),
        ("(or m0 b1)", "00110011"),
        ("(if b0 b1 b2)", "01010011"),
        ("(at-least 2 b0 b1 b2)", "00010111"),
    ],
)
def test_a_condition_matches_its_inputs_with_an_empty_register(condition, truths):
    assert "".join(str(int(truth)) for truth in matches([condition], BITS)[:, 0]) == truths


@pytest.mark.parametrize("condition", ["", "1#", "b3", "(and b0)", "(not b0", "b0)", "b0 b1", "x b0", "(" * 9999])
def test_other_text_is_refused(condition):
    with pytest.raises(InputError, match="needs conditions"):
        matches([condition], BITS)
