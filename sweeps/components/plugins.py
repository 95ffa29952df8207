"""A user's own code: found beside their configuration, packed with what it imports, and run from that pack alone.

The driver, the workers and a replay years later all import the same packed bytes, whose checksum is the revision.
"""

import ast
import contextlib
import functools
import importlib
import importlib.util
import io
import re
import sys
import sysconfig
import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from lcs_core import InputError
from lcs_core.paths import writing_to
from lcs_core.store.schema import checksum

from ..limits import MAX_PLUGIN_BYTES
from .corrections import corrections_in

_NEVER_PACKED = {*sys.stdlib_module_names, "lcs_core", "lcs_analysis", "lcs_sweeps"}
_SITE_PACKAGES = ("site-packages", "dist-packages")
_ENTRY_POINT = re.compile(rb"""["']([A-Za-z_]\w*(?:\.\w+)*):\w+["']""")


class Source(NamedTuple):
    revision: str
    pack: bytes | None  # a zip file; None for an installed package, which the workers must have too
    libraries: frozenset[str]  # the top-level names of the other packages that it imports
    corrections: dict[str, Any]  # the corrected defaults of the built-ins that it names


def find(target: str, folders: Sequence[Path], data_files: Sequence[str] = ()) -> Source:
    """The source of `target`'s module, from the first of these folders that has it, or else from Python's path."""
    module = target.rpartition(".")[0]
    root = next((folder for folder in folders if _module_file(folder, module)), None) or _installed_root(module)
    if root is None:
        file = module.replace(".", "/") + ".py"
        places = ", ".join(map(str, dict.fromkeys(folders)))
        raise InputError(
            f"Cannot find the module of _target_ '{target}': there is no {file} in {places}. "
            "A target is a class or function at the top level of a module"
        )
    package = module.partition(".")[0]
    if package in sys.stdlib_module_names:
        raise InputError(f"_target_ '{target}': the module name {package} belongs to Python itself. Rename the file")
    files, libraries = _with_imports(module, root, [] if _is_installed(root) else [root, *folders])
    for name in data_files:
        if not (root / name).is_file() or ".." in Path(name).parts or Path(name).is_absolute():
            raise InputError(f"_files_ names '{name}', which is not a file inside {root}")
        files[Path(name).as_posix()] = root / name
    pack = _pack(target, files)
    return Source(checksum(pack), None if _is_installed(root) else pack, frozenset(libraries), corrections_in(pack))


def checksum_behind(module: str) -> str | None:
    """Of `files_behind` it, or None if there are none."""
    files = files_behind(module)
    return checksum(_pack(module, files)) if files else None


def files_behind(module: str) -> dict[str, Path]:
    """A module that registers Gymnasium tasks, with what it imports and the entry points that it names as text.

    There are none if it is not on Python's path, or was installed by pip.
    """
    files: dict[str, Path] = {}
    waiting, seen = [module], set()
    while waiting:
        name = waiting.pop()
        if name not in seen and (root := _installed_root(name)) and not _is_installed(root):
            seen.add(name)
            found = {
                place: file for place, file in _with_imports(name, root, [root])[0].items() if file.suffix == ".py"
            }
            waiting += [named.decode() for file in found.values() for named in _ENTRY_POINT.findall(file.read_bytes())]
            files |= found
    return files


@contextlib.contextmanager
def importing_from(*packs: bytes | None) -> Iterator[None]:
    """Let imports see these packs' modules, and no other version of them that the process has loaded."""
    if not any(packs):
        yield
        return
    folder, names, modules = _unpacked(frozenset(filter(None, packs)))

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
def _unpacked(packs: frozenset[bytes]) -> tuple[tempfile.TemporaryDirectory[str], set[str], dict[str, ModuleType]]:
    """Into one folder, since an algorithm and an environment may be parts of one package."""
    folder, sources = tempfile.TemporaryDirectory(prefix="lcs-plugin-"), []
    contents: dict[str, int] = {}
    for pack in packs:
        with zipfile.ZipFile(io.BytesIO(pack)) as archive:
            for entry in archive.infolist():
                if contents.setdefault(entry.filename, entry.CRC) != entry.CRC:
                    raise InputError(f"The algorithm and the environment have different files named {entry.filename}")
            with writing_to(folder.name):
                archive.extractall(folder.name)
            sources += [name for name in archive.namelist() if name.endswith(".py")]
    return folder, {name.partition("/")[0].removesuffix(".py") for name in sources}, {}


def _is_installed(root: Path) -> bool:
    return root.name in _SITE_PACKAGES or root == Path(sysconfig.get_path("purelib"))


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


def _with_imports(module: str, root: Path, folders: Sequence[Path]) -> tuple[dict[str, Path], set[str]]:
    """The files that the module's import statements reach, by their names in the pack; and the installed packages.

    Only what pip has installed has a version to go by. Any other package on Python's path, such as a lab's own in an
    editable install, is packed whole.
    """
    files: dict[str, Path] = {}
    libraries: set[str] = set()
    seen: set[str] = set()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        package = name.partition(".")[0]
        if not name or name in seen or package in _NEVER_PACKED:
            continue
        seen.add(name)
        waiting.append(name.rpartition(".")[0])
        homes = [root] if package == module.partition(".")[0] else folders
        home = next((folder for folder in homes if _module_file(folder, name)), None)
        if home is None and (home := _installed_root(name)) and (_is_installed(home) or not folders):
            libraries.add(package)
        elif home and (file := _module_file(home, name)):
            whole = (home / package).rglob("[!.]*") if home not in homes and name == package else ()
            found = [file, *(path for path in whole if path.is_file() and "__pycache__" not in path.parts)]
            files |= {path.relative_to(home).as_posix(): path for path in found}
            waiting += _imports(file, name if file.name == "__init__.py" else name.rpartition(".")[0])
    return files, libraries - {name.partition("/")[0].removesuffix(".py") for name in files if folders}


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


def _pack(target: str, files: Mapping[str, Path]) -> bytes:
    """The same bytes on any machine: fixed dates, no compression, and one kind of line end in source files."""
    if sum(file.stat().st_size for file in files.values()) > MAX_PLUGIN_BYTES:
        raise InputError(f"{target}, with what it imports, is over the limit of {MAX_PLUGIN_BYTES:,} bytes")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, file in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3
            archive.writestr(entry, as_packed(file))
    return packed.getvalue()


def as_packed(file: Path) -> bytes:
    content = file.read_bytes()
    return content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n") if file.suffix == ".py" else content
