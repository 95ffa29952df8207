from pathlib import Path

import pytest
from matplotlib.figure import Figure

from lcs_analysis import figures, load
from lcs_analysis.export import export
from lcs_core import InputError
from lcs_core.paths import user_path
from lcs_core.store.files.locations import locate
from lcs_sweeps import sweep
from support.sweeps import QUICK

REFUSED = [
    "gs://bucket/x",
    "file:///tmp/x",
    "https://me:hunter2@127.0.0.1/x?token=hunter2",
    "simplecache::s3://bucket/x",
    " az://bucket/x",
    "s3:/bucket/x",
    "s3://",
    "s3://127.0.0.1:9000/bucket",
    "s3://bucket/../x",
    "s3://me:hunter2@bucket/x",
    "s3://me:hun/ter2+hunter2@bucket/x",
    "s3://bucket/x?secret_key=hunter2",
]


@pytest.mark.parametrize("url", REFUSED)
def test_no_other_url_is_taken_and_no_secret_is_repeated(url):
    with pytest.raises(InputError) as refusal:
        locate(url)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("url", ["gs://bucket/x", "s3://me:hunter2@bucket/x"])
@pytest.mark.slow
def test_a_url_never_becomes_a_local_folder(lcs, url):
    results = load(sweep([*QUICK, "out=o"], quiet=True))
    commands = [[name, f"out={url}"] for name in ("run", "plan", "reproduce")]
    commands += [[name, url] for name in ("status", "resume", "verify", "report", "compact")]
    commands += [["merge", url, "o"], ["merge", "new", url], ["export", url, "x.csv"], ["export", "o", f"{url}.csv"]]
    for command in commands:
        done = lcs(*command)
        assert (done.status, "://" in done.err, "hunter2" in done.err) == (2, True, False), command
    for place in (str, Path):
        for call in (load, lambda to: export(results, to), lambda to: figures.save(Figure(), to)):
            with pytest.raises(InputError, match=":/"):
                call(place(f"{url}.pdf"))
    assert list(Path().iterdir()) == [Path("o")]


@pytest.mark.slow
def test_credentials_in_a_url_are_neither_printed_nor_stored_wherever_they_are_typed(lcs):
    url = "s3://me:hun/ter2@bucket/x"
    for command in (["run", url], ["plan", f"uot={url}"], ["plan", f"env={url}"], ["resume", "o", f"out={url}"]):
        done = lcs(*command)
        assert (done.status, "ter2" in done.err) == (2, False), done.err
    assert "ter2" not in load(sweep([*QUICK, f"out={url}", "out=o"], quiet=True)).commands[0]


@pytest.mark.parametrize("url", ["s3://bucket/x", Path("s3://bucket/x"), "https://me:hunter2@127.0.0.1/x"])
def test_a_url_is_refused_where_only_a_local_path_will_do(url):
    with pytest.raises(InputError, match="URL") as refusal:
        user_path(url)
    assert "hunter2" not in str(refusal.value)


def test_credentials_in_the_endpoint_are_refused(lcs, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", "http://me:hunter2@127.0.0.1:9")
    done = lcs("status", "s3://bucket/x")
    assert (done.status, "AWS_ENDPOINT_URL" in done.err, "hunter2" in done.err) == (2, True, False)


@pytest.mark.parametrize(
    ("typed", "meant"), [("S3://b1//x/", "s3://b1/x"), ("s3://b1/", "s3://b1"), ("s3://b1/me@lab", "s3://b1/me@lab")]
)
def test_a_url_has_one_form(typed, meant):
    assert str(locate(typed)) == meant


@pytest.mark.slow
def test_a_local_name_may_have_a_colon_and_a_folder_named_s3_still_opens(lcs):
    Path("s3:").mkdir()
    for name in ("12:30/x", "tau:0.1", "./s3:/bucket/x"):
        assert load(sweep([*QUICK, f"out={name}"], quiet=True)).path == Path(name)
