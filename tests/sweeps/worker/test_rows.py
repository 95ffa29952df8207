from lcs_analysis import load


def test_the_rules_along_a_run_are_stored_apart_from_the_final_ones_and_replay(lcs):
    command = "algorithm=q_learning budget.episodes=20 record.population_every=10 record.population=true seeds=1"
    assert lcs("run", *command.split(), "cluster=serial", "out=o").status == lcs("verify", "o").status == 0
    final, earlier = load("o").populations(), load("o").populations(over_time=True)
    assert set(earlier["episode"]) == {10, 20}
    assert list(earlier.loc[earlier["episode"] == 20, "strength"]) == list(final["strength"])
