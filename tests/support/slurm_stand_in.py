"""Stand-ins for `sbatch`, `squeue` and `scontrol`, whose jobs do what a test tells them to."""

import contextlib
import io
import os
import shlex
from collections import deque
from types import SimpleNamespace

from lcs_sweeps.cli import main
from lcs_sweeps.slurm import job_array, job_watch
from support.sweeps import write

# Each answers from files beside it. With a file NAME.error it fails, and with NAME.once it fails once.
_REFUSE = """#!/bin/sh
cd "${0%/*}"
if [ -e "$0.error" ]; then cat "$0.error" >&2; exit 1; fi
if [ -e "$0.once" ]; then cat "$0.once" >&2; rm "$0.once"; exit 1; fi
for flag; do case $flag in --clusters=*) clusters=${flag#*=};; esac; done
"""
# Of several clusters, the last gets the jobs.
_PROGRAMS = {
    "sbatch": 'id=$(($(cat last) + 1)); echo $id > last; printf "%s\\0" "$@" > $id.flags; cat > $id.sh\n'
    'env | grep -E "^S(BATCH|LURM)_" > $id.env\n'
    'echo Welcome; echo "sbatch: your account has 10 hours left" >&2; echo "$id${clusters:+;}${clusters##*,}"',
    "squeue": '[ -z "$SQUEUE_PARTITION" ] || exit 0; case "$*" in *PreemptTime*) exec cat why;; esac\n'
    '[ "$clusters" ] || exec cat queue\n'
    'for name in $(echo $clusters | tr , " "); do echo "CLUSTER: $name"; touch queue$name; cat queue$name; done',
    "scontrol": 'echo "$@" >> scontrol.log',
}


def install(folder, monkeypatch):
    for name, body in _PROGRAMS.items():
        write(folder / name, f"{_REFUSE}{body}\n").chmod(0o755)
    for name, text in {"last": "100", "queue": "", "why": "N/A None", "scontrol.log": ""}.items():
        write(folder / name, text)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


class StandIn:
    """Time passes only while `lcs` sleeps. Each sleep takes one of `steps`, or else finishes all jobs.

    Attributes:
        arrays: The options of each submitted array, by its id, which counts from 101.
        states: The state of each job, by array and share. One that SLURM has forgotten is None.
    """

    def __init__(self, folder, monkeypatch):
        install(folder, monkeypatch)
        self.folder, self.steps, self.arrays, self.states, self.now = folder, deque(), {}, {}, 0.0
        self._clusters = {}
        clock = SimpleNamespace(monotonic=lambda: self.now, sleep=self._sleep)
        for module in (job_array, job_watch, job_array.commands):
            monkeypatch.setattr(module, "time", clock)
        submit = job_array.commands.submit
        monkeypatch.setattr(job_array.commands, "submit", lambda *arguments: self._enter(submit(*arguments)))

    def script(self, array):
        return self.folder / f"{array}.sh"

    def set(self, array, share, state):
        self.states[array, share] = state
        cluster = self._clusters[array]
        lines = [
            f"{array}|{share}|{state}|Priority|{self.arrays[array]['job-name']}\n"
            for (array, share), state in self.states.items()
            if state and self._clusters[array] == cluster
        ]
        others = ["7|N/A|RUNNING|None|bash\n", "8|1|RUNNING|None|lcs-other|job\n"]
        write(self.folder / f"queue{cluster}", "".join([*others, *lines]))

    def run(self, array, share):
        """Give the job's command, in this process."""
        line = self.script(array).read_text().partition("set -- ")[2].partition("\nallowed=")[0]
        words = shlex.split(line.replace("$SLURM_ARRAY_TASK_ID", str(share)))
        with contextlib.redirect_stdout(io.StringIO()) as log, contextlib.redirect_stderr(log):
            status = main([*words[words.index("resume") :], "cluster=serial"])
        write(self.log(array, share), log.getvalue())
        self.set(array, share, "FAILED" if status else "COMPLETED")

    def log(self, array, share):
        return self.arrays[array]["output"].replace("%A_%a", f"{array}_{share}").replace("%%", "%")

    def _enter(self, submitted):
        array, self._clusters[submitted.number] = submitted
        flags = (self.folder / f"{array}.flags").read_text().split("\0")[:-1]
        self.arrays[array] = options = dict(flag.removeprefix("--").partition("=")[::2] for flag in flags)
        for stretch in options["array"].partition("%")[0].split(","):
            first, _, last = stretch.partition("-")
            for share in range(int(first), int(last or first) + 1):
                self.set(array, share, "PENDING")
        return submitted

    def _sleep(self, seconds):
        self.now += seconds
        assert self.now < 3_600, "lcs waits for nothing"
        if self.steps:
            self.steps.popleft()()
        else:
            for job in [job for job, state in self.states.items() if state in ("PENDING", "RUNNING")]:
                self.run(*job)
