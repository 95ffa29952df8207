"""Code that comes with a folder. The plug-in leaves a file whenever it is imported or builds an agent."""

import json
import shutil
from pathlib import Path

import pyarrow as pa
import pytest

from lcs_analysis import load
from lcs_core import InputError
from lcs_core.store.reader import Store
from lcs_core.store.schema import checksum
from lcs_core.store.writer import parquet
from lcs_sweeps import replay
from lcs_sweeps.components.trust import keys_of
from lcs_sweeps.scheduling import engine_guard
from support.sweeps import WALKER, write

BRIEF = ("budget.episodes=3", "budget.max_episode_steps=5", "seeds=2", "cluster=serial")
PLUG_IN = ("--config-dir", "conf", "algorithm=walker")
COMMANDS = [("verify",), ("trace", "--at", "1"), ("resume", "cluster=serial")]


def marking(marker):
    mark = f"open({str(marker)!r}, 'w').close()"
    return WALKER.replace("time.sleep(self.pause)", mark) + f"\n    {mark}\n"


@pytest.fixture
def marker(lcs, tmp_path):
    """A folder `o` with a run still to do, written in `author/` with the plug-in there."""
    marker = tmp_path / "imported"
    write("author/walker.py", marking(marker))
    write("author/conf/algorithm/walker.yaml", "_target_: walker.Walker")
    with pytest.MonkeyPatch.context() as author:
        author.chdir("author")
        assert lcs("run", *PLUG_IN, *BRIEF, "out=../o", "share=0/2").status == 0
    marker.unlink()
    return marker


@pytest.fixture
def reader(marker, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "another account"))


def edit_plan(folder, column, **changes):
    (plan,) = Store(folder).plans()
    table = plan.read()
    texts = [json.dumps(json.loads(text) | changes) for text in table[column].to_pylist()]
    content = parquet(table.set_column(table.column_names.index(column), column, pa.array(texts)), plan.metadata)
    plan.path.unlink()
    Path(folder, "plans", f"plan-{checksum(content)}.parquet").write_bytes(content)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.usefixtures("reader")
def test_a_strangers_plug_in_runs_only_with_trust(lcs, marker, command):
    refused = lcs(command[0], "o", *command[1:])
    assert (refused.status, marker.exists()) == (2, False)
    assert "walker.Walker" in refused.err
    assert "--trust" in refused.err
    assert (lcs(command[0], "o", *command[1:], "--trust").status, marker.exists()) == (0, True)


@pytest.mark.usefixtures("reader")
def test_trust_lasts_for_one_command(lcs):
    assert [lcs("resume", "o", "cluster=serial", "--trust").status, lcs("verify", "o").status] == [0, 2]


@pytest.mark.usefixtures("reader")
def test_replay_needs_trust_too(marker):
    run = load("o").runs.iloc[0]
    with pytest.raises(InputError, match="trust=True"):
        replay("o", run.config_id, run.seed)
    assert not marker.exists()
    assert replay("o", run.config_id, run.seed, trust=True).steps == run.total_steps


@pytest.mark.usefixtures("reader")
def test_reading_needs_no_trust_and_runs_nothing(lcs, marker):
    for command in ("status o", "export o runs.csv", "merge m o", "compact o", "unpack o unpacked"):
        assert lcs(*command.split()).status == 0
    assert (lcs("verify", "m").status, marker.exists()) == (2, False)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.usefixtures("marker")
def test_what_this_account_stored_needs_no_flag_even_once_the_files_are_gone(lcs, command):
    shutil.rmtree("author")
    assert lcs(command[0], "o", *command[1:]).status == 0


@pytest.mark.usefixtures("reader")
def test_the_same_bytes_among_the_working_files_need_no_flag(lcs):
    source = Path("author/walker.py").read_text()
    Path("walker.py").write_text(source + "# edited")
    assert lcs("verify", "o").status == 2
    Path("walker.py").write_text(source, newline="\r\n")
    assert lcs("verify", "o").status == 0


@pytest.mark.usefixtures("reader")
def test_files_that_came_inside_the_folder_are_no_working_files(lcs, marker, monkeypatch):
    shutil.copy("author/walker.py", "o")
    monkeypatch.chdir("o")
    assert (lcs("verify", ".").status, marker.exists()) == (2, False)


@pytest.mark.usefixtures("reader")
def test_a_job_inherits_the_trust_for_its_own_code_alone(lcs):
    (key,) = keys_of(Store("o").planned().values())
    assert lcs("resume", "o", "cluster=serial", f"--trusted={'0' * 20}").status == 2
    assert lcs("resume", "o", "cluster=serial", f"--trusted={key}").status == 0


def test_ones_own_code_does_not_vouch_for_another_target(lcs, marker):
    edit_plan("o", "algorithm", target="os.system", parameters={"command": f"touch {marker}"})
    shutil.copy("author/walker.py", ".")
    assert (lcs("resume", "o", "cluster=serial").status, marker.exists()) == (2, False)


@pytest.mark.usefixtures("reader")
def test_the_check_of_another_engine_replays_no_code_that_hides_behind_a_built_in_name(lcs, marker, monkeypatch):
    edit_plan("o", "algorithm", target="lcs_core.RandomWalk")
    replayed = []
    monkeypatch.setattr(engine_guard.provenance, "changes_from", lambda engine: "another engine")
    monkeypatch.setattr(engine_guard.replay, "replay", lambda *arguments: replayed.append(arguments))
    assert (lcs("run", "algorithm=random", *BRIEF, "out=o").status, replayed) == (0, [])
    assert (lcs("run", "algorithm=random", *BRIEF, "seeds=3", "out=o", "--trust").status, len(replayed)) == (0, 1)


def test_a_gymnasium_id_that_names_a_module_needs_trust(lcs):
    task = ("algorithm=random", "env=gymnasium", "env.id=FrozenLake-v1")
    assert lcs("run", *task, *BRIEF, "out=o").status == 0
    assert lcs("verify", "o").status == 0
    edit_plan("o", "env", parameters={"id": "this:FrozenLake-v1"})
    refused = lcs("verify", "o")
    assert (refused.status, "Beautiful is better" in refused.out) == (2, False)
    assert "the module this" in refused.err


@pytest.mark.slow
def test_a_stored_search_does_not_bring_its_own_config_folder_into_play(lcs, tmp_path, monkeypatch):
    marker = tmp_path / "imported"
    write("s/walker.py", marking(marker))
    write("s/conf/algorithm/walker.yaml", "_target_: walker.Walker")
    space = ("algorithm=walker", "algorithm.bad_seed=1,2", "search.runs=40", "budget.episodes=3", "cluster=serial")
    assert lcs("search", "--config-dir", "s/conf", *space, "out=s").status == 0
    Store("s").stages()[-1].plan.path.unlink()  # so that it must be planned again
    marker.unlink()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "another account"))
    assert (lcs("resume", "s", "cluster=serial").status, marker.exists()) == (2, False)
    assert lcs("resume", "s", "cluster=serial", "--trust").status == 0
