"""From LLVM text to a function that can be called, by way of the user's cache."""

import ctypes
import gzip
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import platformdirs

from wator.compiler.assembly import ENTRY
from wator.compiler.python_calls import OBJECTS

BUILD = 1  # raise it when `_built` changes, so that the cache's old code is not used
# Left alone, LLVM turns selects back into branches. Each has our value and its usual one.
SELECT_OPTIONS = {
    "jump-threading-threshold": (0, 6),
    "aarch64-select-opt": (0, 1),
    "disable-cgp-select2branch": (1, 0),
    "x86-cmov-converter": (0, 1),
}
MATH_LIBRARY = {"win32": "ucrtbase", "darwin": None}.get(sys.platform, "libm.so.6")


@cache
def _host() -> tuple[str, str, str]:
    """What machine code depends on: the system, the processor and its features."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return (
        llvm.get_process_triple(),
        llvm.get_host_cpu_name(),
        llvm.get_host_cpu_features().flatten(),
    )


def _target_machine() -> Any:
    triple, cpu, features = _host()
    target = llvm.Target.from_triple(triple)
    if triple.startswith("aarch64") and "linux" in triple:
        model = "pic", "small"  # which saves four instructions at each look in a table
    else:
        model = "static" if target.name.startswith("x86") else "default", "jitdefault"
    return target.create_target_machine(cpu, features, 3, *model, jit=True)


@contextmanager
def _keeping_selects() -> Iterator[None]:
    """LLVM's options belong to the whole process, which may use it for other things."""
    try:
        for name, (ours, _) in SELECT_OPTIONS.items():
            llvm.set_option("wator", f"-{name}={ours}")
        yield
    finally:
        for name, (_, usual) in SELECT_OPTIONS.items():
            llvm.set_option("wator", f"-{name}={usual}")


def _built(text: str) -> bytes:
    machine, module = _target_machine(), llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = tuning.loop_unrolling = False
    passes = llvm.create_pass_builder(machine, tuning)
    with _keeping_selects():
        passes.getModulePassManager().run(module, passes)
        return bytes(machine.emit_object(module))


def _object_code(text: str) -> bytes:
    folder = Path(os.environ.get("WATOR_CACHE") or platformdirs.user_cache_dir("wator", False))
    path = (
        folder
        / sha256(
            repr((BUILD, SELECT_OPTIONS, _host(), llvmlite.__version__, text)).encode()
        ).hexdigest()[:32]
    )
    with suppress(OSError, EOFError, zlib.error):  # gzip's checksum finds a damaged file
        if code := gzip.decompress(path.read_bytes()):
            return code
    code = _built(text)
    with suppress(OSError):  # without a cache, each launch builds again
        folder.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=folder, delete=False) as file:
            file.write(gzip.compress(code))
        Path(file.name).replace(path)
    return code


def _address_of(symbol: str) -> int | None:
    """Of a Python object, a function of Python's, or one of the C library that Python uses."""
    if symbol in OBJECTS:
        return id(OBJECTS[symbol])
    home = ctypes.pythonapi if symbol.startswith("Py") else ctypes.CDLL(MATH_LIBRARY)
    return ctypes.cast(getattr(home, symbol), ctypes.c_void_p).value


@lru_cache(maxsize=256)
def loaded(text: str, numbers: int) -> Any:
    """The function in some LLVM text. It takes two addresses and so many numbers."""
    code = _object_code(text)
    for symbol in set(re.findall(r'@"(?!llvm)(.+?)"', text)):
        llvm.add_symbol(symbol, _address_of(symbol))
    jit = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())
    jit.add_object_file(llvm.ObjectFileRef.from_data(code))
    jit.finalize_object()
    prototype = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_uint64] * (2 + numbers))
    entry: Any = prototype(jit.get_function_address(ENTRY))  # it runs without the GIL
    entry.jit = jit  # which owns the code
    return entry
