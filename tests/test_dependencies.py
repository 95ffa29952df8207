import ast
import re
import sys
import tomllib
from importlib import metadata

from support.sweeps import ROOT


def imported_by(folder):
    names = set()
    for file in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names.add(node.module)
    return {name.partition(".")[0] for name in names} - sys.stdlib_module_names


def test_every_imported_library_is_declared_with_bounds():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    requirements = project["dependencies"] + extras["gymnasium"] + extras["sklearn"]
    assert all(">=" in requirement and "<" in requirement for requirement in requirements)
    declared = {re.match(r"[\w-]+", requirement)[0] for requirement in requirements}
    providers = metadata.packages_distributions()
    imported = {name for folder in ("lcs_core", "analysis", "sweeps") for name in imported_by(folder)}
    needed = {providers[name][0].lower() for name in imported if not name.startswith("lcs_")}
    assert needed <= declared
