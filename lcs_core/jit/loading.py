"""What this process has yet to compile, and the time that compiling and loading have taken."""

import contextlib
import gc
import inspect
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

KERNEL_MARK = "_is_lcs_kernel"
OUT_OF_LINE_MARK = "_is_lcs_out_of_line"
PLUG_IN_MARK = "_is_lcs_plug_in"


def is_kernel(value: Any) -> bool:
    return inspect.isfunction(value) and hasattr(value, KERNEL_MARK)


@dataclass
class Registry:
    """What Numba has yet to be told about, and the CPU time spent on compiling and loading so far."""

    kernels: list[Any] = field(default_factory=list)
    seconds: float = 0.0
    loading: bool = False  # true while this process imports Numba, waits for the cache, loads or compiles

    @contextlib.contextmanager
    def load(self) -> Iterator[None]:
        started, self.loading = time.process_time(), True
        was_collecting = gc.isenabled()
        gc.disable()  # it would search the compiler's objects again and again, for a tenth of the time
        try:
            yield
        finally:
            if was_collecting:
                gc.enable()
            self.seconds += time.process_time() - started
            self.loading = False


registry = Registry()
