"""A plan computed by a SLURM job array, in which each job is `lcs resume` for one share.

The folder says what is done, and SLURM's queue what is under way: the jobs' name holds their folder, their plan and
the number of shares. Nothing else is kept, so a command that is given again finds the jobs of the first.
"""

import hashlib
import re
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lcs_core import InputError
from lcs_core.errors import count
from lcs_core.store.files.filesystem import open_files, write_error
from lcs_core.store.files.locations import Place, locate
from lcs_core.store.shares import WHOLE
from lcs_core.store.stages import Stage
from lcs_core.store.stored_runs import StoredRuns
from lcs_core.store.writer import Writer, plan_id

from .. import interrupts
from ..components import trust
from ..config.cluster import DEFAULT_JOBS, Cluster
from ..outcome import SweepResult
from ..planning.plan import Plan
from ..stopping import stopped
from ..terminal.display import note
from . import commands
from .commands import Job, SlurmError
from .job_watch import JobWatch
from .script import batch_script

_LOGS_OF_URLS = "lcs-logs"
_LOG_NAME = re.compile(r"\d+_\d+\.log")
_ENDING_SECONDS = 60  # how long to wait for jobs that are neither running nor gone


def check(plan: Plan) -> None:
    """Raise InputError if no jobs could be submitted for it."""
    if plan.share != WHOLE:
        raise InputError("cluster=slurm cuts the sweep into shares itself. Leave out share, and set cluster.jobs")
    commands.require_slurm()


def run_as_job_array(
    plan: Plan, writer: Writer, stored_runs: StoredRuns, cluster: Cluster, origin: Mapping[str, Any], quiet: bool
) -> SweepResult:
    """Submit a job for each share that lacks runs and has none yet, and follow all of them to their end.

    Raises:
        InputError: SLURM refuses the jobs.
        SweepError: The jobs have ended, and some left runs undone.
    """
    submission = _Submission(plan, writer, stored_runs, cluster)
    watch = JobWatch(plan, writer, stored_runs, submission.logs, origin["command"], quiet)
    try:
        with Writer(open_files(submission.folder), ["sbatch-" + plan_id(plan.configs)]):  # one submitter at a time
            submission.store_plan(origin)
            submission.join_or_submit(watch, quiet)
        return watch.to_the_end()
    except SlurmError as error:
        raise InputError(f"Cannot submit the jobs. SLURM says:\n{error}") from None
    except OSError as error:
        raise stopped(error, writer.path) from error
    except KeyboardInterrupt:
        note(f"Interrupted. {watch.saved} are saved. To go on: {origin['command']}")
        raise
    finally:
        watch.say_what_is_queued()


