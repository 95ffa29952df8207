import hydra
from hydra.core.global_hydra import GlobalHydra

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
