"""Which of the code that a result folder names may run. People download folders, so by default none of it may.

Code is a `_target_` that is not ours, or the module in a Gymnasium id. It runs if the user passes `--trust`, if one of
this account's commands has named it, or if the same bytes are among the user's working files.
"""

import contextlib
import io
import json
import os
import shlex
import sys
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from lcs_core import InputError
from lcs_core.paths import user_path
from lcs_core.store.files.locations import Place
from lcs_core.store.reader import Store
from lcs_core.store.schema import ASSETS, Component, Planned, checksum

from . import plugins
from .instances import task_revision

_NAMED = 5


@dataclass(frozen=True)
class Trust:
    """What one command may run."""

    everything: bool = False
    config_dir: str | os.PathLike[str] | None = None
    inherited: frozenset[str] = frozenset()  # what the command that submitted this job was about to run

    def require(self, configs: Iterable[Planned], store: Store) -> None:
        """Raise InputError, with the code's name, unless all of these configurations may run."""
        self.require_components(_components_of(configs), store.asset, store.path)

    def require_components(self, parts: Iterable[Component], asset: Callable[[str], bytes], folder: Place) -> None:
        if names := sorted({_describe(part) for part in parts if not self._allows(part, asset, folder)}):
            more = f", and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
            raise InputError(
                f"{folder} names code that is not yours: {', '.join(names[:_NAMED])}{more}. None of it was run. "
                f"`lcs unpack {shlex.quote(str(folder))} NEW` writes its files out for reading. To run it, add "
                "--trust (in Python, trust=True)"
            )

    def allows(self, config: Planned, store: Store) -> bool:
        return all(self._allows(part, store.asset, store.path) for part in config.components)

    def _allows(self, part: Component, asset: Callable[[str], bytes], folder: Place) -> bool:
        key = _key(part)
        if key is None or self.everything or key in self.inherited or (_ledger() / key).is_file():
            return True
        if part.code:
            return _is_working_copy(part.target, asset(f"{part.code}.zip"), self._working_folders(), folder)
        if (
            part.is_built_in
            and "+" in part.code_revision
            and part.code_revision == task_revision(part.parameters["id"])
        ):
            return not any(_lies_in(file, folder) for file in plugins.files_behind(_module_of(part)).values())
        return False

    def _working_folders(self) -> list[Path]:
        """Wherever a plan would have found a plug-in."""
        conf = user_path(self.config_dir or "conf").resolve()
        return [Path.cwd(), conf, conf.parent, conf / "algorithm", conf / "env", *map(Path, sys.path)]


def keys_of(configs: Iterable[Planned]) -> frozenset[str]:
    """A name for each piece of code that these configurations run."""
    return frozenset(filter(None, map(_key, _components_of(configs))))


def remember(configs: Iterable[Planned]) -> None:
    """Note that the user's own command names this code. With a read-only home, later commands need the files."""
    for key in keys_of(configs):
        with contextlib.suppress(OSError):
            _ledger().mkdir(parents=True, exist_ok=True, mode=0o700)
            (_ledger() / key).touch()


def _ledger() -> Path:
    """Apart from the compile cache, which may be shared with other accounts."""
    return platformdirs.user_state_path("lcs-sweeps") / "trusted"


def _components_of(configs: Iterable[Planned]) -> list[Component]:
    return [Component.from_json(text) for text in {text for each in configs for text in (each.algorithm, each.env)}]


def _module_of(part: Component) -> str:
    """The one that Gymnasium would import for this task, if any."""
    task = part.parameters.get("id", "") if part.target == "lcs_core.GymnasiumTask" else ""
    return str(task).rpartition(":")[0]


def _key(part: Component) -> str | None:
    """None if it runs no code but ours."""
    if part.is_built_in and not _module_of(part):
        return None
    return checksum(json.dumps([part.target, part.code, part.code_revision, _module_of(part)]).encode())


def _describe(part: Component) -> str:
    if part.code:
        return f"{part.target} in {ASSETS}/{part.code}.zip"
    return f"the module {_module_of(part)}" if part.is_built_in else part.target


def _is_working_copy(target: str, pack: bytes, roots: list[Path], folder: Place) -> bool:
    """Whether the pack has the target's module, and the user has each of its files outside the result folder."""
    module = target.rpartition(".")[0].replace(".", "/")
    try:
        with zipfile.ZipFile(io.BytesIO(pack)) as archive:
            has_module = {f"{module}.py", f"{module}/__init__.py"} & set(archive.namelist())
            return bool(has_module) and all(
                any(_is_same(root / entry.filename, archive, entry, folder) for root in roots)
                for entry in archive.infolist()
            )
    except zipfile.BadZipFile:
        return False


def _is_same(file: Path, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, folder: Place) -> bool:
    if not file.is_file() or _lies_in(file, folder) or entry.file_size > file.stat().st_size:
        return False
    return plugins.as_packed(file) == archive.read(entry)


def _lies_in(file: Path, folder: Place) -> bool:
    return isinstance(folder, Path) and file.resolve().is_relative_to(folder.resolve())
