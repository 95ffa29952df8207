"""S3 under faults and under AWS's settings, against a server in this process."""

import logging
import os
import traceback
from types import SimpleNamespace

import pytest

from lcs_core import InputError
from lcs_core.store.files import s3_client
from lcs_core.store.files.filesystem import open_files
from support import s3
from support.faulty_s3 import BREAK_OFF, HANG_UP, FaultyS3, write_certificate
from support.sweeps import write

FOLDER = "s3://lab/sweep"


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr(s3_client, "time", SimpleNamespace(sleep=seconds.append))
    s3_client.forget_settings()
    return seconds


@pytest.fixture
def server(monkeypatch, no_other_server):
    with FaultyS3() as started:
        s3.point_at(monkeypatch, started.port)
        started.objects["sweep/a"] = b"content"
        yield started


@pytest.fixture
def tls_server(monkeypatch, tmp_path, no_other_server):
    with FaultyS3(write_certificate(tmp_path / "ca.pem")) as started:
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"https://127.0.0.1:{started.port}")
        yield started


@pytest.fixture
def profile(monkeypatch, tmp_path, no_other_server):
    def use(**settings):
        lines = "".join(f"{name} = {value}\n" for name, value in settings.items())
        monkeypatch.setenv("AWS_CONFIG_FILE", str(write(tmp_path / "config", f"[profile lab]\n{lines}")))
        monkeypatch.setenv("AWS_PROFILE", "lab")

    return use


def refusal():
    """All that a user could see of it."""
    with pytest.raises(InputError) as caught:
        open_files(FOLDER)
    return "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("fault", [503, 500, 429, HANG_UP])
def test_every_request_outlasts_one_fault(server, fault):
    def after_a_fault(action, *arguments):
        server.faults.append(fault)
        return action(*arguments)

    files = after_a_fault(open_files, FOLDER)
    after_a_fault(files.write, "b", b"small")
    after_a_fault(files.delete, "a")
    assert after_a_fault(files.read, "b") == b"small"
    assert after_a_fault(files.exists, "b")
    assert after_a_fault(files.names, "") == ["b"]


def test_a_download_that_breaks_off_is_begun_again(server):
    files = open_files(FOLDER)
    server.faults.append(BREAK_OFF)
    assert files.read("a") == b"content"


def test_outages_of_a_minute_are_outlasted_however_many_came_before(server, waits):
    files = open_files(FOLDER)
    for _ in range(15):
        waits.clear()
        server.faults.extend([503] * 9)
        assert files.read("a") == b"content"
        assert sum(waits) > 60


def test_only_a_server_that_has_never_answered_is_given_up_quickly(server):
    server.faults.extend([HANG_UP] * 2)
    assert "AWS_ENDPOINT_URL" in refusal()
    server.faults.extend([503, *[HANG_UP] * 5])
    open_files(FOLDER)
    server.faults.extend([HANG_UP] * 5)
    assert open_files(FOLDER).names("") == ["a"]


@pytest.mark.parametrize("by_variable", [True, False])
def test_the_tries_end_where_the_user_says(server, profile, monkeypatch, by_variable):
    profile(max_attempts=7 if by_variable else 3)
    if by_variable:
        monkeypatch.setenv("AWS_MAX_ATTEMPTS", "3")
    files = open_files(FOLDER)
    server.faults.extend([503] * 10)
    with pytest.raises(OSError, match="503"):
        files.read("a")
    assert len(server.faults) == 7


def test_403_for_a_missing_key_means_that_it_is_not_there(server):
    server.missing, server.listable = 403, "sweep/"
    server.objects["sweep/bb"] = b""
    files = open_files(FOLDER)
    assert [files.exists(name) for name in ("", "a", "b")] == [True, True, False]
    with pytest.raises(FileNotFoundError):
        files.read("b")
    files.delete("b")
    server.objects.clear()
    assert not files.exists()


def test_403_for_a_key_that_is_there_is_a_refusal(server):
    server.forbidden.add("sweep/a")
    files = open_files(FOLDER)
    for action in (files.read, files.exists, files.delete):
        with pytest.raises(PermissionError):
            action("a")


def test_a_key_that_is_written_just_after_its_403_is_read(server):
    files = open_files(FOLDER)
    server.faults.append(lambda: server.objects.update({"sweep/b": b"new"}) or 403)
    assert files.read("b") == b"new"


def test_the_mark_of_a_folder_is_no_file(server):
    server.objects["sweep/"] = b""
    assert open_files(FOLDER).times("") == {"a": 1893456000}


