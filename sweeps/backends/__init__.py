"""Where batches are computed: in this process, in plain worker processes, or on Ray."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from lcs_core import InputError
from lcs_core.jit.cache import TEMPORARY_VARIABLE

from ..config.cluster import Cluster
from ..cpus import usable_cpus
from .base import Backend
from .processes import Processes
from .ray_pool import RayPool
from .ray_start import embedded, joined
from .serial import Serial


@contextmanager
def open_backend(cluster: Cluster, engine: Mapping[str, str]) -> Iterator[Backend]:
    """Only workers that have this `engine` are used."""
    if cluster.kind == "slurm":  # its jobs take whole shares, and answer through the folder
        raise InputError(
            "cluster=slurm computes only runs that are to be stored. To run this command on a node, put "
            "`srun --cpus-per-task=N` before it and give it cluster=processes"
        )
    workers = cluster.workers or usable_cpus()
    with ExitStack() as stack:
        stack.enter_context(_temporary_cache())
        if cluster.kind == "serial":
            yield stack.enter_context(Serial())
        elif cluster.kind in ("local", "processes"):
            yield stack.enter_context(Processes(engine, workers))
        elif cluster.address:
            address = stack.enter_context(joined(cluster.address))
            yield stack.enter_context(RayPool(engine, address, cluster.workers))
        else:
            stack.enter_context(embedded(workers))
            yield stack.enter_context(RayPool(engine, address=None))


@contextmanager
def _temporary_cache() -> Iterator[None]:
    """Where this sweep's processes share compiled code if the cache's disk is full or read-only. It is made on need."""
    if TEMPORARY_VARIABLE in os.environ:
        yield
        return
    folder = os.environ[TEMPORARY_VARIABLE] = str(Path(tempfile.gettempdir(), f"lcs-cache-{secrets.token_hex(16)}"))
    try:
        yield
    finally:
        del os.environ[TEMPORARY_VARIABLE]
        shutil.rmtree(folder, ignore_errors=True)
