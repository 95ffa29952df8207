from pathlib import Path

import pyarrow.parquet as pq
import pytest

from lcs_analysis import load
from lcs_sweeps.redaction import without_secrets
from support.sweeps import write, write_walker

SECRET = "hunter2hunter2hunter2"


def everything_in(folder):
    files = [path for path in Path(folder).rglob("*") if path.is_file()]
    tables = [pq.read_table(path) for path in files if path.suffix == ".parquet"]
    return repr([[path.read_bytes() for path in files], [(t.to_pylist(), t.schema.metadata) for t in tables]])


@pytest.mark.parametrize(
    "text",
    [
        f"out=s3://user:{SECRET}@bucket/x",
        f"https://{SECRET}@host/repository",
        f"https://host/x?X-Amz-Signature={SECRET}&y=1",
        f"cluster.options.export=ALL,AWS_SECRET_ACCESS_KEY={SECRET}",
        f"api_key: '{SECRET}'",
        f'{{"password": "{SECRET}"}}',
    ],
)
def test_a_secret_is_left_out(text):
    assert SECRET not in without_secrets(text)


@pytest.mark.parametrize(
    "text",
    ["algorithm.token=#", "algorithm.token=100000000,200000000", "s3://bucket/me@home", "token: ${oc.env:TOKEN}"],
)
def test_other_text_stays(text):
    assert without_secrets(text) == text


def test_a_search_stores_no_password_of_an_override_or_a_file_that_lost(lcs):
    write("conf/experiment/mine.yaml", f"out: s3://user:{SECRET}@bucket/y")
    space = ("algorithm=q_learning", "algorithm.gamma=0.3,0.9", "search.runs=40", "budget.episodes=5", "cluster=serial")
    done = lcs("search", "-cd", "conf", "experiment=mine", *space, f"out=s3://user:{SECRET}@bucket/x", "out=s")
    assert done.status == 0
    assert SECRET not in everything_in("s") + done.out + done.err


def test_a_parameter_that_holds_a_password_is_refused(lcs):
    refused = lcs("run", *write_walker(), f"algorithm.unless='https://user:{SECRET}@host'", "out=o")
    assert (refused.status, Path("o").exists(), SECRET in refused.err) == (2, False, False)
    assert "algorithm.unless" in refused.err


def test_a_failed_run_shows_no_variables_secret(lcs, monkeypatch):
    monkeypatch.setenv("SERVICE_TOKEN", SECRET)
    source = """
        import os

        class Leaky:
            def build(self, spaces, seed):
                print(os.environ["SERVICE_TOKEN"])
                raise ValueError("refused " + os.environ["SERVICE_TOKEN"])
    """
    write("leaky.py", source)
    write("conf/algorithm/leaky.yaml", "_target_: leaky.Leaky")
    done = lcs("run", "-cd", "conf", "algorithm=leaky", "seeds=1", "cluster=serial", "out=o")
    assert load("o").runs.error[0].startswith("ValueError: refused ...")
    assert SECRET not in everything_in("o") + done.out + done.err