def test_a_server_that_refuses_chunked_checksums_takes_uploads_unless_the_user_asks_for_them(
    tls_server, monkeypatch, tmp_path
):
    monkeypatch.setenv("AWS_CA_BUNDLE", str(tmp_path / "ca.pem"))
    open_files(FOLDER).write("a", b"abc")
    assert tls_server.objects == {"sweep/a": b"abc"}
    assert tls_server.requests[-1][2]["X-Amz-Content-SHA256"].startswith("ba7816bf")
    monkeypatch.setenv("AWS_REQUEST_CHECKSUM_CALCULATION", "when_supported")
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    with pytest.raises(OSError, match="sweep/b"):
        open_files(FOLDER).write("b", b"abc")


@pytest.mark.parametrize("setting", ["AWS_CA_BUNDLE", "SSL_CERT_FILE", "ca_bundle"])
def test_a_ca_of_ones_own_is_trusted_once_it_is_named(tls_server, profile, monkeypatch, tmp_path, setting):
    assert "AWS_CA_BUNDLE" in refusal()
    if setting.isupper():
        monkeypatch.setenv(setting, str(tmp_path / "ca.pem"))
    else:
        profile(ca_bundle=tmp_path / "ca.pem")
    assert open_files(FOLDER).names("") == []


def test_a_proxy_is_used_except_for_hosts_in_no_proxy(server, monkeypatch):
    with FaultyS3() as proxy:
        monkeypatch.setenv("http_proxy", f"http://me:hunter2@127.0.0.1:{proxy.port}")
        assert open_files(FOLDER).names("") == []
        _, target, headers = proxy.requests[-1]
        assert target.startswith(f"http://127.0.0.1:{server.port}/lab?")
        assert headers["Proxy-Authorization"] == "Basic bWU6aHVudGVyMg=="
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        assert open_files(FOLDER).names("") == ["a"]


def test_a_profile_gives_the_endpoint_the_region_and_the_credentials(server, profile, monkeypatch):
    endpoint = os.environ["AWS_ENDPOINT_URL"]
    for name in ("ENDPOINT_URL", "REGION", "DEFAULT_REGION", "ACCESS_KEY_ID", "SECRET_ACCESS_KEY"):
        monkeypatch.delenv(f"AWS_{name}")
    monkeypatch.setenv("https_proxy", endpoint)  # were the endpoint not read, no request would leave this machine
    profile(endpoint_url=endpoint, region="eu-west-1", aws_access_key_id="mine", aws_secret_access_key="x")
    assert open_files(FOLDER).read("a") == b"content"
    assert "Credential=mine/" in server.requests[-1][2]["Authorization"]
    assert "/eu-west-1/" in server.requests[-1][2]["Authorization"]


def test_a_public_bucket_is_read_without_credentials(server, monkeypatch):
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.delenv(name)
    assert open_files(FOLDER).read("a") == b"content"


@pytest.mark.parametrize(
    ("variable", "value", "named"),
    [
        ("AWS_ENDPOINT_URL_S3", "http://me:hunter2@{closed}", "AWS_ENDPOINT_URL"),
        ("AWS_ENDPOINT_URL", "me:hunter2@{closed}", "AWS_ENDPOINT_URL"),
        ("AWS_ENDPOINT_URL", "http://{closed}?token=hunter2", "AWS_ENDPOINT_URL"),
        ("HTTP_PROXY", "http://me:hunter2@{closed}", "HTTP_PROXY"),
        ("HTTP_PROXY", "http://hunter2:hunter2@{closed}", "HTTP_PROXY"),
        ("HTTP_PROXY", "http://me:hunter2@{closed}:x", "Cannot open"),
        ("AWS_SESSION_TOKEN", "hunter2\nhunter2", "Cannot open"),
        ("AWS_PROFILE", "mistyped", "mistyped"),
        ("AWS_MAX_ATTEMPTS", "many", "AWS_MAX_ATTEMPTS"),
    ],
)
def test_a_setting_that_does_not_work_is_refused_without_its_secret(monkeypatch, variable, value, named):
    monkeypatch.setenv(variable, value.format(closed=os.environ["AWS_ENDPOINT_URL"].removeprefix("http://")))
    shown = refusal()
    assert (named in shown, "hunter2" in shown) == (True, False), shown


def test_credentials_in_a_profiles_endpoint_are_refused(profile, monkeypatch):
    profile(endpoint_url=os.environ["AWS_ENDPOINT_URL"].replace("//", "//me:hunter2@"))
    monkeypatch.setenv("https_proxy", os.environ["AWS_ENDPOINT_URL"])
    monkeypatch.delenv("AWS_ENDPOINT_URL")
    shown = refusal()
    assert ("endpoint_url" in shown, "hunter2" in shown) == (True, False), shown


def test_a_program_that_logs_everything_logs_no_token(server, monkeypatch, caplog):
    monkeypatch.setenv("AWS_SESSION_TOKEN", "hunter2")
    with caplog.at_level(logging.DEBUG):
        open_files(FOLDER).write("b", b"x")
    assert server.requests[-1][2]["X-Amz-Security-Token"] == "hunter2"
    assert "hunter2" not in caplog.text
