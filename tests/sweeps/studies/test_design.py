import pytest

from lcs_core import InputError
from lcs_sweeps.studies.design import StudyDesign
from support.sweeps import ids, write

ARMS = """
env: [woods1, woods7]
arms:
  paper: {algorithm: zcs}
  other: {algorithm.tau: 0}
"""


def design(tmp_path, text, *overrides):
    return StudyDesign(str(write(tmp_path / "my.yaml", text)), overrides, None)


def claim(tmp_path, keys, *overrides):
    found = design(tmp_path, f"{ARMS}claims:\n  it: {{{keys}}}", *overrides).record
    (it,) = found.claims
    return it, [
        [(found.cells[side.cell].arm, found.cells[side.cell].task, side.metric) for side in part] for part in it.parts
    ]


@pytest.mark.parametrize(
    ("text", "place", "word"),
    [
        ("claim: {}", "my.yaml", "claims"),
        ("tuning: {run: 5}", "my.yaml, tuning", "runs"),
        ("search.runs: 5", "my.yaml", "tuning.runs"),
        ("precision: -1", "my.yaml", "precision"),
        ("precision: 1", "my.yaml, precision", "no claim"),
        ("metric: final_step", "my.yaml", "final_steps"),
        ("budget.episode: 5", "my.yaml", "budget.episodes"),
        ("seeds: [800000]", "my.yaml", "720,720"),
        ("  third: {algorithm.gama: 1}", "arms.third", "gamma"),
        ("  third: {algorithm.gamma: 7}", "arms.third", "gamma"),
        ("  third: {algorithm.gamma: 'interval(0,1)'}", "arms.third", "tune"),
        ("  third: {tune: search_zc}", "arms.third.tune", "search_zcs"),
        ("  third: {tune: {algorithm.tau: 0.1}}", "arms.third.tune", "interval"),
        ("  third: {tune: {env.slip: 'interval(0,1)'}}", "arms.third.tune", "env.slip"),
        ("  third: {tune: search_zcs}\ntuning: {runs: 5}", "tuning", "tuning.runs"),
        ("  third: zcs", "arms.third", "keys"),
        ("  third:", "arms.third", "~arms.third"),
        ("  third: {algorithm.gama: [0.1, 0.2]}", "arms.third", "gamma"),
        ("claims: {c: {better: papr, than: other}}", "claims.c", "paper"),
        ("claims: {c: {better: paper}}", "claims.c", "than"),
        ("claims: {c: {better: paper, than: paper}}", "claims.c", "itself"),
        ("claims: {c: {better: paper, than: other, env: woods2}}", "claims.c", "woods2"),
        ("claims: {c: {better: paper, than: other, metric: final_step}}", "claims.c", "final_steps"),
        ("claims: {c: {better: paper, than: other, tolerance: 1}}", "claims.c", "tolerance"),
        ("claims: {c: {better: paper, than: other, metric: exploit_episodes}}", "claims.c", "less or more"),
        ("claims: {c: {same: [paper, other]}}", "claims.c", "margin"),
        ("claims: {c: {value: 3}}", "claims.c", "arm"),
        ("claims: {c: {arm: paper, value: three}}", "claims.c", "number"),
        ("claims: {c: {arm: paper, range: [3, 1]}}", "claims.c", "no value"),
        ("claims: {c: {arm: paper, value: 3, at: 5, area: true}}", "claims.c", "one of"),
        ("claims: {c: {arm: paper, valu: 3}}", "claims.c", "value"),
        ("claims: {c: {exact: optimal_steps, value: 3}}", "claims.c", "one task"),
        ("claims: {c: {exact: optimal, value: 3, env: woods1}}", "claims.c", "optimal_steps"),
        ("claims: {c: {better: paper, than: other, env: [woods1, woods2]}}", "claims.c", "woods2"),
        ("claims: {c: {better: paper, than: other, at: 20000}}", "claims.c", "10,000 episodes"),
        ("claims: {c: {better: paper, than: other, tasks: mean, env: woods1}}", "claims.c", "several"),
        ("claims: {c: {says: It is so, mostly., arm: paper, value: 3}}", "claims.c", "quotes"),
        ("  third: {tune: {algorithm.tau: interval(0,1)}}", "arms.third.tune", "quotes"),
        ("outputs: {x: {figure: arms, arms: []}}", "outputs.x", "empty"),
        ("outputs: {x: {table: arms}, x.md: {table: claims}}", "outputs.x.md", "earlier"),
        ("explain: {from: paper}", "explain", "to"),
        ("  q: {algorithm: q_learning}\nexplain: {from: paper, to: q}", "explain", "one algorithm"),
        ("outputs: {../x.csv: {table: arms}}", "outputs.../x.csv", "name"),
        ("outputs: {x.pdf: {table: arms}}", "outputs.x.pdf", ".tex"),
        ("outputs: {x: {figure: moves}}", "outputs.x", "record.population"),
    ],
)
def test_a_mistake_is_named_with_its_place(tmp_path, text, place, word):
    with pytest.raises(InputError) as raised:
        design(tmp_path, ARMS + text)
    assert place in str(raised.value).partition(": ")[0]
    assert word in str(raised.value)


