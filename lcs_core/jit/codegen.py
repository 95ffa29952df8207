"""How kernels become machine code. Only a kernel that Python calls is optimized, with all that it calls inlined.

Left to itself, Numba optimizes and emits every function on the way, each with its callees inlined once more, which
makes the compilation of a deep step several times as long. Numba has no public way to prevent that, nor to type
an operator or a named tuple's methods, nor to keep machine code in a cache of one's own. So this file, and no other,
uses its private interfaces. Its version is bounded narrowly, and tests/test_private_interfaces.py names whatever an
upgrade takes away.
"""

import functools
import inspect
import io
import itertools
import pickle
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import llvmlite.binding as llvm  # type: ignore[import-untyped]
import numba
from numba import types
from numba.core import compiler
from numba.core.bytecode import FunctionIdentity
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.serialize import NumbaPickler
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global, signature
from numba.extending import lower_builtin, models, register_model

from ..errors import InputError
from .diagnosis import cannot_compile
from .loading import OUT_OF_LINE_MARK, PLUG_IN_MARK, is_kernel

# No fastmath: it would let the bits of a sum depend on the CPU.
OPTIONS = {"nopython": True, "error_model": "numpy", "_nrt": False, "forceinline": True, "no_cfunc_wrapper": True}
OPTIONS["nogil"] = True  # or a kernel in an endless loop would stop the threads that keep its time and watch its parent

# A symbol is made of names and this counter. Were it to start at 1 in every process, two stored kernels for classes
# of one name could have one symbol, and a process that loaded both would run the same code for each.
FunctionIdentity._unique_ids = itertools.count(secrets.randbits(60))


class _Part(JITCodeLibrary):  # type: ignore[misc]
    """A kernel that other kernels call. It stays in intermediate form."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Whole(JITCodeLibrary):  # type: ignore[misc]
    """A kernel that Python calls. Unrolling and vectorization slow its short loops; `simd` does the latter by hand."""

    def _optimize_final_module(self) -> None:
        tuning = llvm.create_pipeline_tuning_options(speed_level=2)
        tuning.loop_unrolling = False
        tuning.loop_interleaving = tuning.loop_vectorization = tuning.slp_vectorization = False
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)

    def _get_module_for_linking(self) -> Any:
        """Nothing links to it. Numba stores this beside the machine code, and needs only its functions' names."""
        names = (function.name for function in self._final_module.functions if not function.is_declaration)
        return llvm.parse_assembly("\n".join(f'define void @"{name}"() {{ ret void }}' for name in names))


