from support.sweeps import planned


def test_an_experiments_axis_that_the_chosen_option_lacks_is_not_dropped_in_silence():
    (warning,) = planned("experiment=tau", "algorithm=random").warnings
    assert "algorithm.tau is left out" in warning
