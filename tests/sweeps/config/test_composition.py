import hydra
import pytest
from hydra.core.global_hydra import GlobalHydra

from lcs_sweeps.config import catalog
from lcs_sweeps.config.composition import compose_built_ins, compose_option
from support.sweeps import ids, write


def test_planning_leaves_the_users_own_hydra_as_it_was(tmp_path):
    write(tmp_path / "app/main.yaml", "answer: 42")
    write(tmp_path / "conf/algorithm/mine.yaml", "defaults: [zcs_memory]")
    alone = ids("algorithm=mine", config_dir=tmp_path / "conf")
    assert not GlobalHydra.instance().is_initialized()
    with hydra.initialize_config_dir(str(tmp_path / "app"), job_name="theirs", version_base="1.3"):
        assert ids("algorithm=mine", config_dir=tmp_path / "conf") == alone
        config = hydra.compose("main", return_hydra_config=True)
        assert (config.answer, config.hydra.job.name, str(hydra.version.getbase())) == (42, "theirs", "1.3")


@pytest.mark.parametrize(
    "text",
    [
        "# @package _global_\nalgorithm: {_target_: lcs_core.ZCS}\nenv: {slip: 0.2}",
        "\ufeff# @package _global_\nalgorithm: {_target_: lcs_core.ZCS}",
        "defaults: [zcs, /env@_global_.env: woods7]",
    ],
)
def test_an_option_cannot_change_the_options_that_it_is_swept_beside(lcs, text):
    write("conf/algorithm/mine.yaml", text)
    done = lcs("plan", "--config-dir", "conf", "algorithm=zcs,mine")
    assert (done.status, "reaches outside its group" in done.err) == (2, True), done.err


def test_options_that_are_composed_together_are_what_each_is_alone():
    places = ["algorithm/zcs_memory.yaml", "algorithm/zcs.yaml", "env/table.yaml", "cluster/slurm.yaml"]
    alone = [compose_option(place, catalog._BUILT_IN) for place in places]
    assert compose_built_ins(places, catalog._BUILT_IN) == alone