def test_an_arm_is_the_configuration_that_a_sweep_would_run(tmp_path):
    planned = design(tmp_path, ARMS + "budget.episodes: 9", "algorithm.tau=0.3", "seeds=3").planned
    assert {each.config.config_id for each in planned} == set(
        ids("env=woods1,woods7", "algorithm.tau=0.3,0", "budget.episodes=9")
    )
    assert {each.seeds.count for each in planned} == {3}


def test_a_key_at_the_top_goes_to_the_arms_and_tasks_that_have_it(tmp_path):
    text = "env: [woods1, multiplexer]\nenv.bits: [6, 11]\nalgorithm.tau: 0\narms: {z: {}, q: {algorithm: q_learning}}"
    found = design(tmp_path, text)
    assert [cell.task for cell in found.record.cells] == ["woods1", "multiplexer bits=6", "multiplexer bits=11"] * 2
    assert not any("tau" in warning for warning in found.warnings)


def test_arms_with_different_default_protocols_share_one(tmp_path):
    found = design(tmp_path, "env: maze4\narms: {y: {algorithm: yacs}, a: {algorithm: acs2}}")
    assert {each.settings["protocol"] for each in found.planned} == {"alternate"}


def test_one_setting_for_all_tasks_is_one_search_with_the_runs_of_all(tmp_path):
    found = design(tmp_path, ARMS + "  t: {tune: search_zcs}", "tuning.per_task=false", "tuning.repeats=2")
    assert [problem.options.runs for _, problem in found.distinct_searches.values()] == [1200, 1200]


@pytest.mark.parametrize(
    ("keys", "ends", "metric"),
    [
        ("better: paper, than: other", (None, 0), "final_steps"),
        ("worse: paper, than: other, margin: 1, at: 500", (1, None), "steps@500"),
        ("more: paper, than: other, area: true", (0, None), "area_steps"),
        ("better: paper, than: other, time_to: 4.5", (None, 0), "time_to_steps@4.5"),
        ("same: [paper, other], margin: 0.5, metric: steps, area: 100", (-0.5, 0.5), "area_steps@100"),
    ],
)
def test_a_comparison_pairs_its_arms_task_by_task(tmp_path, keys, ends, metric):
    it, parts = claim(tmp_path, keys)
    assert (it.lowest, it.highest) == ends
    assert parts == [[("paper", env, metric), ("other", env, metric)] for env in ("woods1", "woods7")]


def test_a_side_may_have_a_task_of_its_own(tmp_path):
    _, parts = claim(tmp_path, "more: {arm: paper, env: woods7}, than: {arm: paper, env: woods1}")
    assert parts == [[("paper", "woods7", "final_steps"), ("paper", "woods1", "final_steps")]]


@pytest.mark.parametrize(("value", "holds"), [("1.7", True), ("'1.70'", False), ("2", True), ("1.69", True)])
def test_an_exact_figure_holds_to_the_digits_that_are_written(tmp_path, value, holds):
    it, _ = claim(tmp_path, f"exact: optimal_steps, env: woods1, value: {value}")
    assert (it.lowest <= it.exact <= it.highest) == holds


@pytest.mark.parametrize(
    ("override", "is_tested"),
    [
        ("seeds=3", True),
        ("env=woods1", True),
        ("record.bin=10", True),
        ("arms.other.algorithm.tau=1", True),
        ("env=woods7", False),
        ("metric=greedy_steps", False),
        ("claims.it.value=4", False),
        ("budget.episodes=9", False),
        ("arms.paper.algorithm.tau=1", False),
    ],
)
def test_a_published_claim_is_not_tested_on_another_experiment(tmp_path, override, is_tested):
    it, _ = claim(tmp_path, "arm: paper, env: woods1, value: 3, source: A paper", override)
    assert bool(it.untested) != is_tested


