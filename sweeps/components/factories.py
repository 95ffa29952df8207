"""From an option and values for its parameters to an algorithm or environment, with its identity."""

import copy
import functools
import inspect
import json
import re
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lcs_core import GymnasiumTask, InputError
from lcs_core.declarations import Declarations, declarations_of
from lcs_core.errors import ParameterError, suggest
from lcs_core.parameters import Field, check_text_keys, without_neutral_values
from lcs_core.paths import checksum_of_file, texts_in
from lcs_core.store.schema import Component, checksum

from ..config.catalog import Catalog
from ..config.fields import MANDATORY, REQUIRED, fields_of_target, one_form, recorded_defaults, same
from . import plugins
from .corrections import all_corrections
from .input_files import InputFiles
from .instances import target_named, task_revision
from .named_files import with_files


@dataclass(frozen=True)
class Variant:
    """An algorithm or environment with every parameter settled. `identity` is all of it that can change a result."""

    component: Component
    identity: str
    instance: Any
    pack: bytes | None
    option: str
    declarations: Declarations
    assets: Mapping[str, bytes]  # those of its option

    @functools.cached_property
    def json(self) -> str:
        return self.component.to_json()


class Factory:
    """One option of the group `algorithm` or `env`: what to call, the parameters that it has, and its own values."""

    def __init__(self, group: str, option: str, node: dict[str, Any], folders: Sequence[Path]) -> None:
        self.group, self.option = group, option
        self.warnings: dict[str, None] = {}
        self.target, data_files = node.pop("_target_", None), node.pop("_files_", None) or []
        if not isinstance(self.target, str) or not re.fullmatch(r"\w+(\.\w+)+", self.target):
            raise InputError(
                f"{group}={option} needs a line such as `_target_: my_module.MyClass` in its YAML file or, to build on "
                "another option, `defaults: [NAME, _self_]`"
            )
        self.built_in = self.target.startswith("lcs_core.")
        self.data_files = [str(name) for name in (data_files if isinstance(data_files, list) else [data_files])]
        self.source = None if self.built_in else plugins.find(self.target, folders, self.data_files)
        self.pack = self.source.pack if self.source else None
        with as_bad_input(f"{group}={option}"), plugins.importing_from(self.pack):
            self._make = target_named(self.target)
            self.fields, self.takes_any = fields_of_target(self._make)
        if self.built_in:
            self.target = f"lcs_core.{self._make.__name__}"
        self.files = InputFiles(self._make, self.fields, node)
        self.fields, self.assets, self.sources = self.files.offered(self.fields), self.files.assets, self.files.sources
        if self.pack:
            self.assets[f"{checksum(self.pack)}.zip"] = self.pack
        for name, value in node.items():
            if name in ("_args_", "_partial_"):
                raise InputError(f"{group}={option} has {name}, which is not supported. Give parameters by name")
            if name not in self.fields and not self.takes_any:
                raise InputError(f"{group}={option} sets the unknown parameter '{name}'; {suggest(name, self.fields)}")
            self.fields.setdefault(name, Field(name, REQUIRED, float if type(value) is float else None))
        self.values = {name: value for name, value in node.items() if value != MANDATORY}
        self.defaults = recorded_defaults(
            {k: field for k, field in self.fields.items() if k not in self.files.settings}
        )
        self.required = [k for k, field in self.fields.items() if field.default is REQUIRED or node.get(k) == MANDATORY]
        self._declared: dict[tuple[Any, ...], Declarations] = {}
        self._checksum_of = functools.cache(checksum_of_file)

    @classmethod
    def from_catalog(cls, catalog: Catalog, group: str, option: str) -> "Factory":
        factory = cls(group, option, catalog.node(group, option), folders_of(catalog, group, option))
        if catalog.overlooks(group, option):
            warning = f"{group}={option} is the built-in one. To use conf/{group}/{option}.yaml, add --config-dir conf"
            factory.warnings[warning] = None
        return factory

    def makes_environments(self) -> bool:
        return hasattr(self._make if isinstance(self._make, type) else self._instantiate(self.defaults), "step")

    def variant(self, given: dict[str, Any]) -> Variant:
        """`given` holds coerced values, the option's own among them."""
        for name in self.required:
            if name not in given:
                raise InputError(f"{self.group}={self.option} needs a value for {self.group}.{name}")
        label, (given, paths) = self._label(given), self.files.read(given)
        if self.built_in:
            with _naming(paths.get("path")):
                instance = self._instantiate(given)
            given = {name: getattr(instance, name) for name in given}  # in their canonical forms
        else:
            given = {name: self._as_received(name, value) for name, value in given.items()}
        changed = {k: v for k, v in given.items() if k not in self.fields or not same(v, self.fields[k].default)}
        if not self.built_in:
            instance = self._instantiate(self.defaults | changed)  # exactly as a worker will
        stored = self.files.keep(given, paths, instance)
        changed |= stored
        revision = self.source.revision if self.source else str(self._make.revision)
        if self._make is GymnasiumTask:
            revision = with_files(task_revision(instance.id), self._files_in(instance.kwargs))
        elif not self.built_in:
            revision = with_files(revision, self._files_in(self.defaults | changed))
        name = self._make.name if self.built_in else self.target
        identifying = without_neutral_values(self.fields, self.defaults | changed)
        declarations = self._declarations(instance)  # which names the cause if the task cannot be made
        if self._make is GymnasiumTask:
            identifying = {k: value for k, value in identifying.items() if k not in instance._outside_the_id}
        if self.source:
            identifying |= {k: value for k, value in self.source.corrections.items() if k not in self.fields}
        identity = json.dumps([name, revision, identifying], sort_keys=True)
        code = self.source.revision if self.source and self.pack else None
        corrections = () if self.built_in else all_corrections()
        path, parameters = paths.pop("path", None), self.defaults | changed
        component = Component(
            label, self.target, revision, parameters, code, path, corrections, list(stored), list(paths.items())
        )
        return Variant(component, identity, instance, self.pack, self.option, declarations, self.assets)

    def _as_received(self, name: str, value: Any) -> Any:
        """A plug-in's value in the one form that its id stands for, with a warning if that is not the form typed."""
        field, key = self.fields.get(name) or Field(name, REQUIRED), f"{self.group}.{name}"
        received = one_form(field, value, self.values.get(name))
        if type(received) is int and type(value) is float and field.annotation in (Any, inspect.Parameter.empty):
            self.warnings[f"{key} has no type, so 2.0 reaches {self.target} as 2. Annotate it if it is a float"] = None
        try:
            check_text_keys(name, value)
        except ParameterError as error:
            raise InputError(f"{self.group}.{error}") from None
        return received

    def _declarations(self, instance: Any) -> Declarations:
        """Variants that declare the same share one object, so that a large sweep stores and parses it once."""
        try:
            with as_bad_input(f"{self.group}={self.option}"), plugins.importing_from(self.pack):
                declared = declarations_of(instance, self.fields, self.defaults)
        except ParameterError as error:
            raise InputError(f"{self.group}.{error}") from None
        key = (declared.idle, declared.ranking_metric, declared.overlap)
        return self._declared.setdefault((*key, *declared.metrics.items(), *declared.references.items()), declared)

    def _files_in(self, arguments: Mapping[str, Any]) -> dict[str, str]:
        """The checksum of each file that they name. Those under `_files_` are part of the plug-in's source."""
        names = (text for text in texts_in(arguments) if text not in self.data_files)
        return {name: found for name in names if (found := self._checksum_of(name))}

    def _instantiate(self, given: dict[str, Any]) -> Any:
        try:
            if self.built_in:
                return self._make(**given)
            with as_bad_input(f"{self.group}={self.option}"), plugins.importing_from(self.pack):
                return self._make(**copy.deepcopy(given))
        except ParameterError as error:
            raise InputError(f"{self.group}.{error}") from None

    def _label(self, given: Mapping[str, Any]) -> str:
        """Presets share their algorithm's label, as they share its ids. An environment is named for its task."""
        if self.built_in and self.group == "algorithm":
            return str(self._make.name)
        if name := self.files.label(given, self.values):
            return name
        if self._make is GymnasiumTask and given.get("id") != self.values.get("id"):
            return str(given["id"])
        return self.option


def folders_of(catalog: Catalog, group: str, option: str) -> list[Path]:
    """Where an option's plug-in is looked for."""
    own = [catalog.user_dir, catalog.user_dir.parent] if catalog.user_dir else []
    return [catalog.file(group, option).parent, *own, Path.cwd()]


@contextmanager
def _naming(path: str | None) -> Iterator[None]:
    """A setting may suit one file of a pattern, and not another."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}" if path else str(error)) from None


@contextmanager
def as_bad_input(subject: str) -> Iterator[None]:
    """Report what a plug-in raises while it is being planned as bad input, with the place where it did."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if "lcs-plugin-" in frame.filename]
        place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
        raise InputError(f"{subject} cannot be built: {type(error).__name__}: {error}{place}") from error
