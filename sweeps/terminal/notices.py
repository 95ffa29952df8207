"""The engine's notices, such as that it is compiling. However many workers give one, the user reads it once.

A worker marks a notice in its output, and the driver picks it out.
"""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ..redaction import without_secrets
from .display import error_stream, note

_MARK = "[lcs notice] "
_MARKED = re.compile(re.escape(_MARK) + r"(.*)\n?")
_ROUTINE = "Compiling"  # like progress, and unlike a warning, this is left out under --quiet
_log = logging.getLogger("lcs_core")


@dataclass
class _State:
    is_worker: bool = False
    is_filtering: bool = False
    quiet: bool = False
    said: set[str] = field(default_factory=set)


_state = _State()


def mark_in_output() -> None:
    """Called once a process is a worker."""
    if not _state.is_worker:
        handler = logging.StreamHandler()
        handler.setFormatter(logging.Formatter(_MARK + "%(message)s"))
        _log.addHandler(handler)
        _state.is_worker, _log.propagate = True, False


def relay(output: str) -> str:
    """Pass on what a worker or a child has printed. Return the part that is no notice."""
    rest = _MARKED.sub("", output)
    if not _state.is_worker:
        for notice in filter(_is_news, _MARKED.findall(output)):
            note(notice)
    error_stream().write(without_secrets(output if _state.is_worker else rest))
    return rest


def is_quiet() -> bool:
    return _state.quiet


@contextmanager
def filtered(quiet: bool) -> Iterator[None]:
    """While runs are computed, the same holds for the notices of the driver's own engine.

    The outermost call decides: a search's rounds are quiet, and the search need not be.
    """
    if _state.is_filtering:
        yield
        return

    def passes(record: logging.LogRecord) -> bool:
        return _is_news(record.getMessage())

    _state.quiet, _state.is_filtering = quiet, True
    _log.addFilter(passes)
    try:
        yield
    finally:
        _state.is_filtering = False
        _log.removeFilter(passes)


def _is_news(notice: str) -> bool:
    if notice in _state.said or (_state.quiet and notice.startswith(_ROUTINE)):
        return False
    _state.said.add(notice)
    return True
