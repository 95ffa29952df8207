"""The command line, before any command runs."""

import re

import pytest


def test_every_listed_command_has_its_help(lcs):
    names = re.findall(r"^  ([a-z]+)  +[A-Z]", lcs("--help").out, re.MULTILINE)
    assert {"run", "status", "export"} <= set(names)
    for name in names:
        done = lcs(name, "--help")
        assert (done.status, f"lcs {name}" in done.out) == (0, True)


@pytest.mark.parametrize("before", ["", "status folder", "run --frob", "verify folder --sample"])
def test_an_argument_that_is_refused_does_not_show_its_password(lcs, before):
    url = "s3://me:hunter2@bucket/x"
    done = lcs(*before.split(), f"--to={url}" if "--frob" in before else url)
    assert (done.status, "s3://...@bucket/x" in done.err, "hunter2" in done.err) == (2, True, False)


@pytest.mark.parametrize(
    ("arguments", "pointer"),
    [
        ("--cfg job", "lcs plan"),
        ("--config-path=conf", "--config-dir"),
        ("-cp conf", "--config-dir"),
        ("--config-name study", "experiment="),
        ("--info", "lcs list"),
    ],
)
def test_hydras_own_flags_point_to_ours(lcs, arguments, pointer):
    done = lcs("run", *arguments.split())
    assert (done.status, pointer in done.err.splitlines()[-1]) == (2, True), done.err
