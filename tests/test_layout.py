"""The shape of the source, beyond the layers that import-linter holds."""

import ast
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import lcs_core
from lcs_core.store.schema import built_in_classes
from support.sweeps import ROOT

SOURCES = [file for folder in ("lcs_core", "analysis", "sweeps") for file in (ROOT / folder).rglob("*.py")]


def test_no_folder_is_a_pile():
    sizes = Counter(file.parent for file in SOURCES if file.name != "__init__.py")
    assert {folder: size for folder, size in sizes.items() if size > 16} == {}


def test_the_analysis_names_no_algorithm():
    algorithms = [cls for cls in built_in_classes().values() if hasattr(cls, "build")]
    words = {word.lower() for cls in algorithms for word in (cls.name, cls.__name__)} - {"random"}
    assert {"zcs", "yacs"} <= words
    for file in (ROOT / "analysis").rglob("*.py"):
        assert words.isdisjoint(re.findall(r"\w+", file.read_text(encoding="utf-8").lower())), file


def test_an_edit_to_any_engine_source_changes_the_digest_and_the_caches_folder(tmp_path):
    engine = shutil.copytree(
        Path(lcs_core.__file__).parent, tmp_path / "lcs_core", ignore=shutil.ignore_patterns("__pycache__")
    )
    program = """
import pathlib
from lcs_core.jit import cache, source_digest
for file in [file for file in pathlib.Path("lcs_core").rglob("*") if file.suffix in (".py", ".txt")]:
    if "store" in file.parts:
        continue
    file.write_bytes(file.read_bytes() + b"#")
    source_digest.cache_clear(), cache.cache_folder.cache_clear()
    print(source_digest(), cache.cache_folder())
"""
    edits = len([file for file in engine.rglob("*") if file.suffix in (".py", ".txt") and "store" not in file.parts])
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, env={"LCS_CACHE_DIR": "cache"}, capture_output=True, text=True
    )
    digests, folders = zip(*map(str.split, done.stdout.splitlines()), strict=True)
    assert len(set(digests)) == len(set(folders)) == edits > 80, done.stderr


def test_every_public_function_and_class_has_a_docstring_that_names_its_arguments():
    modules = ["lcs_core", "lcs_sweeps", "lcs_analysis"]
    modules += [f"lcs_analysis.{name}" for name in ("stats", "figures", "report", "export", "claims")]
    public = {name for module in modules for name in __import__(module, fromlist=["__all__"]).__all__}
    found = set()
    for node in (node for file in SOURCES for node in ast.parse(file.read_text(encoding="utf-8")).body):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in public:
            arguments = [*node.args.args, *node.args.kwonlyargs] if isinstance(node, ast.FunctionDef) else []
            text = ast.get_docstring(node) or ""
            if text and all(f"    {argument.arg}: " in text for argument in arguments):
                found.add(node.name)
    assert {name for name in public - found if not name.isupper()} == set()
