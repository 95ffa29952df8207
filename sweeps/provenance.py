"""What computed a result: the engine's source, the libraries under it, the machine and the command."""

import functools
import json
import platform
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

import lcs_core
from lcs_core.jit import source_digest

_NUMERIC = ("numba", "llvmlite", "numpy", "scipy")
_PLUMBING = ("lcs-sweeps", "ray", "hydra-core", "pyarrow", "pandas")


def describe(command: str, libraries: Iterable[str] = ()) -> dict[str, Any]:
    """`git_commit` is that of lcs-sweeps itself, and `working_commit` that of the folder where the command ran."""
    return {
        "command": command,
        "host": platform.node(),
        "platform": f"{platform.system()} {platform.machine()}",
        "source_digest": source_digest(),
        "git_commit": _own_commit(),
        "working_commit": _commit_of(Path.cwd()),
        "versions": {name: _version(name) for name in ("python", *_PLUMBING, *_NUMERIC, *sorted(libraries))},
    }


def engine_of(provenance: Mapping[str, Any]) -> dict[str, str]:
    """The part of a provenance that could change a result."""
    numeric = {name: version for name, version in provenance["versions"].items() if name not in _PLUMBING}
    return {"source_digest": provenance["source_digest"], **numeric}


def changes_from(engine: Mapping[str, str]) -> str:
    """How this process differs from that engine, in words. Empty if it does not."""
    here = {name: source_digest() if name == "source_digest" else _version(name) for name in engine}
    return ", ".join(
        f"{name.replace('source_', 'engine ')} {here[name]}, not {theirs}"
        for name, theirs in engine.items()
        if here[name] != theirs
    )


def libraries_of(provenance: Mapping[str, Any]) -> set[str]:
    return set(provenance["versions"]) - {"python", *_PLUMBING, *_NUMERIC}


def distributions_of(packages: set[str]) -> frozenset[str]:
    """The installed distributions behind these import names."""
    others = packages - set(_NUMERIC)
    known = metadata.packages_distributions() if others else {}
    return frozenset(name for package in others for name in known.get(package, ()))


@functools.cache
def _version(name: str) -> str:
    try:
        return platform.python_version() if name == "python" else metadata.version(name)
    except metadata.PackageNotFoundError:
        return "absent"


@functools.cache
def _own_commit() -> str | None:
    checkout = Path(lcs_core.__file__).parents[1]
    if (checkout / ".git").exists():
        return _commit_of(checkout)
    origins = (found.read_text("direct_url.json") for found in metadata.distributions(name="lcs-sweeps"))
    commit: str | None = json.loads(next(origins, None) or "{}").get("vcs_info", {}).get("commit_id")
    return commit


def _commit_of(folder: Path) -> str | None:
    if not shutil.which("git"):
        return None
    answer = subprocess.run(["git", "rev-parse", "HEAD"], cwd=folder, capture_output=True, text=True, check=False)
    return answer.stdout.strip() if answer.returncode == 0 else None
