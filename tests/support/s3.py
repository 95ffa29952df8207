"""S3 servers on loopback, and the variables that keep the AWS libraries from asking any other address."""

import contextlib
import json
import os
import re
import shutil
import socket
import socketserver
import subprocess
import sys
import threading

from pyarrow import fs

from support.sweeps import wait_until, write

KEY, SECRET = "dummy-key", "dummy-s3cr3t"
_REGION = "us-east-1"


def variables(port):
    return {
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_REGION": _REGION,
        "AWS_DEFAULT_REGION": _REGION,
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    }


def point_at(monkeypatch, port):
    for name in [name for name in os.environ if re.search("^AWS_|_PROXY$|_CA_BUNDLE$", name.upper())]:
        monkeypatch.delenv(name)
    for name, value in variables(port).items():
        monkeypatch.setenv(name, value)


def client():
    """For the server that the variables name."""
    endpoint = os.environ["AWS_ENDPOINT_URL"]
    return fs.S3FileSystem(
        endpoint_override=endpoint,
        region=_REGION,
        allow_bucket_creation=True,
        allow_delayed_open=True,
        request_timeout=120,
    )


def weed():
    """SeaweedFS's program, or None."""
    return shutil.which(os.environ.get("LCS_TEST_WEED", "weed"))


@contextlib.contextmanager
def moto(folder):
    """Yields its port."""
    (port,) = _free_ports(1)
    with _serving([sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)], folder, port):
        yield port


@contextlib.contextmanager
def seaweedfs(folder):
    """Yields its port. It checks signatures, and has a second user, `reader`, who may not write."""
    users = [(KEY, ["Admin", "Read", "Write", "List"]), ("reader", ["Read", "List"])]
    identities = [
        {"name": key, "credentials": [{"accessKey": key, "secretKey": SECRET}], "actions": actions}
        for key, actions in users
    ]
    write(folder / "users.json", json.dumps({"identities": identities}))
    services = [f"-{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
    ports = _free_ports(len(services))
    command = [
        *(weed(), "server", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-dir=."),
        *("-s3", "-s3.config=users.json", "-s3.port.iceberg=0", "-master.peers=none"),
        *("-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"),
        *("-master.volumeSizeLimitMB=64", "-volume.max=500", "-volume.minFreeSpace=0"),
        *(f"{flag}={port}" for flag, port in zip(services, ports, strict=True)),
    ]
    with _serving(command, folder, ports[0]):
        yield ports[0]


class Relay(socketserver.ThreadingTCPServer):
    """Stands between the client and a server, and hangs up on the next `drops` requests."""

    daemon_threads = True

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), None)
        self.drops, self.port, self._target = 0, self.server_address[1], port
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def finish_request(self, request, _):
        def answer():
            with contextlib.suppress(OSError):
                while data := server.recv(65536):
                    request.sendall(data)
                request.shutdown(socket.SHUT_WR)

        with socket.create_connection(("127.0.0.1", self._target)) as server, contextlib.suppress(OSError):
            threading.Thread(target=answer, daemon=True).start()
            while data := request.recv(65536):
                if self.drops:
                    self.drops -= 1
                    return
                server.sendall(data)


@contextlib.contextmanager
def _serving(command, folder, port):
    def is_up():
        assert server.poll() is None, (folder / "log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with (folder / "log").open("w") as log:
        environment = {"PATH": os.defpath, "HOME": str(folder)} | variables(port)
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        wait_until(is_up)
        yield
    finally:
        server.kill()
        server.wait()


def _free_ports(count):
    with contextlib.ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in listeners]
