"""This computer as LLVM sees it, and loading machine code into the running program."""

import ctypes
from functools import cache
from typing import Any

import llvmlite.binding as llvm

ENTRY = "entry"
# The packed fields and four numbers. Anything but 0 is a failure.
Entry = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_uint64] * 5)


@cache
def host() -> tuple[str, str, str]:
    """What machine code depends on: the system, the processor and its features."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return (
        llvm.get_process_triple(),
        llvm.get_host_cpu_name(),
        llvm.get_host_cpu_features().flatten(),
    )


def target_machine() -> Any:
    triple, cpu, features = host()
    target = llvm.Target.from_triple(triple)
    if triple.startswith("aarch64") and "linux" in triple:
        model = "pic", "small"  # which saves four instructions at each look in a table
    else:
        model = "static" if target.name.startswith("x86") else "default", "jitdefault"  # as Numba
    return target.create_target_machine(cpu, features, 3, *model, jit=True)


def loaded(code: bytes) -> Any:
    """The entry point of an object file, as a function that runs without the GIL."""
    jit = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    jit.add_object_file(llvm.ObjectFileRef.from_data(code))
    jit.finalize_object()
    entry: Any = Entry(jit.get_function_address(ENTRY))
    entry.jit = jit  # which owns the code
    return entry
