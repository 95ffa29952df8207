"""A user's own code: found beside their configuration, packed with what it imports, and run from that pack alone.

The driver, the workers and a replay years later all import the same packed bytes, whose checksum is the revision.
"""

import ast
import contextlib
import functools
import importlib
import importlib.util
import io
import sys
import sysconfig
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from lcs_analysis.schema import checksum
from lcs_core import InputError

from .limits import MAX_PLUGIN_BYTES

_NEVER_PACKED = {*sys.stdlib_module_names, "lcs_core", "lcs_analysis", "lcs_sweeps"}
_SITE_PACKAGES = ("site-packages", "dist-packages")


class Source(NamedTuple):
    revision: str
    pack: bytes | None  # a zip file; None for an installed package, which the workers must have too
    libraries: frozenset[str]  # the top-level names of the other packages that it imports


def find(target: str, folders: Sequence[Path], data_files: Sequence[str] = ()) -> Source:
    """The source of `target`'s module, from the first of these folders that has it, or else from Python's path."""
    module = target.rpartition(".")[0]
    root = next((folder for folder in folders if _module_file(folder, module)), None) or _installed_root(module)
    if root is None:
        file = module.replace(".", "/") + ".py"
        places = ", ".join(map(str, dict.fromkeys(folders)))
        raise InputError(f"Cannot find the module of _target_ '{target}': there is no {file} in {places}")
    package = module.partition(".")[0]
    if package in sys.stdlib_module_names:
        raise InputError(f"_target_ '{target}': the module name {package} belongs to Python itself. Rename the file")
    installed = root.name in _SITE_PACKAGES or root == Path(sysconfig.get_path("purelib"))
    files, libraries = _with_imports(root, module, package if installed else None)
    for name in data_files:
        if not (root / name).is_file() or ".." in Path(name).parts or Path(name).is_absolute():
            raise InputError(f"_files_ names '{name}', which is not a file inside {root}")
        files.add(root / name)
    pack = _pack(root, files)
    return Source(checksum(pack), None if installed else pack, frozenset(libraries))


@contextlib.contextmanager
def importing_from(pack: bytes | None) -> Iterator[None]:
    """Let imports see this pack's modules, and no other version of them that the process has loaded."""
    if pack is None:
        yield
        return
    folder, names, modules = _unpacked(pack)

    def take_out() -> dict[str, ModuleType]:
        return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in names}

    others = take_out()
    sys.modules.update(modules)
    sys.path.insert(0, folder.name)
    try:
        yield
    finally:
        sys.path.remove(folder.name)
        modules.update(take_out())
        sys.modules.update(others)


def resolve(target: str) -> Any:
    module, _, name = target.rpartition(".")
    return getattr(importlib.import_module(module), name)


@functools.cache
def _unpacked(pack: bytes) -> tuple[tempfile.TemporaryDirectory[str], set[str], dict[str, ModuleType]]:
    folder = tempfile.TemporaryDirectory(prefix="lcs-plugin-")
    with zipfile.ZipFile(io.BytesIO(pack)) as archive:
        archive.extractall(folder.name)
        sources = [name for name in archive.namelist() if name.endswith(".py")]
    return folder, {name.partition("/")[0].removesuffix(".py") for name in sources}, {}


def _module_file(root: Path, module: str) -> Path | None:
    base = root.joinpath(*module.split("."))
    return next((file for file in (base / "__init__.py", base.parent / f"{base.name}.py") if file.is_file()), None)


def _installed_root(module: str) -> Path | None:
    try:
        spec = importlib.util.find_spec(module.partition(".")[0])
    except ValueError:  # no name, or a module without a file, as in a notebook
        return None
    places = list(spec.submodule_search_locations or [spec.origin or ""]) if spec else []
    return next((Path(place).parent for place in places if place and _module_file(Path(place).parent, module)), None)


def _with_imports(root: Path, module: str, only_package: str | None) -> tuple[set[Path], set[str]]:
    """The files under `root` that the module's import statements reach, and the packages that they reach elsewhere."""
    files: set[Path] = set()
    named: set[str] = set()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        package = name.partition(".")[0]
        if not name or package in _NEVER_PACKED:
            continue
        named.add(package)
        waiting.append(name.rpartition(".")[0])
        file = _module_file(root, name) if only_package in (None, package) else None
        if file and file not in files:
            files.add(file)
            waiting += _imports(file, name if file.name == "__init__.py" else name.rpartition(".")[0])
    local = {file.relative_to(root).parts[0].removesuffix(".py") for file in files} - {only_package}
    return files, named - local


def _imports(file: Path, package: str) -> Iterator[str]:
    try:
        tree = ast.parse(file.read_bytes(), str(file))
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{file} is not valid Python: {error}") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with contextlib.suppress(ImportError):  # a relative import with no package, which importing will report
                base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{base}.{alias.name}" for alias in node.names)


def _pack(root: Path, files: set[Path]) -> bytes:
    """The same bytes on any machine: fixed dates, no compression, and one kind of line end in source files."""
    if sum(file.stat().st_size for file in files) > MAX_PLUGIN_BYTES:
        raise InputError(f"The plug-in in {root} is over the limit of {MAX_PLUGIN_BYTES:,} bytes")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for file in sorted(files):
            content = file.read_bytes()
            if file.suffix == ".py":
                content = content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
            entry = zipfile.ZipInfo(file.relative_to(root).as_posix())
            entry.create_system = 3
            archive.writestr(entry, content)
    return packed.getvalue()
