"""Where runs are computed, and which share of them. Nothing here can change a result."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from lcs_core import InputError, Parameters, parameter
from lcs_core.errors import ParameterError
from lcs_core.store.shares import MAX_SHARES, Share

from .slurm import minutes_in, sbatch_options

DEFAULT_JOBS = 16

_FOR_SLURM = ("jobs", "cpus", "time", "partition", "account", "options", "requeues", "logs")


@dataclass(frozen=True, kw_only=True)
class Cluster(Parameters):
    """The settings under `cluster`."""

    kind: Literal["local", "serial", "processes", "ray", "remote", "slurm"] = parameter(
        "local", "Set by the option: cluster=serial"
    )
    address: str | None = parameter(None, "HOST:PORT of a running cluster's head, or auto")
    workers: int | None = parameter(None, "The most runs at once (null: one per usable CPU)", low=1, high=100_000)
    run_timeout: float | None = parameter(None, "Fail a run after this many seconds", above=0, high=1e7)
    jobs: int | None = parameter(None, f"SLURM: the jobs (null: as before, or {DEFAULT_JOBS})", low=1, high=100_000)
    cpus: int = parameter(1, "SLURM: each job's CPUs", low=1, high=10_000)
    time: str = parameter("1h", "SLURM: each job's time limit, such as 90, 1:30:00, 2-00:00:00 or 4h")
    partition: str | None = parameter(None, "SLURM: the partition")
    account: str | None = parameter(None, "SLURM: the account to charge")
    options: Mapping[str, Any] | None = parameter(
        None, "SLURM: further options of sbatch, as in cluster.options.mem=4G"
    )
    requeues: int = parameter(3, "SLURM: how often a job may start again", low=0, high=1_000)
    logs: str | None = parameter(None, "SLURM: the folder for the jobs' logs (null: logs/ in the result folder)")

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_address()
        self._check_slurm_settings()

    def _check_slurm_settings(self) -> None:
        for name in _FOR_SLURM if self.kind != "slurm" else ():
            if getattr(self, name) != getattr(Cluster, name):
                raise ParameterError(name, f"needs cluster=slurm; cluster={self.kind} submits no jobs")
        minutes_in(self.time)
        sbatch_options(self.options or {})
        if self.workers and self.workers < self.cpus:
            raise ParameterError("workers", "counts the runs of all jobs together, so it must be at least cluster.cpus")

    def _check_address(self) -> None:
        if self.kind != "remote":
            if self.address is not None:
                raise ParameterError("address", f"needs cluster=remote; cluster={self.kind} joins no Ray cluster")
        elif self.address is None:
            raise ParameterError("address", "is needed by cluster=remote: give the head's HOST:PORT, or auto")
        elif self.address != "auto":
            match = re.fullmatch(r"([\w.-]+|\[[0-9a-fA-F:]+\]):(\d{1,5})", self.address)
            if not match or not 0 < int(match[2]) < 65_536:
                raise ParameterError(
                    "address",
                    f"must be HOST:PORT or auto, not '{self.address}'. Start lcs on a node of the cluster, "
                    "with the address that `ray start --head` printed",
                )


def read_share(value: Any) -> Share:
    """From I/N. I runs from 0 to N, and N is the same part as 0, so that an array may be numbered from 0 or from 1."""
    match = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", str(value))
    if not match:
        hint = ". If I is a shell variable, it is not set" if str(value).startswith("/") else ""
        raise InputError(f"share must be I/N, as in share=0/8 for the first of 8 parts, not '{value}'{hint}")
    number, parts = map(int, match.groups())
    if not 1 <= parts <= MAX_SHARES:
        raise InputError(f"share={value}: a sweep has from 1 to {MAX_SHARES:,} shares")
    if number > parts:
        raise InputError(f"share={value}: there are {parts:,} shares, numbered from 0 to {parts - 1} or 1 to {parts}")
    return Share(number % parts, parts)
