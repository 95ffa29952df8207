"""A command's wait is mostly imports, so each loads only the libraries that it uses."""

import subprocess
import sys

import pytest

HEAVY = {"numpy", "pyarrow", "pandas", "scipy.sparse", "scipy.stats", "numba", "hydra", "omegaconf", "rich", "ray"}
HEAVY |= {"matplotlib", "gymnasium", "optuna", "asyncio", "rich.progress", "importlib.metadata", "botocore"}
STORE = {"numpy", "pyarrow", "importlib.metadata"}
ENGINE = {"numba", "scipy.sparse"}
TINY = "algorithm=random budget.episodes=5 seeds=1"


def python(program, *arguments, folder=None):
    done = subprocess.run([sys.executable, "-c", program, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def loaded_by(command, folder):
    program = """
import atexit, sys
atexit.register(lambda: print(*sys.modules))
from lcs_sweeps.cli import main
sys.exit(main())
"""
    return HEAVY & set(python(program, *command.split(), folder=folder).splitlines()[-1].split())


@pytest.mark.parametrize(
    ("command", "libraries"),
    [
        ("--help", set()),
        ("run --help", set()),
        ("list", {"numpy", "rich"}),
        ("plan algorithm.tau=0,0.1 env=woods1,maze4 out=results/tax", STORE | {"rich"}),
        (f"run {TINY} cluster=serial", STORE | ENGINE | {"pandas", "rich"}),
        (f"run {TINY} -q", STORE),  # a worker computes
    ],
)
def test_a_command_loads_only_what_it_uses(tmp_path, command, libraries):
    assert loaded_by(command, tmp_path) == libraries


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
