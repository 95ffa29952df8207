"""The one way in which stages are run: a sweep's, a search's, a study's or a folder's own, on any back end."""

import dataclasses
import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

from lcs_core import InputError
from lcs_core.errors import count
from lcs_core.store.files.filesystem import Files
from lcs_core.store.schema import joined
from lcs_core.store.shares import WHOLE, Share
from lcs_core.store.stored_runs import StoredRuns
from lcs_core.store.writer import FolderGone, Writer

from .. import interrupts, provenance
from ..backends import open_backend
from ..backends.base import Backend
from ..components.trust import Trust, remember
from ..config.cluster import Cluster
from ..outcome import SweepError, SweepResult
from ..planning.plan import Plan
from ..slurm import job_array
from ..stopping import stopped
from ..terminal.display import note
from ..terminal.progress import Progress
from .engine_guard import refuse_to_mix
from .intake import Intake
from .queue import Queue


class Invocation(NamedTuple):
    """What a command brings to every stage that it runs."""

    folder: Files
    cluster: Cluster
    command: str  # as the folder records it, and as a user would type it again
    trust: Trust
    share: Share = WHOLE


@contextmanager
def open_runner(invocation: Invocation, work: Iterable[str]) -> Iterator["Runner"]:
    """`work` names what a second command must not do in this folder meanwhile."""
    with interrupts.handled():
        try:
            with Writer(invocation.folder, work, invocation.share) as writer, ExitStack() as stack:
                yield Runner(invocation, writer, stack)
        except FolderGone as error:
            raise stopped(error, invocation.folder.path) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise SweepError(str(error)) from error


class Runner:
    """A folder that is open for writing, and a back end that starts when the first run needs it.

    Attributes:
        writer: The folder.
        stored_runs: What it held of the share when it was last updated.
    """

    def __init__(self, invocation: Invocation, writer: Writer, stack: ExitStack) -> None:
        self.writer, self.stored_runs = writer, StoredRuns(writer.store, invocation.share)
        self._invocation, self._stack = invocation, stack
        self._backend: Backend | None = None

    def refuse_damage(self) -> None:
        if self.stored_runs.damaged:
            raise InputError("\n".join(map(str, self.stored_runs.damaged)))

    def set_damage_aside(self) -> None:
        for damage in self.stored_runs.damaged:
            note(f"{damage.file} is damaged or missing. Its shard is set aside in {self.writer.set_aside(damage)}")
        self.stored_runs.damaged.clear()

    def run(self, plans: Sequence[Plan], quiet: bool) -> SweepResult:
        """Record these stages, and compute together what the folder lacks of them."""
        self.refuse_damage()
        plan, path = _together(plans), self.writer.path
        cluster = self._invocation.cluster
        cluster = dataclasses.replace(cluster, run_timeout=cluster.run_timeout or plan.run_timeout)
        origin = provenance.describe(self._command_of_all_shares(), plan.libraries)
        stored = sum(map(self.stored_runs.count_of, plan.configs))
        to_do = plan.runs_in_share - stored
        if not quiet:
            note(plan.outline(stored, path))
        intake = Intake(self.writer, origin, Progress("Running", to_do, quiet))
        if to_do and cluster.kind == "slurm":
            job_array.check(plan)
            self._record(plans, origin)
            return job_array.run_as_job_array(plan, self.writer, self.stored_runs, cluster, origin, quiet)
        try:
            self.writer.add_assets(plan.assets)
            backend = self._started_backend(plan, origin, quiet) if to_do else None
            self._record(plans, origin)
            if backend:
                lacking = self.stored_runs.lacking(plan.configs)
                intake.take(Queue(lacking, to_do, plan.assets, cluster.run_timeout), backend)
            with interrupts.held():
                self.writer.forget_superseded_failures()
                self.writer.check_folder()
        except OSError as error:
            whole = "sweep" if plan.share == WHOLE else "share"
            raise stopped(error, path, f", with {count(stored + intake.saved, 'run')} of this {whole}") from error
        except KeyboardInterrupt:
            saved = f"{stored + intake.saved:,} of {count(plan.runs_in_share, 'run')}"
            note(f"Interrupted. {saved} are saved. To resume: {self._invocation.command}")
            raise
        return SweepResult(path, stored, to_do - intake.failed, intake.failed)

    def _started_backend(self, plan: Plan, origin: dict[str, Any], quiet: bool) -> Backend:
        if not self._backend:
            invocation = self._invocation
            self._backend = self._stack.enter_context(open_backend(invocation.cluster, provenance.engine_of(origin)))
            refuse_to_mix(self.writer.store, self.stored_runs, plan, self._backend, invocation.trust, quiet)
        return self._backend

    def _record(self, plans: Sequence[Plan], origin: dict[str, Any]) -> None:
        for plan in (plan for plan in plans if not plan.stored):
            remember(plan.configs)
            self.writer.add_assets(plan.assets)
            plan_id = self.writer.add_plan(plan.configs, origin, plan.sources, plan.stage)
            self.writer.add_division([plan_id], plan.share.parts)

    def _command_of_all_shares(self) -> str:
        """A file's name tells its share."""
        words = shlex.split(self._invocation.command)
        return shlex.join(word for word in words if not word.lstrip("+").startswith("share="))


def _together(plans: Sequence[Plan]) -> Plan:
    if len(plans) == 1:
        return plans[0]
    timeouts = [plan.run_timeout for plan in plans]
    return Plan(
        list(joined(config for plan in plans for config in plan.configs).values()),
        {name: content for plan in plans for name, content in plan.assets.items()},
        frozenset().union(*(plan.libraries for plan in plans)),
        run_timeout=max(filter(None, timeouts)) if all(timeouts) else None,
    )
