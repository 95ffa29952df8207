"""Submitting a job array with `sbatch`, and asking `squeue` about it.

Neither needs SLURM's accounting database, and no shell stands between a user's text and them.
"""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lcs_core import InputError
from lcs_core.errors import count
from lcs_core.store.seeds import Seeds

from .. import interrupts
from ..config.cluster import Cluster
from ..config.slurm import minutes_in, option_name, sbatch_options
from ..terminal.display import note

RETRY_SECONDS = (1, 2, 4, 8)
"""The waits before a controller that failed is asked again. They fit in the 30 s that a job has after SIGTERM."""

_ENDED = {"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED"}
_ENDED |= {"REVOKED", "TIMEOUT"}
_JOB_LINE = re.compile(r"(\d+)\|(\d+)\|(\w+)\|([^|]*)\|(.*)")
_CLUSTER_VARIABLES = ("SLURM_CLUSTERS", "SBATCH_CLUSTERS")  # where both are set, sbatch takes the first
# These would hide jobs, keep sbatch from answering, take the jobs' streams, or pass for the new jobs' own. Clusters
# are named by a flag, since a job that inherited their variable would ask about another cluster's job of its number.
_MISLEADING = ("SQUEUE_", "SBATCH_WAIT", "SBATCH_INPUT", "SBATCH_ERROR", "SLURM_RESTART_COUNT", *_CLUSTER_VARIABLES)
_MEMORY_OPTIONS = {"mem", "mem-per-cpu", "mem-per-gpu"}
_MEMORY_VARIABLES = ("SBATCH_MEM_PER_NODE", "SBATCH_MEM_PER_CPU", "SBATCH_MEM_PER_GPU")
_MEMORY_REFUSED = re.compile(r"\bmem(ory)?\b", re.IGNORECASE)
_SAVING_SECONDS = (10, 120)  # the least and the most warning of its time limit that a job gets


class SlurmError(Exception):
    """One of SLURM's commands failed. The message is that command's own."""


class Array(NamedTuple):
    """Each cluster counts its own numbers. `cluster` is "" for this one, unless the user has named it."""

    number: int
    cluster: str


class Job(NamedTuple):
    """One job of an array. Its index in the array is the share that it computes."""

    array: Array
    share: int
    state: str
    reason: str
    name: str

    @property
    def id(self) -> str:
        return f"{self.array.number}_{self.share}"

    @property
    def has_ended(self) -> bool:
        return self.state in _ENDED


def require_slurm() -> None:
    for program in ("sbatch", "squeue"):
        if not shutil.which(program):
            raise InputError(f"cluster=slurm needs {program}, which is not on the PATH. Start lcs on a login node")


def chosen_clusters() -> str:
    """Those that the user's variables send jobs to, as `--clusters` takes them, or "" for this one."""
    return next(filter(None, map(os.environ.get, _CLUSTER_VARIABLES)), "")


def own_jobs(clusters: str) -> list[Job]:
    """This user's array jobs there, with those that ended in the last few minutes. Raises `SlurmError`."""
    command = ["squeue", "--all", "--array", "--states=all", f"--user={os.getuid()}", "--format=%F|%K|%T|%r|%j"]
    jobs, cluster = [], clusters
    for line in _ask([*command, *_flags_for(clusters)]).splitlines():
        if line.startswith("CLUSTER: "):
            cluster = line.removeprefix("CLUSTER: ")
        elif match := _JOB_LINE.fullmatch(line):
            number, share, state, reason, name = match.groups()
            jobs.append(Job(Array(int(number), cluster), int(share), state, reason, name))
    return jobs


