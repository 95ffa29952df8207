"""Starting a private Ray, or joining a running one.

Left to its defaults, Ray listens on every interface, joins whatever cluster it finds, and starts an API server that
asks cloud-metadata addresses where it is, even with usage statistics off. No public option prevents the last, so
`private` needs `ray_internals`.
"""

import logging
import os
import platform
import secrets
import shutil
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from lcs_core import InputError

from .. import interrupts
from ..outcome import SweepError
from ..terminal import notices
from ..terminal.display import note
from . import ray_internals

_QUIET = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0", "RAY_COLOR_PREFIX": "0"}
# Without these, Ray spends a quarter of an hour on a port that is open but is not a Ray head.
_IMPATIENT = {
    "RAY_NUM_REDIS_GET_RETRIES": "1",
    "RAY_py_gcs_connect_timeout_s": "3",
    "RAY_gcs_rpc_server_connect_timeout_s": "3",
}
_CONNECT_SECONDS = 5
_LONGEST_TEMPORARY_FOLDER = 22  # Ray adds some 80 bytes to it, and a socket's path has room for 103


@contextmanager
def private() -> Iterator[Any]:
    """The module `ray`, set so that what it starts stays on loopback, has its own token, and calls nobody."""
    parent = tempfile.gettempdir() if len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_TEMPORARY_FOLDER else "/tmp"
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="lcs-", dir=parent, ignore_cleanup_errors=True))
        own = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32), "RAY_TMPDIR": folder}
        ray = stack.enter_context(_ray_under({ray_internals.LOOPBACK_SWITCH: "0", **_QUIET, **own}))
        stack.enter_context(ray_internals.without_api_server())
        yield ray


@contextmanager
def embedded(workers: int) -> Iterator[None]:
    """A private Ray with that many CPUs. Ray's own count knows nothing of affinity, and rounds a quota down.

    Raises:
        SweepError: Ray did not start, twice.
    """
    _refuse_if_connected()
    with private() as ray:
        # Results are small and are fetched at once. Ray would set aside a third of the machine's memory.
        memory = (256 + 32 * workers) * 2**20
        options = {"address": "local", "num_cpus": workers, "num_gpus": 0, "object_store_memory": memory}
        try:
            for is_last_try in (False, True):
                try:
                    _init(ray, include_dashboard=False, **options)
                    break
                except Exception as error:  # on a loaded machine, Ray's processes can give up waiting for each other
                    interrupts.check()
                    if is_last_try:
                        raise SweepError(
                            f"Ray did not start, twice ({_first_line(error)}). Its logs are kept in {_keep_logs()}. "
                            "cluster=processes uses the same CPUs without Ray"
                        ) from error
                    note(f"Ray did not start ({_first_line(error)}). Trying once more.")
                    _shut_down(ray)
            yield
        finally:
            _shut_down(ray)


def _keep_logs() -> str:
    kept = tempfile.mkdtemp(prefix="lcs-ray-logs-")
    for logs in Path(os.environ["RAY_TMPDIR"]).glob("ray/session_[0-9]*/logs"):
        with suppress(OSError):
            shutil.copytree(logs, Path(kept, logs.parent.name))
    return kept


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0][:300] or type(error).__name__


@contextmanager
def joined(address: str) -> Iterator[str]:
    """Use that cluster or fail: Ray starts nothing on this machine. It gives the head's HOST:PORT, also for "auto"."""
    _refuse_if_connected()
    if address != "auto":
        _knock(address)
    with _ray_under(_QUIET | {name: os.environ.get(name, value) for name, value in _IMPATIENT.items()}) as ray:
        try:
            try:
                if address == "auto":
                    found = os.environ.get("RAY_ADDRESS") or "auto"
                    address = ray_internals.find_address(found)
                    _knock(address)
                if not ray_internals.has_node_here() and ray_internals.head_admits_us(address):
                    note("No Ray node runs on this host, and the driver needs one. Waiting a minute for it to start.")
                _init(ray, address=address)
            except ray.exceptions.AuthenticationError:
                raise InputError(_why_not_admitted(address)) from None
            except (ConnectionError, RuntimeError, ray.exceptions.RayError) as error:
                raise InputError(_why_not_joined(address, str(error.__cause__ or error))) from None
            yield address
        finally:
            _shut_down(ray)


def _why_not_admitted(address: str) -> str:
    """Ray's refusal is the same for a wrong token and for a cluster that takes none. Only the user may do without."""
    with _ray_under({"RAY_AUTH_MODE": "disabled"}):
        if ray_internals.head_admits_us(address):
            return (
                f"The cluster at {address} was started without authentication, and this command expects it. "
                "Set RAY_AUTH_MODE=disabled here too, or start the cluster with a token"
            )
    is_off = os.environ.get("RAY_AUTH_MODE", "token").lower() == "disabled"
    return (
        f"The cluster at {address} needs its token. Set {'RAY_AUTH_MODE=token, and ' if is_off else ''}RAY_AUTH_TOKEN "
        "to it, or copy the head's ~/.ray/auth_token to this machine"
    )


def _why_not_joined(address: str, error: str) -> str:
    if "No node info found" in error:
        return (
            f"This host ({platform.node()}) is no node of the Ray cluster at {address}. Run lcs on a node, such as "
            f"the head, or first join with `ray start --address={address} --num-cpus=0`"
        )
    return f"Cannot join a Ray cluster at {address}: {error}"


@contextmanager
def _ray_under(variables: dict[str, str]) -> Iterator[Any]:
    """Ray reads its variables once, on import. A process that sweeps twice needs them read again, and put back."""
    from unittest import mock

    try:
        with mock.patch.dict(os.environ, variables):
            import ray

            ray_internals.reread_variables()
            with ray_internals.with_output_to(_show):
                yield ray
    finally:
        if "ray" in sys.modules:
            ray_internals.reread_variables()


def _show(output: str, is_from_worker: bool) -> None:
    if is_from_worker:
        notices.relay(output)
    elif output.strip() and not notices.is_quiet():
        note(f"Ray: {output.strip().splitlines()[0][:500]}")


def _refuse_if_connected() -> None:
    if "ray" in sys.modules and sys.modules["ray"].is_initialized():
        raise InputError("This process is already connected to Ray. Call ray.shutdown() first, or use cluster=local")


def _knock(address: str) -> None:
    host, _, port = address.rpartition(":")
    try:
        socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS).close()
    except (OSError, ValueError) as error:
        raise InputError(f"No Ray cluster answers at cluster.address={address}: {error}") from None


def _init(ray: Any, **options: Any) -> None:
    """Under Ray's own handler, SIGTERM would abort the driver with results unsaved."""
    with ray_internals.without_sigterm_handler(), interrupts.hidden_from_children():
        ray.init(logging_level=logging.ERROR, **options)
    interrupts.reinstall()


def _shut_down(ray: Any) -> None:
    with interrupts.held():
        ray.shutdown()
        interrupts.reinstall()
