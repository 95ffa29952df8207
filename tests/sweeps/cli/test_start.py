"""A command's wait is mostly imports, so each loads only the libraries that it uses."""

import subprocess
import sys

import pytest


def python(program, *arguments, folder=None):
    done = subprocess.run([sys.executable, "-c", program, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_collector_skips_what_was_imported_and_still_frees_what_runs_leave():
    program = """
import contextlib, gc, weakref
from lcs_sweeps.worker import own_process
own_process.claim()
import decimal, fractions
assert not any(each is decimal.__dict__ for each in gc.get_objects())

class Agent:
    def __init__(self):
        self.circle = self
        with contextlib.suppress(ImportError):
            import an_optional_library

alive = weakref.WeakSet(Agent() for _ in range(300))
gc.collect()
print(len(alive))
"""
    assert int(python(program)) <= 1


def test_a_callers_process_keeps_its_collector_and_its_importers(lcs):
    before = list(sys.meta_path)
    assert lcs("list", "budget").status == 0
    assert sys.meta_path == before


@pytest.mark.parametrize("before", ["", "status folder", "run --frob", "verify folder --sample"])
def test_an_argument_that_is_refused_does_not_show_its_password(lcs, before):
    url = "s3://me:hunter2@bucket/x"
    done = lcs(*before.split(), f"--to={url}" if "--frob" in before else url)
    assert (done.status, "s3://...@bucket/x" in done.err, "hunter2" in done.err) == (2, True, False)