def submit(
    script: str, name: str, shares: Iterable[int], cluster: Cluster, logs: Path, after: Sequence[Array]
) -> Array:
    """Submit a job for each of these shares.

    Args:
        script: The batch script.
        name: What `squeue` will call the jobs.
        shares: The array's indices.
        cluster: What each job asks for.
        logs: The folder for the jobs' output, which must exist.
        after: Arrays that must end before these jobs start. The jobs go to the cluster of the first.

    Raises:
        SlurmError: `sbatch` refused.
    """
    options = {"export": "ALL", **sbatch_options(cluster.options or {})}
    clusters = after[0].cluster if after else chosen_clusters()
    if after:
        earlier = "afterany:" + ":".join(str(array.number) for array in after if array.cluster == clusters)
        options["dependency"] = ",".join(filter(None, [options.get("dependency"), earlier]))
    minutes, log = minutes_in(cluster.time), str(logs).replace("%", "%%") + "/%A_%a.log"
    options |= {
        "job-name": name,
        "array": _indices(shares) + (f"%{cluster.workers // cluster.cpus}" if cluster.workers else ""),
        "nodes": "1",
        "ntasks": "1",
        "cpus-per-task": str(cluster.cpus),
        "time": str(minutes),
        "signal": f"B:USR1@{min(max(minutes * 60 // 10, _SAVING_SECONDS[0]), _SAVING_SECONDS[1])}",
        "output": log,
        "error": log,
        "open-mode": "append",
        "requeue": None,
        "parsable": None,
    }
    options |= {key: value for key, value in (("partition", cluster.partition), ("account", cluster.account)) if value}
    flags = [f"--{key}" if value is None else f"--{key}={value}" for key, value in options.items()]
    answer = _sbatch([*flags, *_flags_for(clusters)], _default_memory(cluster), script)
    if found := re.findall(r"^(?:Submitted batch job )?(\d+)(?:(?:;| on cluster )(.*))?$", answer, re.MULTILINE):
        number, where = found[-1]  # sites add lines
        return Array(int(number), where or clusters)
    raise SlurmError(f"sbatch named no job: {answer.strip()}")


def log_of(logs: Path, job: Job) -> Path:
    return logs / f"{job.id}.log"


def describe(jobs: Sequence[Job]) -> str:
    """Such as "3 jobs (12_[0-1,5])", with the ids as `squeue` shows them."""
    ids = (
        f"{array.number}_[{_indices(job.share for job in jobs if job.array == array)}]"
        + (f" on {array.cluster}" if array.cluster else "")
        for array in sorted({job.array for job in jobs})
    )
    return f"{count(len(jobs), 'job')} ({', '.join(ids)})"


def cancel_command(jobs: Sequence[Job]) -> str:
    numbers: dict[str, list[str]] = {}
    for array in sorted({job.array for job in jobs}):
        numbers.setdefault(array.cluster, []).append(str(array.number))
    return "; ".join(" ".join(["scancel", *_flags_for(cluster), *numbers[cluster]]) for cluster in numbers)


def _flags_for(clusters: str) -> list[str]:
    return [f"--clusters={clusters}"] if clusters else []


def _default_memory(cluster: Cluster) -> str | None:
    """A gigabyte for each worker and one for their driver. A site's default may be a few megabytes, or a whole node."""
    if _MEMORY_OPTIONS.intersection(map(option_name, cluster.options or {})) or any(
        map(os.environ.get, _MEMORY_VARIABLES)
    ):
        return None
    return f"--mem={cluster.cpus + 1}G"


def _sbatch(flags: Sequence[str], memory: str | None, script: str) -> str:
    """Only a refusal of our own request for memory is tried again. After a timeout, the jobs may be in the queue."""
    try:
        answer, warnings = _call(["sbatch", *flags, *([memory] if memory else [])], script)
    except SlurmError as error:
        if not (memory and _MEMORY_REFUSED.search(str(error))):
            raise
        answer = _sbatch(flags, None, script)  # some sites do not account for memory, and some forbid asking
        warnings = f"SLURM refused {memory}, so the jobs get the site's default memory."
    if warnings:
        note(warnings)
    return answer


def _ask(command: Sequence[str]) -> str:
    for seconds in RETRY_SECONDS:
        with suppress(SlurmError):
            return _call(command)[0]
        interrupts.check()
        time.sleep(seconds)
    return _call(command)[0]


def _indices(shares: Iterable[int]) -> str:
    return str(Seeds.joining((share, share + 1) for share in shares)).replace(" ", "")


def _call(command: Sequence[str], text: str = "") -> tuple[str, str]:
    """Its output and its warnings. It has a session of its own, so that Ctrl-C cannot stop `sbatch` halfway."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith(_MISLEADING)}
    try:
        done = subprocess.run(
            command, input=os.fsencode(text), env=variables, capture_output=True, check=False, start_new_session=True
        )
    except OSError as error:
        raise SlurmError(f"{command[0]}: {error.strerror}") from None
    complaints = os.fsdecode(done.stderr).strip()
    if done.returncode:
        raise SlurmError(complaints or f"{command[0]} exited with status {done.returncode}")
    return os.fsdecode(done.stdout), complaints