class Pipeline(compiler.Compiler):  # type: ignore[misc]
    """For the dispatcher of a kernel that Python calls."""

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _Whole(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


@dataclass(frozen=True)
class Overload:
    """A kernel for one set of argument types, which has no machine code until it is compiled or loaded.

    Stored code refers to a plug-in's `classes` by their positions, since a class need not be importable.
    """

    dispatcher: Any
    argument_types: tuple[Any, ...]

    @property
    def processor(self) -> tuple[str, ...]:
        """The platform, CPU and instruction sets that the code is for."""
        return tuple(self.dispatcher.targetctx.codegen().magic_tuple())

    def compile(self) -> None:
        type(self.dispatcher).compile(self.dispatcher, self.argument_types)

    def dump(self, classes: list[type]) -> bytes | None:
        """The compiled code, unless it holds addresses that are valid in this process alone."""
        result = self.dispatcher.overloads[self.argument_types]
        if result.library.has_dynamic_globals:
            return None
        positions = {id(cls): str(position) for position, cls in enumerate(classes)}

        class Pickler(NumbaPickler):  # type: ignore[misc]
            def persistent_id(self, item: Any) -> str | None:
                return positions.get(id(item))

        Pickler(file := io.BytesIO(), protocol=5).dump(result._reduce())
        return file.getvalue()

    def load(self, code: bytes, classes: list[type], is_built_in: bool) -> None:
        class Unpickler(pickle.Unpickler):
            def persistent_load(self, position: str) -> type:
                return classes[int(position)]

        context = self.dispatcher.targetctx
        # Numba's own start takes half a second. The engine's code calls nothing that it provides.
        if not is_built_in:
            context.refresh()
        self.dispatcher.add_overload(compiler.CompileResult._rebuild(context, *Unpickler(io.BytesIO(code)).load()))


def dispatcher_of(function: Callable[..., Any], provide: Callable[[Overload], None]) -> Callable[..., Any]:
    """Runs `function` as machine code. For each new set of argument types, `provide` compiles or loads it."""
    dispatcher: Any = numba.jit(pipeline_class=Pipeline, **OPTIONS)(function)

    def entry_point(argument_types: tuple[Any, ...]) -> Any:
        with global_compiler_lock:
            if argument_types not in dispatcher.overloads:
                provide(Overload(dispatcher, argument_types))
            return dispatcher.overloads[argument_types].entry_point

    dispatcher.compile = entry_point
    return dispatcher  # type: ignore[no-any-return]


class _Packed(types.NamedTuple):  # type: ignore[misc]
    """A named tuple that is handed to an inlined kernel as one value.

    Numba would take it apart for the call and put it together again after, in hundreds of instructions for a state.
    """


@register_model(_Packed)
class _PackedModel(models.TupleModel):  # type: ignore[misc]
    def get_argument_type(self) -> Any:
        return self.get_value_type()

    def as_argument(self, builder: Any, value: Any) -> Any:
        return value

    from_argument = as_argument


def _part_for(entry: Callable[..., Any], argument_types: tuple[Any, ...]) -> Any:
    """A kernel that stays out of line gets its tuples in pieces, so that the optimizer can drop the unused ones.

    So does a plug-in's, which may mix them with tuples of its own making.
    """
    kind = types.NamedTuple if hasattr(entry, OUT_OF_LINE_MARK) or hasattr(entry, PLUG_IN_MARK) else _Packed
    passed = [kind(t.types, t.instance_class) if isinstance(t, types.NamedTuple) else t for t in argument_types]
    return _compile_part(entry, tuple(passed))


@functools.cache
def _compile_part(entry: Callable[..., Any], argument_types: tuple[Any, ...]) -> Any:
    flags = compiler.Flags()
    cpu_target.options.parse_as_flags(flags, OPTIONS | {"no_cpython_wrapper": True})
    flags.no_compile, flags.enable_pyobject = True, False
    flags.forceinline = not hasattr(entry, OUT_OF_LINE_MARK)
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _Part(target.codegen(), entry.__qualname__)
    function = inspect.unwrap(entry)
    if is_plug_in := hasattr(entry, PLUG_IN_MARK):  # a user's mistake must raise, as it would in Python
        flags.boundscheck, flags.error_model = True, "python"
    try:
        return compiler.compile_extra(typing, target, function, argument_types, None, flags, {}, library)
    except Exception as error:
        if is_plug_in and not isinstance(error, InputError):
            raise cannot_compile(function, error) from None
        raise


def _template(entry: Callable[..., Any], *receiver: Any) -> type:
    """Types a call of `entry`: as a function, or as a method of `receiver`."""

    class Call(AbstractTemplate):  # type: ignore[misc]
        key = entry

        def generic(self, args: Any, keywords: Any) -> Any:
            if keywords:
                return None
            plain = tuple(map(types.unliteral, args))
            returned = _part_for(entry, (*receiver, *plain)).signature.return_type
            return signature(returned, *plain, recvr=receiver[0] if receiver else None)

    return Call


def declare(function: Any, signature_of: Callable[..., Any]) -> None:
    """Let kernels call `function`. `signature_of` takes the arguments' types, and gives None to refuse them."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: Any, keywords: Any) -> Any:
            return signature_of(*args)

    infer_global(function)(Template)


def register(entry: Callable[..., Any]) -> None:
    """Let kernels call this one."""

    def call(context: Any, builder: Any, called: Any, args: Any) -> Any:
        part = _part_for(entry, tuple(called.args))
        context.add_linking_libs([part.library])
        return context.call_internal(builder, part.fndesc, part.signature, args)

    infer_global(entry, types.Function(_template(entry)))
    lower_builtin(entry, types.VarArg(types.Any))(call)


@infer_getattr
class _Methods(AttributeTemplate):  # type: ignore[misc]
    """Finds a named tuple's kernels by its class. `overload_method` would claim the name on every named tuple."""

    key = types.BaseNamedTuple

    def generic_resolve(self, state: Any, name: str) -> Any:
        entry: Any = getattr(state.instance_class, name, None)
        return types.BoundFunction(_template(entry, state), state) if is_kernel(entry) else None
