"""Giving back the files from which a folder's runs were made. Nothing that the folder holds is run."""

import io
import re
import shlex
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from lcs_core import InputError
from lcs_core.store.files.filesystem import write_file
from lcs_core.store.reader import Store, StoredFile
from lcs_core.store.schema import MAP_SOURCE, Component

from ..terminal.display import note

_ELSEWHERE = "elsewhere"


class _Inputs(NamedTuple):
    """The user's files that one command read, by their paths from the folder in which `command` is to be given."""

    files: dict[PurePosixPath, bytes]
    command: str


class Unpacked(NamedTuple):
    folder: Path
    files: int
    commands: list[str]


def unpack(store: Store, target: Path) -> Iterator[Unpacked]:
    """Commands share a folder, unless a file was edited between them."""
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} is not an empty folder. Name a new one")
    groups: list[tuple[dict[PurePosixPath, bytes], list[str]]] = []
    for files, command in (_inputs_of(store, plan) for plan in store.plans()):
        if not groups or any(groups[-1][0].get(path, content) != content for path, content in files.items()):
            groups.append(({}, []))
        groups[-1][0].update(files)
        groups[-1][1].append(command)
    for number, (files, commands) in enumerate(groups, 1):
        folder = target / str(number) if len(groups) > 1 else target
        folder.mkdir(parents=True, exist_ok=True)
        for path, content in files.items():
            write_file(Path(folder, path), content)
        yield Unpacked(folder, len(files), list(dict.fromkeys(commands)))


def _inputs_of(store: Store, plan: StoredFile) -> _Inputs:
    words = shlex.split(plan.metadata["provenance"]["command"])
    sources: dict[str, str] = plan.metadata.get("sources", {})
    table = plan.read(columns=["algorithm", "env"])
    components = [Component.from_json(text) for column in table.columns for text in column.unique().to_pylist()]
    files: dict[PurePosixPath, bytes] = {}

    if words[2:3] == ["--config-dir"]:
        conf = PurePosixPath(words[3]) if _is_inside(words[3]) else PurePosixPath("conf")
        own = {path: name for path, name in sources.items() if not path.startswith(MAP_SOURCE)}
        files |= {conf / _inside(path): store.asset(name) for path, name in own.items()}
        words[2:4] = ["--config-dir", str(conf)] if own or "sources" not in plan.metadata else []
        if "sources" not in plan.metadata:
            note(f"Warning: format 1 did not keep the YAML files in {conf}. `lcs resume` and `lcs verify` need none.")

    for code in {component.code for component in components if component.code}:
        with zipfile.ZipFile(io.BytesIO(store.asset(f"{code}.zip"))) as pack:
            files |= {_inside(name): pack.read(name) for name in pack.namelist()}

    maps = {component.path: component.assets[0] for component in components if component.path}
    maps |= {path.removeprefix(MAP_SOURCE): name for path, name in sources.items() if path.startswith(MAP_SOURCE)}
    files |= {_inside(path): store.asset(name) for path, name in maps.items()}
    for folder in sorted({str(PurePosixPath(path).parent) for path in maps if not _is_inside(path)}):
        words = _with_folder_moved(words, folder)
    return _Inputs(files, shlex.join(words))


def _with_folder_moved(words: list[str], folder: str) -> list[str]:
    """Maps from outside the working folder cannot go back where they were, so `env.path` follows them."""
    before = re.compile(rf"(?<=[=,(\['\"]){re.escape(folder)}(?=[/,)\]'\"]|$)")
    moved = [before.sub(lambda _: str(_inside(folder)), w) if re.match(r"\+*env\.\w*path=", w) else w for w in words]
    if moved == words and not any(_ELSEWHERE in word for word in words):
        note(f"Warning: the maps of {folder} are now in {_inside(folder)}. Point env.path there.")
    return moved


def _is_inside(path: str) -> bool:
    return not path.startswith(("/", "~")) and ".." not in PurePosixPath(path).parts


def _inside(path: str) -> PurePosixPath:
    """Whatever a stored path says, nothing is written outside the folder."""
    parts = ("up" if part == ".." else part for part in PurePosixPath(path).parts if part.strip("/"))
    return PurePosixPath(path) if _is_inside(path) else PurePosixPath(_ELSEWHERE, *parts)
