"""Ctrl-C and SIGTERM both become a KeyboardInterrupt, which never lands in the middle of a write."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@dataclass
class _State:
    handling: bool = False
    requested: bool = False
    held: int = 0


_state = _State()


def requested() -> bool:
    """Libraries swallow or rename a KeyboardInterrupt that is raised inside their callbacks. This remembers it."""
    return _state.requested


def check() -> None:
    if _state.requested:
        raise KeyboardInterrupt


@contextmanager
def handled() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread() or _state.handling:
        yield
        return
    previous = [signal.getsignal(number) for number in _SIGNALS]
    _state.handling = True
    reinstall()
    try:
        yield
    except Exception:
        check()
        raise
    finally:
        _state.handling = _state.requested = False
        for number, handler in zip(_SIGNALS, previous, strict=True):
            signal.signal(number, signal.SIG_DFL if handler is None else handler)


def reinstall() -> None:
    """Ray replaces the handlers when it starts and when it stops."""
    if _state.handling and threading.current_thread() is threading.main_thread():
        for number in _SIGNALS:
            signal.signal(number, _on_signal)


@contextmanager
def held() -> Iterator[None]:
    """A signal that comes meanwhile waits for the next `check`."""
    _state.held += 1
    try:
        yield
    finally:
        _state.held -= 1


def _on_signal(*_: Any) -> None:
    _state.requested = True
    if not _state.held:
        raise KeyboardInterrupt
