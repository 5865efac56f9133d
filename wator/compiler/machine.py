"""From LLVM text to a function that can be called, by way of the user's cache."""

import ctypes
import gzip
import os
import re
import secrets
import zlib
from contextlib import ExitStack, suppress
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import platformdirs

from wator.compiler.assembly import ENTRY
from wator.compiler.python_calls import address_of

BUILD = 2  # raise it when `_built` changes, so that the cache's old code is not used
OPTIONS = {  # each has our value and its usual one
    # With LLVM 22, this pass recurses without end on some runs of loops over lists.
    "enable-constraint-elimination": (0, 1),
    # A loop over turns is made twice: for tiles in open water, and for those at an edge.
    "enable-nontrivial-unswitch": (1, 0),
    "unswitch-threshold": (150, 50),
    # Left alone, LLVM turns selects back into branches.
    "jump-threading-threshold": (0, 6),
    "aarch64-select-opt": (0, 1),
    "disable-cgp-select2branch": (1, 0),
    "x86-cmov-converter": (0, 1),
}

llvm.check_jit_execution()  # an OSError here, instead of a crash at the first call
llvm.initialize_native_target()
llvm.initialize_native_asmprinter()
TRIPLE = llvm.get_process_triple()
PROCESSOR = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _target_machine() -> Any:
    target = llvm.Target.from_triple(TRIPLE)
    if TRIPLE.startswith("aarch64") and "linux" in TRIPLE:
        model = "pic", "small"  # which saves four instructions at each look in a table
    elif target.name.startswith("x86"):
        model = "static", "jitdefault"
    else:
        model = "default", "jitdefault"
    return target.create_target_machine(*PROCESSOR, 3, *model, jit=True)


def _built(text: str) -> bytes:
    machine = _target_machine()
    module = llvm.parse_assembly(text)
    module.triple = machine.triple
    module.data_layout = str(machine.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_unrolling = False
    passes = llvm.create_pass_builder(machine, tuning)
    with ExitStack() as afterwards:  # the options belong to the whole process
        for name, (ours, usual) in OPTIONS.items():
            llvm.set_option("wator", f"-{name}={ours}")
            afterwards.callback(llvm.set_option, "wator", f"-{name}={usual}")
        passes.getModulePassManager().run(module, passes)
        return bytes(machine.emit_object(module))


def _object_code(text: str) -> bytes:
    try:
        folder = Path(os.environ.get("WATOR_CACHE") or platformdirs.user_cache_dir("wator", False))
    except RuntimeError:  # this user has no home folder
        return _built(text)
    key = BUILD, OPTIONS, TRIPLE, PROCESSOR, llvmlite.__version__, text
    path = folder / sha256(repr(key).encode()).hexdigest()[:32]
    with suppress(OSError, EOFError, zlib.error):  # gzip's checksum finds a damaged file
        if code := gzip.decompress(path.read_bytes()):
            return code
    code = _built(text)
    with suppress(OSError):  # without a cache, each launch builds again
        _write_whole(path, gzip.compress(code))
    return code


def _write_whole(path: Path, data: bytes) -> None:
    """Not with `tempfile`, which on Windows tries billions of names in a read-only folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{secrets.token_hex(8)}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@lru_cache(maxsize=256)
def loaded(text: str, numbers: int) -> Any:
    """The function in some LLVM text. It takes two addresses and so many numbers."""
    for symbol in set(re.findall(r'@"(?!llvm)(.+?)"', text)):
        llvm.add_symbol(symbol, address_of(symbol))
    jit = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())
    jit.add_object_file(llvm.ObjectFileRef.from_data(_object_code(text)))
    jit.finalize_object()
    prototype = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_uint64] * (2 + numbers))
    entry: Any = prototype(jit.get_function_address(ENTRY))  # it runs without the GIL
    entry.jit = jit  # which owns the code
    return entry
