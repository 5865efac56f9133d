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
    return target.create_target_machine(cpu, features, 3, "pic", "small", jit=True)


def loaded(code: bytes) -> Any:
    """The entry point of an object file, as a function that runs without the GIL."""
    # llvmlite's memory manager keeps code and tables together, as the small code model needs.
    jit = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine(), use_lmm=True)
    jit.add_object_file(llvm.ObjectFileRef.from_data(code))
    jit.finalize_object()
    entry: Any = Entry(jit.get_function_address(ENTRY))
    entry.jit = jit  # which owns the code
    return entry
