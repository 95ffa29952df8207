"""Dispatchers for the kernels that Python calls, and a cache that cannot serve stale or torn code.

Numba's own cache notices changes to a function's file but not to its callees', and it takes no lock. So the cache
folder is named after all the sources, and is read and written under a lock. The lock also makes the processes of
one machine wait for a single compilation.
"""

import functools
import logging
import os
import pickle
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import platformdirs
from filelock import FileLock
from numba import types
from numba.core import event
from numba.extending import intrinsic, overload

from . import codegen, jit

_log = logging.getLogger("lcs_core")


@functools.cache
def cache_folder() -> Path:
    """`LCS_CACHE_DIR`, else the user's cache folder, else (where that is read-only) a private temporary one."""
    root = Path(os.environ.get("LCS_CACHE_DIR") or platformdirs.user_cache_dir("lcs-sweeps"))
    checked = "-boundscheck" if numba.config.BOUNDSCHECK else ""
    folder = root / f"{jit.source_digest()}-numba{numba.__version__}{checked}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        _log.warning("Cannot write to %s, so compiled code will not be kept. Set LCS_CACHE_DIR to keep it.", folder)
        return Path(tempfile.mkdtemp(prefix="lcs-sweeps-"))
    return folder


def make_dispatcher(function: Callable[..., Any]) -> Any:
    """The object that runs `function` as machine code when Python calls it."""
    # Numba reads this setting on decoration. Restoring it leaves users' own Numba code with its own cache.
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
    try:
        dispatcher = numba.jit(cache=True, pipeline_class=codegen.Pipeline, **codegen.OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = previous
    load_or_compile = dispatcher.compile

    def compile_under_lock(signature: Any) -> Any:
        started = time.process_time()
        _register_new_kernels()
        with FileLock(cache_folder() / "lock"), event.install_listener("numba:compile", _announcer):
            try:
                code = load_or_compile(signature)
            except (EOFError, pickle.UnpicklingError):  # a cache file was cut short, as by a power loss
                dispatcher._cache.flush()
                code = load_or_compile(signature)
        jit.registry.seconds += time.process_time() - started
        return code

    dispatcher.compile = compile_under_lock
    return dispatcher


class _Announcer(event.Listener):  # type: ignore[misc]
    """Says once that the wait is for the compiler. Numba sends no event when the cache has the code."""

    said = False

    def on_start(self, _: Any) -> None:
        if not self.said:
            self.said = True
            _log.warning("Compiling the engine. This happens once; the result is kept in %s", cache_folder())

    def on_end(self, _: Any) -> None:
        pass


_announcer = _Announcer()


def _register_new_kernels() -> None:
    while jit.registry.kernels:
        codegen.register(jit.registry.kernels.pop())


def _register_instruction(function: Callable[..., int], emit: Callable[[Any, Any, Any], Any]) -> None:
    def typed(typing_context: Any, word: Any) -> Any:
        return types.int64(types.uint64), lambda context, builder, signature, args: emit(context, builder, args[0])

    instruction = intrinsic(typed)
    overload(function, jit_options=codegen.OPTIONS)(lambda word: lambda word: instruction(word))


_register_instruction(jit.count_ones, lambda context, builder, word: builder.ctpop(word))
_register_instruction(
    jit.trailing_zeros, lambda context, builder, word: builder.cttz(word, context.get_constant(types.boolean, False))
)
