import itertools
import socket

import pytest

from support import s3

_BUCKETS = itertools.count()


@pytest.fixture(autouse=True)
def no_other_server(monkeypatch):
    """Unless a test starts a server, S3 is a port of ours that refuses every connection."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        s3.point_at(monkeypatch, closed.getsockname()[1])
        yield


@pytest.fixture(scope="session")
def moto(tmp_path_factory):
    with s3.moto(tmp_path_factory.mktemp("moto")) as port:
        yield port


@pytest.fixture(scope="session")
def seaweedfs(tmp_path_factory):
    if not s3.weed():
        pytest.skip("SeaweedFS is not installed: put conda-forge's `weed` on the PATH, or name it in LCS_TEST_WEED")
    with s3.seaweedfs(tmp_path_factory.mktemp("seaweedfs")) as port:
        yield port


@pytest.fixture(
    params=[pytest.param("moto", marks=pytest.mark.slow), pytest.param("seaweedfs", marks=pytest.mark.cluster)]
)
def bucket(request, lcs, monkeypatch, no_other_server):
    """The URL of a new bucket, on the server that the variables now name."""
    s3.point_at(monkeypatch, request.getfixturevalue(request.param))
    name = f"bucket-{next(_BUCKETS)}"
    s3.client().create_dir(name)
    return f"s3://{name}"
