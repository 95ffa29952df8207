"""Settings with `${...}` in them, and a bound on what they can grow to."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from lcs_core import InputError

from ..limits import MAX_INTERPOLATED

_REFERENCE = re.compile(r"\$\{([^${}]*)")
_COMPUTED_NAME = re.compile(r"\$\{[^${}:]*\$\{")
_DOTTED = re.compile(r"[^\s.,:'\"]+(?:\.[^\s.,:'\"]+)*")
_VALUE_COST = 100  # in characters, since following a reference or copying a value takes longer than a letter

_Path = tuple[str, ...]


def resolved(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Nested settings with their `${...}` interpolations worked out."""
    try:
        _check_growth(settings)
        plain: Any = OmegaConf.to_container(OmegaConf.create(dict(settings)), resolve=True)
    except OmegaConfBaseException as error:
        raise InputError(f"Cannot resolve {error.full_key}: {str(error).splitlines()[0]}") from None
    except RecursionError:
        raise InputError("The settings' interpolations are nested too deeply to be resolved") from None
    return dict(plain)


def _check_growth(settings: Mapping[str, Any]) -> None:
    """OmegaConf follows a reference anew each time, so a few lines that each name the last twice never end.

    A reference counts as the largest value whose key ends as it does, which covers relative ones and resolvers. One
    whose name is computed could lead anywhere, and doubles the whole.
    """
    values = dict(_nodes((), settings))
    texts = {path: value for path, value in values.items() if isinstance(value, str) and "${" in value}
    by_ending: dict[_Path, list[_Path]] = {}
    for path in values:
        for start in range(len(path)):
            by_ending.setdefault(path[start:], []).append(path)
    sizes: dict[_Path, int] = {}

    def size_of(path: _Path) -> int:
        if path not in sizes:
            sizes[path] = 0  # for a circle, which OmegaConf reports
            value = values[path]
            parts = [size_of((*path, key)) for key, _ in _entries(value)]
            parts += [max(map(size_of, targets(name)), default=0) for name in _names_in(texts.get(path, ""))]
            sizes[path] = _VALUE_COST + (len(value) if isinstance(value, str) else 0) + sum(parts)
        return sizes[path]

    def targets(name: _Path) -> list[_Path]:
        """The rest of a name may lead on through another interpolation."""
        return next((by_ending[name[:end]] for end in range(len(name), 0, -1) if name[:end] in by_ending), [])

    total, doublings = 0, sum(len(_COMPUTED_NAME.findall(text)) for text in texts.values())
    for path in texts:
        total += size_of(path)
        if total << doublings > MAX_INTERPOLATED:
            raise InputError(
                f"With {'.'.join(path)}, the interpolations could grow past the limit of {MAX_INTERPOLATED:,} "
                f"characters or {MAX_INTERPOLATED // _VALUE_COST:,} values"
            )


def _names_in(text: str) -> Iterator[_Path]:
    for reference in _REFERENCE.findall(text):
        for name in _DOTTED.findall(reference.replace("[", ".").replace("]", "")):
            yield tuple(name.split("."))


def _entries(value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, Mapping | list | tuple):
        for key, each in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield str(key), each


def _nodes(path: _Path, value: Any) -> Iterator[tuple[_Path, Any]]:
    yield path, value
    for key, each in _entries(value):
        yield from _nodes((*path, key), each)
