from lcs_analysis import summarize
from lcs_analysis.frames.design import Design


def test_slip_is_shown_even_where_each_map_has_only_one_value_of_it(folder):
    folder.add([3, 4], world={"slip": 0.3})
    folder.add([5, 6], env="woods7")
    assert list(summarize(folder.load())["env.slip"]) == [0.3, 0]


def test_axes_are_what_varies_within_an_algorithm(folder):
    for env in ("woods1", "woods7"):
        folder.add([1], env=env, tau=0.1)
        folder.add([1], env=env, tau=0.2, record={"population": True})
        folder.add([1], env=env, algorithm="q_learning", gamma=0.9)
    assert list(Design(folder.load().configs).axes) == ["env", "algorithm", "algorithm.tau"]


def test_the_protocol_and_the_cap_make_tasks_and_the_budget_does_not(folder):
    for budget in ({"episodes": 100}, {"episodes": 200}, {"episodes": 100, "max_episode_steps": 50}):
        folder.add([3], budget=budget)
    configs = folder.load().configs
    assert Design(configs).tasks.tolist() == [0, 0, 1]
    assert Design(configs.assign(protocol=["final", "continuous", "continuous"])).tasks.tolist() == [0, 1, 2]
