"""Following a sweep's SLURM jobs: progress comes from the folder, and whether they have ended from the queue."""

import os
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from lcs_core.errors import count
from lcs_core.store.stored_runs import ShareCounts, StoredRuns
from lcs_core.store.writer import FolderGone, Writer

from .. import interrupts
from ..outcome import SweepError, SweepResult
from ..planning.plan import Plan
from ..terminal.display import note
from ..terminal.progress import Progress
from . import commands
from .commands import Array, Job, SlurmError

_POLL_SECONDS = (1.0, 30.0)  # it slows as the sweep goes on, for the sake of a controller that many users share
_LISTING_LAG_SECONDS = 70  # NFS may show a listing that is a minute old
_JOBS_SHOWN = 5
_ERRORS_SHOWN = 3
_LOG_LINES_SHOWN = 3
_FORGOTTEN = "FORGOTTEN"  # SLURM lists a job for only a few minutes after its end


class JobWatch:
    """The jobs of one plan, as they were last seen.

    Args:
        plan: What the jobs compute.
        writer: The writer of its folder.
        stored_runs: What the folder had before. It is kept up to date.
        logs: The folder of the jobs' logs.
        command: The one that goes on with the sweep.
        quiet: Say only what goes wrong.
    """

    def __init__(
        self, plan: Plan, writer: Writer, stored_runs: StoredRuns, logs: Path, command: str, quiet: bool
    ) -> None:
        self._plan, self._writer, self._stored_runs = plan, writer, stored_runs
        self._logs, self._command, self._quiet = logs, command, quiet
        self._stored = self._done = sum(map(stored_runs.count_of, plan.configs))
        self._parts = 1
        self._jobs: dict[tuple[Array, int], Job] = {}  # by array and share
        self._reported: set[tuple[Array, int]] = set()
        self._last_news = ""

    @property
    def saved(self) -> str:
        return f"{self._done:,} of {count(self._plan.runs, 'run')}"

    def add(self, jobs: list[Job], parts: int) -> None:
        """Follow these jobs too. Each computes one of `parts` shares."""
        self._parts = parts
        self._jobs |= {(job.array, job.share): job for job in jobs}

    def to_the_end(self) -> SweepResult:
        """Wait for the jobs. Raises SweepError if they leave runs that have neither succeeded nor failed."""
        with Progress("Running", self._plan.runs - self._stored, self._quiet) as progress:
            counts = self._follow(progress)
            progress.advance(int(counts.failed.sum()), int(counts.failed.sum()))
        planned = {config.config_id for config in self._plan.configs}
        errors = (error for (config_id, _), error in self._stored_runs.errors.items() if config_id in planned)
        for error in list(dict.fromkeys(error.splitlines()[0] for error in errors))[:_ERRORS_SHOWN]:
            note(f"A run failed: {error}")
        if unfinished := self._unfinished(counts):
            for job in unfinished:
                self._report(job)
            raise SweepError(
                f"{count(len(unfinished), 'job')} left runs undone; see {commands.log_of(self._logs, unfinished[0])}. "
                f"{self.saved} are saved. To submit the rest: {self._command}"
            )
        return SweepResult(self._writer.path, self._stored, self._done - self._stored, int(counts.failed.sum()))

    def say_what_is_queued(self) -> None:
        if queued := self._queued():
            cancel = commands.cancel_command(queued)
            note(f"SLURM still has {commands.describe(queued)}: {_states(queued)}. To cancel: {cancel}")

    def _follow(self, progress: Progress) -> ShareCounts:
        started = last_queued = time.monotonic()
        while True:
            try:
                self._read_queue()  # first, so that the folder is read after its last job has ended
                counts = self._read_folder(progress)
            except FolderGone:
                raise
            except (SlurmError, OSError) as error:
                self._tell(f"Warning: cannot see how the jobs are doing, and will keep trying: {error}")
            else:
                if queued := self._queued():
                    if self._done == self._plan.runs and all(job.state == "PENDING" for job in queued):
                        return counts
                    last_queued = time.monotonic()
                    if not self._quiet:
                        self._tell(f"Jobs: {_states(queued)}{self._why_idle(queued)}")
                elif (
                    all(job.state not in ("COMPLETED", _FORGOTTEN) for job in self._unfinished(counts))
                    or time.monotonic() - last_queued > _LISTING_LAG_SECONDS
                ):
                    return counts
            progress.refresh()
            interrupts.check()
            time.sleep(min(max((time.monotonic() - started) / 10, _POLL_SECONDS[0]), _POLL_SECONDS[1]))

    def _why_idle(self, queued: list[Job]) -> str:
        for job in [job for job in queued if job.state == "RUNNING"][:1] if self._done == self._stored else ():
            with suppress(OSError):
                if any(line.startswith("Compiling") for line in _last_lines(commands.log_of(self._logs, job))):
                    return ". They are compiling the engine"
        return ""

    def _read_queue(self) -> None:
        clusters = {array.cluster for array, _ in self._jobs}
        listed = {(job.array, job.share): job for cluster in clusters for job in commands.own_jobs(cluster)}
        for key, job in self._jobs.items():
            self._jobs[key] = job = listed.get(key, job if job.has_ended else job._replace(state=_FORGOTTEN))
            if job.has_ended and job.state != "COMPLETED":
                self._report(job)

    def _read_folder(self, progress: Progress) -> ShareCounts:
        self._writer.check_folder()
        self._stored_runs.update()
        counts = self._stored_runs.by_share(self._plan.configs, self._parts)
        if (done := int(counts.done.sum())) != self._done:
            progress.advance(done - self._done)
            self._done = done
        return counts

    def _queued(self) -> list[Job]:
        return [job for job in self._jobs.values() if not job.has_ended and job.state != _FORGOTTEN]

    def _unfinished(self, counts: ShareCounts) -> list[Job]:
        missing = counts.planned - counts.done - counts.failed
        return [job for job in self._jobs.values() if missing[job.share]]

    def _report(self, job: Job) -> None:
        """Name the log of a job that went wrong, and show its end. Many jobs tend to fail for one reason."""
        if (job.array, job.share) in self._reported or len(self._reported) >= _JOBS_SHOWN:
            return
        self._reported.add((job.array, job.share))
        ending = "has ended" if job.state == _FORGOTTEN else f"has ended as {job.state}"
        what = f"Job {job.id}, for share {job.share}/{self._parts}, {ending}"
        log = commands.log_of(self._logs, job)
        try:
            end = _last_lines(log)
            note("\n    ".join([f"{what}. Its log is {log}", *([] if job.state == "CANCELLED" else end)]))
        except OSError:
            note(f"{what}, and left no {log}. Either it never started, or its node cannot write there.")

    def _tell(self, news: str) -> None:
        if news != self._last_news:
            self._last_news = news
            note(news)


def _states(jobs: list[Job]) -> str:
    """Such as "3 running, 1 pending (Resources)"."""
    states = Counter(
        job.state.lower() + (f" ({job.reason})" if job.state == "PENDING" and job.reason != "None" else "")
        for job in jobs
    )
    return ", ".join(f"{number:,} {state}" for state, number in sorted(states.items(), reverse=True))


def _last_lines(log: Path) -> list[str]:
    with log.open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 2_000, 0))
        return file.read().decode(errors="replace").strip().splitlines()[-_LOG_LINES_SHOWN:]
