"""A newer built-in algorithm gives no meaning to the metrics of a plug-in that declares none."""

from lcs_core import YACS, ZCS, Metric
from lcs_core.store.earlier_formats import undeclared_metric


def test_a_name_keeps_the_meaning_that_it_had_in_earlier_formats():
    assert undeclared_metric("classifiers") == YACS.declared_metrics["classifiers"]
    assert undeclared_metric("generality") == ZCS.declared_metrics["generality"]


def test_a_name_that_is_new_means_nothing():
    for name in ("prediction_error", "reliable_knowledge"):
        assert undeclared_metric(name) == Metric(name, None)
