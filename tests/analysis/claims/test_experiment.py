import pytest

from lcs_analysis import load
from lcs_analysis.claims import judge_claims


@pytest.mark.slow
def test_the_reproduce_experiment_holds_what_every_claim_needs(lcs):
    assert lcs("run", "experiment=reproduce", "seeds=1", "cluster=serial", "out=papers").status == 0
    claims = judge_claims(load("papers"))
    lacking = claims[claims["rule"].isin(["value", "direction"])]
    assert lacking["note"].str.fullmatch(r"It needs \d+ seeds, and the folder has 1\.").all()