class _Submission:
    def __init__(self, plan: Plan, writer: Writer, stored_runs: StoredRuns, cluster: Cluster) -> None:
        self._plan, self._writer, self._stored_runs, self._cluster = plan, writer, stored_runs, cluster
        self._plan_id = plan_id(plan.configs)
        self.folder = str(writer.path.resolve())
        self.logs = _logs_folder(writer.path, cluster)
        self._prefix = "lcs-" + hashlib.sha256(ascii(self.folder).encode()).hexdigest()[:10]

    def store_plan(self, origin: Mapping[str, Any]) -> None:
        """The jobs have only the folder to go by, and take one plan. These runs may be those of several stages."""
        if not self._writer.store.plans(self._plan_id):
            self._writer.add_plan(self._plan.configs, origin, {}, Stage("jobs"))

    def join_or_submit(self, watch: JobWatch, quiet: bool) -> None:
        queued = self._queued()
        self._stored_runs.update()  # after the queue, so that a job that is gone has its runs counted
        joined, overlapping = self._compare_with(queued)
        parts = _parts_of(joined[0]) if joined else self._cluster.jobs or self._earlier_parts() or DEFAULT_JOBS
        watch.add(joined, parts)
        if joined and not quiet:
            note(f"Following {commands.describe(joined)}, submitted earlier with the settings of that time.")
        counts = self._stored_runs.by_share(self._plan.configs, parts)
        shares = sorted(set(np.flatnonzero(counts.done < counts.planned).tolist()) - {job.share for job in joined})
        if shares:
            with interrupts.held():
                jobs = self._submit(shares, parts, overlapping)
                watch.add(jobs, parts)
            if not quiet:
                note(f"Submitted {commands.describe(jobs)}, with {count(self._cluster.cpus, 'CPU')} for each job.")
                note(f"Logs: {self.logs}\nCtrl-C leaves the jobs running, and the same command follows them again.")
            if overlapping:
                note(f"These jobs start after {commands.describe(overlapping)}, which have some of the same runs.")
            interrupts.check()
            self._writer.add_division([self._plan_id], parts)

    def _queued(self) -> list[Job]:
        """The jobs that work on this folder. Of one that is ending, it is not yet known whether it comes back."""
        name, deadline = re.compile(rf"{self._prefix}-\w+-\d+"), time.monotonic() + _ENDING_SECONDS
        while True:
            listed = commands.own_jobs(commands.chosen_clusters())
            jobs = [job for job in listed if name.fullmatch(job.name) and not job.has_ended]
            if all(job.state != "COMPLETING" for job in jobs) or time.monotonic() > deadline:
                return sorted(jobs)
            time.sleep(1)

    def _compare_with(self, queued: list[Job]) -> tuple[list[Job], list[Job]]:
        """The jobs whose plan has all that this one lacks, in one number of shares; and others that have some of it."""
        unfinished = list(filter(self._stored_runs.is_unfinished, self._plan.configs))
        covering, overlapping = set(), set()
        for name in {job.name for job in queued}:
            theirs = self._writer.store.planned(name.split("-")[2])
            pairs = [(ours.seeds, theirs[ours.config_id].seeds) for ours in unfinished if ours.config_id in theirs]
            if len(pairs) == len(unfinished) and all(one | other == other for one, other in pairs):
                covering.add(name)
            if any((one | other).count < one.count + other.count for one, other in pairs):
                overlapping.add(name)
        joined = [job for job in queued if job.name in covering]
        joined = [job for job in joined if _parts_of(job) == _parts_of(joined[0])]
        return joined, [job for job in queued if job.name in overlapping - {job.name for job in joined}]

    def _earlier_parts(self) -> int | None:
        divisions = self._writer.store.divisions()
        return max((parts for parts, plan_ids in divisions.items() if self._plan_id in plan_ids), default=None)

    def _submit(self, shares: list[int], parts: int, after: list[Job]) -> list[Job]:
        cluster, name = self._cluster, f"{self._prefix}-{self._plan_id}-{parts}"
        command = [sys.executable, "-P", "-m", "lcs_sweeps", "resume", self.folder, f"plan={self._plan_id}"]
        command += [f"cluster.workers={cluster.cpus}"]
        command += [f"--trusted={key}" for key in sorted(trust.keys_of(self._plan.configs))]
        command += [f"cluster.run_timeout={cluster.run_timeout}"] if cluster.run_timeout else []
        try:
            self.logs.mkdir(parents=True, exist_ok=True)
            links = [log for log in self.logs.iterdir() if _LOG_NAME.fullmatch(log.name) and log.is_symlink()]
        except OSError as error:
            raise write_error(f"Cannot keep the jobs' logs in {self.logs}", error) from None
        if links:  # SLURM would append to whatever they lead to
            raise InputError(f"{links[0]} is a link, under a name that a job's log may get. Remove it")
        script = batch_script(command, parts, cluster.requeues)
        array = commands.submit(script, name, shares, cluster, self.logs, sorted({job.array for job in after}))
        return [Job(array, share, "PENDING", "None", name) for share in shares]


def _logs_folder(results: Place, cluster: Cluster) -> Path:
    logs = locate(cluster.logs or (results / "logs" if isinstance(results, Path) else _LOGS_OF_URLS))
    if not cluster.logs and isinstance(logs, Path) and logs.is_symlink():  # it may have come with the folder
        raise InputError(f"{logs} is a link. To have the jobs' logs where it leads, name that place in cluster.logs")
    logs = logs.resolve()
    if not isinstance(logs, Path) or "\\" in str(logs):
        raise InputError(f"SLURM cannot write logs to {logs}. Set cluster.logs to a local path without backslashes")
    return logs


def _parts_of(job: Job) -> int:
    return int(job.name.rpartition("-")[2])
