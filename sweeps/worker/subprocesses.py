"""A Python process that works for its parent: it is spoken to over a pipe, and never outlives it.

It is started afresh and not forked: a fork of a Ray worker would run Ray's exit handlers as its own. It has a session
of its own, so that a terminal's Ctrl-C or hang-up reaches the driver alone.
"""

import contextlib
import importlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from multiprocessing.connection import Connection, Pipe
from typing import NoReturn

from ..terminal import notices

_LAST_WORDS = 600
_WATCH_SECONDS = 0.1


class Subprocess:
    """The parent's side. The child calls `work(pipe)` of `module`."""

    def __init__(self, module: str) -> None:
        self.pipe, theirs = Pipe()
        self.last_words = ""
        self._output = tempfile.TemporaryFile("a+b")  # noqa: SIM115 (it lives as long as the process)
        self._forwarded = 0
        self._scratch = tempfile.mkdtemp(prefix="lcs-run-")  # a process that is killed cannot tidy up
        arguments = [module, str(theirs.fileno()), str(os.getpid()), self._scratch]
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-u", "-m", __name__, *arguments],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=self._output,
                stderr=self._output,
                start_new_session=True,
                env={"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", **os.environ, "TMPDIR": self._scratch},
            )

    def forward_output(self) -> None:
        """Pass on what the process has printed since the last call."""
        if (size := os.fstat(self._output.fileno()).st_size) > self._forwarded:
            text = os.pread(self._output.fileno(), size - self._forwarded, self._forwarded).decode(errors="replace")
            self._forwarded = size
            self.last_words = (self.last_words + notices.relay(text))[-_LAST_WORDS:]

    def end(self, grace_seconds: float = 0) -> str:
        """Kill it and all that it started, unless it ends by itself in that time. Return how it ended, in words."""
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.process.wait(grace_seconds)
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
        status = self.process.wait()
        if not self.pipe.closed:
            self.forward_output()
            self.pipe.close()
            self._output.close()
            shutil.rmtree(self._scratch, ignore_errors=True)
        if status < 0:
            return f"was ended by signal {-status} ({signal.strsignal(-status)})"
        return f"exited with status {status}"


def _serve(module: str, pipe: Connection, parent: int, scratch: str) -> NoReturn:
    """The child's side: `work` until the parent closes the pipe, or is gone."""

    def leave() -> NoReturn:
        shutil.rmtree(scratch, ignore_errors=True)
        os.killpg(0, signal.SIGKILL)  # this process, and whatever a plug-in has started
        os._exit(1)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_WATCH_SECONDS)
        leave()

    os.set_inheritable(pipe.fileno(), False)
    notices.mark_in_output()
    threading.Thread(target=watch, daemon=True).start()
    work = importlib.import_module(module).work
    with contextlib.suppress(EOFError, ConnectionError):
        work(pipe)
    leave()


if __name__ == "__main__":
    _serve(sys.argv[1], Connection(int(sys.argv[2])), int(sys.argv[3]), sys.argv[4])
