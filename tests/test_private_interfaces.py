"""The private interfaces of other libraries that we lean on. When an upgrade takes one away, this says which."""

import functools
import importlib
import re

import pytest

from support.sweeps import ROOT

NUMBA, RAY = "lcs_core/jit/codegen.py", "sweeps/backends/ray_internals.py"
USED = {
    NUMBA: [
        "numba.core.bytecode:FunctionIdentity._unique_ids",
        "numba.core.codegen:CPUCodegen.magic_tuple",
        "numba.core.codegen:JITCodeLibrary.has_dynamic_globals",
        "numba.core.compiler:CompileResult._rebuild",
        "numba.core.compiler:CompileResult._reduce",
        "numba.core.compiler_lock:global_compiler_lock",
        "numba.core.datamodel.models:TupleModel.as_argument",
        "numba.core.datamodel.models:TupleModel.from_argument",
        "numba.core.datamodel.models:TupleModel.get_argument_type",
        "numba.core.dispatcher:Dispatcher.add_overload",
        "numba.core.serialize:NumbaPickler",
        "numba.core.codegen:JITCodeLibrary._optimize_final_module",
        "numba.core.codegen:JITCodeLibrary._finalize_final_module",
        "numba.core.codegen:JITCodeLibrary._get_module_for_linking",
        "numba.core.codegen:JITCodeLibrary.enable_object_caching",
        "numba.core.compiler:Compiler.compile_extra",
        "numba.core.compiler:Flags.no_compile",
        "numba.core.compiler:compile_extra",
        "numba.core.registry:cpu_target.options.parse_as_flags",
        "numba.core.typing.templates:AbstractTemplate",
        "numba.core.typing.templates:AttributeTemplate",
        "numba.core.typing.templates:infer_getattr",
        "numba.core.typing.templates:infer_global",
    ],
    RAY: [
        "ray._private.node:Node.start_api_server",
        "ray._private.utils:set_sigterm_handler",
        "ray._private.worker:print_to_stdstream",
        "ray._private.services:find_node_ids",
        "ray._raylet:GcsClient",
        "ray._private.services:canonicalize_bootstrap_address",
        "ray._private.ray_constants:ENABLE_RAY_CLUSTER",
        "ray._private.ray_constants:IS_WINDOWS_OR_OSX",
        "ray._private.ray_constants:NUM_REDIS_GET_RETRIES",
        "ray._private.ray_constants:RAY_ENABLE_UV_RUN_RUNTIME_ENV",
        "ray._private.ray_constants:env_bool",
        "ray._private.ray_constants:env_integer",
        "ray._raylet:AuthenticationTokenLoader.reset_cache",
        "ray._raylet:Config.initialize",
    ],
}


@pytest.mark.parametrize(("file", "name"), [(file, name) for file, names in USED.items() for name in names])
def test_the_installed_library_still_has_it(file, name):
    module, attributes = name.split(":")
    try:
        functools.reduce(getattr, attributes.split("."), importlib.import_module(module))
    except (ImportError, AttributeError) as error:
        pytest.fail(f"{file} needs {name}, which this version lacks: {error}")


def test_each_librarys_private_interfaces_are_used_in_one_file():
    # Numba's manual documents core.event and core.cgutils.
    private = re.compile(r"\b(ray|hydra|omegaconf|numba|pyarrow|pandas)\._[a-z]|numba\.core\.|core import compiler")
    files = (file for folder in ("lcs_core", "analysis", "sweeps") for file in (ROOT / folder).rglob("*.py"))
    users = {file.relative_to(ROOT).as_posix() for file in files if private.search(file.read_text(encoding="utf-8"))}
    assert users == set(USED)
