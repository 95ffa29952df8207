import os
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from pyarrow import fs

from lcs_analysis import load
from lcs_core.store.files.filesystem import open_files
from lcs_core.store.files.s3 import S3Files
from lcs_sweeps import sweep
from support import s3
from support.stores import every_row
from support.sweeps import QUICK

ON_MOTO = pytest.mark.parametrize("bucket", [pytest.param("moto", marks=pytest.mark.slow)], indirect=True)
ON_SEAWEEDFS = pytest.mark.parametrize("bucket", [pytest.param("seaweedfs", marks=pytest.mark.cluster)], indirect=True)


def test_every_command_takes_a_url(lcs, bucket):
    out, command = f"{bucket}/my sweeps/é", [*QUICK, "record.population=true"]
    assert "0 stored, 3 to do" in lcs("plan", *command, f"out={out}").out
    outputs = [
        lcs("run", *command, "share=0/2", f"out={out}/"),
        lcs("resume", out, "cluster=serial"),
        lcs("status", out),
        lcs("compact", out),
        lcs("verify", out),
        lcs("report", out),
        lcs("export", out, f"{out}/runs.csv"),
        lcs("merge", "here", out),
        lcs("merge", f"{bucket}/copy", "here", out),
    ]
    assert [done.status for done in outputs] == [0] * 9, outputs
    assert f"Wrote {out}/report.html" in outputs[5].out
    assert os.listdir() == ["here"]  # noqa: PTH208

    local, again = sweep([*command, "out=local"], quiet=True), sweep([*command, f"out={out}"], quiet=True)
    assert every_row(out) == every_row(f"{bucket}/copy") == every_row("here") == every_row(local)
    assert (again.already_stored, str(again.path), isinstance(local.path, Path)) == (3, out, True)
    results = load(again)
    pd.testing.assert_frame_equal(results.populations(), load(local).populations())
    assert (results.path / "runs.csv").read_bytes().startswith(b"config_id,")
    assert any(name.endswith(".svg") for name in open_files(results.path).names("figures"))

    client = s3.client()
    stored = [entry.path for entry in client.get_file_info(fs.FileSelector(bucket[5:], recursive=True)) if entry.size]
    everything = repr(outputs).encode() + b"".join(client.open_input_file(path).read() for path in stored)
    assert [word for word in (s3.KEY, s3.SECRET, os.environ["AWS_ENDPOINT_URL"]) if word.encode() in everything] == []


def test_a_missing_bucket_or_folder_is_bad_input(lcs, bucket):
    for command in (["run", *QUICK, "out=s3://absent/x"], ["plan", "out=s3://absent"], ["status", "s3://absent/x"]):
        done = lcs(*command)
        assert (done.status, "there is no bucket 'absent'" in done.err, "Running" in done.err) == (2, True, False)
    assert f"{bucket}/x is not a result folder: it does not exist" in lcs("status", f"{bucket}/x").err


def test_a_server_that_does_not_answer_is_named_before_any_run(lcs, monkeypatch):
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    done = lcs("run", *QUICK, "out=s3://bucket/x")
    assert (done.status, "AWS_ENDPOINT_URL" in done.err, list(Path().iterdir())) == (2, True, [])


@ON_MOTO
def test_unknown_credentials_are_bad_input(lcs, bucket):
    def check_signatures_after(requests):
        address = f"{os.environ['AWS_ENDPOINT_URL']}/moto-api/reset-auth"
        request = urllib.request.Request(address, requests, {"Content-Type": "text/plain"})
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).close()

    check_signatures_after(b"0")
    try:
        done = lcs("run", *QUICK, f"out={bucket}/x")
    finally:
        check_signatures_after(b"inf")
    assert (done.status, "Check AWS_ACCESS_KEY_ID" in done.err, s3.SECRET in done.err) == (2, True, False), done.err


@ON_SEAWEEDFS
def test_a_wrong_secret_or_the_right_to_read_only_is_bad_input(lcs, bucket, monkeypatch):
    sweep([*QUICK, "share=0/2", f"out={bucket}"], quiet=True)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "reader")
    assert lcs("status", bucket).status == 0
    done = lcs("resume", bucket, "cluster=serial")
    assert (done.status, f"Cannot write to {bucket}" in done.err, "Running" in done.err) == (2, True, False), done.err
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "mistyped")
    done = lcs("run", *QUICK, f"out={bucket}")
    assert (done.status, "Check AWS_ACCESS_KEY_ID" in done.err, "mistyped" in done.err) == (2, True, False), done.err


@pytest.mark.parametrize(("drops", "status", "stored"), [(1, 0, 5), (10**6, 1, 3)], ids=["brief", "lasting"])
def test_an_outage_loses_nothing_that_was_committed(lcs, bucket, monkeypatch, drops, status, stored):
    sweep([*QUICK, f"out={bucket}"], quiet=True)
    real, outages = S3Files.write, [drops]

    def write(files, name, content):
        if name.startswith("runs/") and outages:
            relay.drops = outages.pop()
        real(files, name, content)

    with s3.Relay(int(os.environ["AWS_ENDPOINT_URL"].rpartition(":")[2])) as relay, monkeypatch.context() as patch:
        s3.point_at(patch, relay.port)
        patch.setenv("AWS_MAX_ATTEMPTS", "2")
        patch.setattr(S3Files, "write", write)
        done = lcs("run", *QUICK, "seeds=5", f"out={bucket}")
    assert (done.status, len(load(bucket).runs), relay.drops < drops) == (status, stored, True), done.err
    assert ("The folder is intact, with 3 runs" in done.err) == bool(status)
    sweep([*QUICK, "seeds=5", f"out={bucket}"], quiet=True)
    assert lcs("compact", bucket, "--grace", "0").status == 0
    assert every_row(bucket) == every_row(sweep([*QUICK, "seeds=5", "out=local"], quiet=True))


def test_a_listing_of_over_a_thousand_objects_is_read_whole(lcs, bucket):
    sweep([*QUICK, f"out={bucket}"], quiet=True)
    files, earlier = open_files(bucket), [f"_{number:04}" for number in range(1010)]  # before part-, and passed over
    shards = files.names("runs")
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda name: files.write(f"runs/{name}", b"x"), earlier))
    assert files.names("runs") == earlier + shards
    assert len(load(bucket).runs) == 3


@ON_SEAWEEDFS
def test_a_large_file_is_stored_whole(bucket):
    files, content = open_files(bucket), os.urandom(70 * 2**20)
    files.write("large.gz", content)
    assert files.read("large.gz") == content


@ON_SEAWEEDFS
def test_the_papers_are_reproduced_into_a_bucket(lcs, bucket):
    done = lcs("reproduce", "-q", "cluster=serial", "seeds=1", "budget.episodes=5", "budget.steps=50", f"out={bucket}")
    assert (done.status, list(Path().iterdir())) == (0, []), done.err
    assert {"claims.csv", "report.html"} <= set(open_files(bucket).names(""))


@pytest.mark.slow
def test_a_tuned_study_goes_into_a_bucket(lcs, bucket):
    small = ("env=woods7", "seeds=2", "budget.episodes=20", "tuning.runs=20", "tuning.round_size=4", "tuning.repeats=1")
    done = lcs("study", "discount", "-q", "cluster=serial", *small, f"out={bucket}")
    assert (done.status, list(Path().iterdir())) == (0, []), done.err
    assert {"arms.csv", "claims.csv", "report.html"} <= set(open_files(bucket).names(""))
    assert "discount.tex" in open_files(bucket).names("tables")