def test_an_override_of_an_arm_that_is_not_there_is_refused(tmp_path):
    with pytest.raises(InputError, match="paper"):
        design(tmp_path, ARMS, "arms.papr.algorithm.tau=1")


def test_joined_studies_are_found_beside_their_file_and_keep_their_own_keys(tmp_path):
    write(tmp_path / "one.yaml", ARMS)
    write(tmp_path / "two.yaml", "env: maze4\narms: {third: {}}")
    found = design(tmp_path, "studies: [one.yaml, two.yaml]", "arms.third.algorithm.tau=0.3")
    assert [(each.settings["env"], each.settings["algorithm.tau"]) for each in found.planned[3:]] == [
        ("woods7", 0),
        ("maze4", 0.3),
    ]


def test_a_typed_parameter_is_left_out_only_if_no_joined_study_has_it(tmp_path):
    first = write(tmp_path / "first.yaml", "arms: {paper: {algorithm: zcs}}")
    second = write(tmp_path / "second.yaml", "arms: {walk: {algorithm: random}}")
    found = design(tmp_path, f"studies: ['{first}', '{second}']", "algorithm.tax_order=early", "algorithm.theta_ga=9")
    assert found.planned[0].settings["algorithm.tax_order"] == "early"
    assert [warning.split()[0] for warning in found.warnings] == ["algorithm.theta_ga"]


def test_a_tilde_leaves_an_arm_out_and_null_is_refused(tmp_path):
    assert {each.arm for each in design(tmp_path, ARMS, "~arms.other").planned} == {"paper"}
    with pytest.raises(InputError, match=r"~arms\.other"):
        design(tmp_path, ARMS, "arms.other=null")


@pytest.mark.parametrize(
    ("other", "is_the_same"),
    [
        ("{algorithm.tau: 0.1}", True),
        ("{algorithm: null}", True),
        ("{seeds: [7, 8]}", False),
        ("{tune: search_zcs}", False),
    ],
)
def test_a_claim_between_two_names_of_one_configuration_is_not_tested(tmp_path, other, is_the_same):
    found = design(tmp_path, f"arms: {{a: {{}}, b: {other}}}\nclaims: {{it: {{same: [a, b], margin: 1}}}}")
    assert (bool(found.record.claims[0].untested), bool(found.warnings)) == (is_the_same, is_the_same)


@pytest.mark.parametrize(
    ("top", "arm", "overrides", "ignored"),
    [
        ("env.ignore: [a, b]", "{}", [], [["a", "b"]]),
        ("", "{env.ignore: [a, b]}", [], [["a", "b"]]),
        ("", "{}", ["arms.it.env.ignore=[a,b]"], [["a", "b"]]),
        ("", "{}", ["env.ignore=[a,b]"], [["a", "b"]]),
        ("env.ignore: [[a], [a, b]]", "{}", [], [["a"], ["a", "b"]]),
        ("", "{}", ["arms.it.env.ignore=a,b"], [["a"], ["b"]]),
        ("", "{}", ["env.ignore=a,b"], [["a"], ["b"]]),
    ],
)
def test_a_list_of_columns_is_one_task(tmp_path, top, arm, overrides, ignored):
    table = write(tmp_path / "t.csv", "a,b,c,y\n" + "".join(f"{n % 2},{n % 3},{n % 5},{n % 2}\n" for n in range(30)))
    text = f"env: table\nenv.path: {table}\nenv.target: y\n{top}\narms: {{it: {arm}}}"
    planned = design(tmp_path, text, *overrides).planned
    assert [list(each.config.components[1].parameters["ignore"]) for each in planned] == ignored


def test_a_nested_list_makes_tasks_as_a_dotted_one_does(tmp_path):
    found = design(tmp_path, "arms: {it: {env: {slip: [0, 0.1]}}}")
    assert [each.settings["env.slip"] for each in found.planned] == [0, 0.1]


def test_a_range_that_ends_at_its_parameters_limit_cannot_be_too_narrow_there(tmp_path):
    (planned,) = design(tmp_path, "arms: {it: {tune: {algorithm.p_wildcard: 'interval(0,0.8)'}}}").planned
    assert [planned.problem.can_widen("algorithm.p_wildcard", side) for side in ("low", "high")] == [False, True]
