"""The child process that turns translations into machine code, with Numba and then LLVM.

It takes `0.job`, `1.job` and so on from a folder, and leaves a `.result` for each.
"""

import ast
import gc
import math
import os
import pickle
import re
import sys
import traceback
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm

from wator.model.engine.compiler.machine import ENTRY, target_machine
from wator.model.engine.compiler.store import CODE, REFUSAL
from wator.model.errors import place

# Numba only lowers each function. The whole program is optimized once, at the end.
NUMBA_SETTINGS = {"NUMBA_OPT": "0", "NUMBA_DISABLE_JIT": "0", "NUMBA_BOUNDSCHECK": "0"}

# Luck decides most branches of a turn, so working out both sides beats guessing.
LLVM_OPTIONS = (
    "-two-entry-phi-node-folding-threshold=40",
    "-phi-node-folding-threshold=20",
    "-jump-threading-threshold=0",
    "-aarch64-select-opt=false",
    "-disable-cgp-select2branch",
    "-jump-is-expensive",
    "-x86-cmov-converter=false",
)
OUTSIDE_FUNCTIONS = ("llvm.", "sin", "cos", "fmod", "memset", "memcpy", "memmove")

ENTRY_SOURCE = """
def entry(fields, a, b, c, d):
    {method}(record_at(fields), a, b, c, d)
    return 0
"""
# Numba's functions take two pointers first, for the result and the exception.
WRAPPER = """
declare i32 @"{name}"(ptr, ptr, i64, i64, i64, i64, i64)
define i32 @entry(i64 %fields, i64 %a, i64 %b, i64 %c, i64 %d) {{
  %result = alloca i64
  %error = alloca ptr
  %status = call i32 @"{name}"(ptr %result, ptr %error, i64 %fields, i64 %a, i64 %b, i64 %c, i64 %d)
  ret i32 %status
}}
"""
KNOWN_TRUE = """
define i64 @known_true(i64 %flag) {
  %known = call i1 @llvm.is.constant.i64(i64 %flag)
  %answer = select i1 %known, i64 %flag, i64 0
  ret i64 %answer
}
"""


def _lowered(
    name: str, functions: list[Any], fields: dict[str, str], tables: dict[str, bytes]
) -> Any:
    """The translation as one LLVM module, not yet optimized."""
    from wator.model.engine.compiler.native import (
        basics,
        linking,
        list_methods,
        lists,
        record,
        roll,
        tokens,
    )

    scope: dict[str, Any] = {}
    for part in (math, basics, list_methods, lists, record, roll, tokens):
        scope |= vars(part)
    scope["__name__"] = f"job_{name}"
    scope |= {key: basics.Table(data) for key, data in tables.items()}
    scope["record_at"] = record.record_maker(record.Record(f"Fish{name}", fields))
    entry: Any = ast.parse(ENTRY_SOURCE.format(method=functions[-1][1].name)).body[0]
    for file, tree in [*functions, ("entry", entry)]:
        exec(compile(_on_whole_lines(tree), file, "exec"), scope)
        scope[tree.name] = basics.inlined(scope[tree.name])
    signature = (basics.INT,) * 5
    scope["entry"].compile(signature)
    lowered = scope["entry"].overloads[signature]
    module = linking.linked(lowered.library)
    module.link_in(llvm.parse_assembly(WRAPPER.format(name=lowered.fndesc.mangled_name)))
    return module


def _on_whole_lines(tree: Any) -> ast.Module:
    """Rewritten nodes have a line but no sensible columns, and `compile` insists on both."""
    for node in ast.walk(ast.fix_missing_locations(tree)):
        if hasattr(node, "lineno"):
            node.end_lineno, node.col_offset, node.end_col_offset = node.lineno, 0, 0  # type: ignore[attr-defined]
    return ast.Module([tree], [])


def _optimize(module: Any, machine: Any) -> None:
    """Inlines everything into the entry point."""
    for function in module.functions:
        if not function.is_declaration and function.name != ENTRY:
            function.linkage = "internal"
            if b"noinline" not in b" ".join(function.attributes):
                function.add_function_attribute("alwaysinline")
    for variable in module.global_variables:
        if not variable.is_declaration:
            variable.linkage = "internal"
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)


def _object_code(module: Any) -> bytes:
    machine = target_machine()
    _optimize(module, machine)  # which unrolls loops over lists, and so finds their lengths
    if any(function.name == "known_true" for function in module.functions):
        module.link_in(llvm.parse_assembly(KNOWN_TRUE))
        _optimize(module, machine)  # which answers it
        _optimize(module, machine)  # which drops what the answers made needless
    for outside in (*module.functions, *module.global_variables):
        if outside.is_declaration and not outside.name.startswith(OUTSIDE_FUNCTIONS):
            raise ValueError(f"this needs Python's own machinery ({outside.name})")
    return bytes(machine.emit_object(module))


def _reason(error: Exception, functions: list[Any]) -> str:
    """Numba's report, cut down to the last line of the student's that it names."""
    package = str(Path(__file__).parents[1])
    own = [(file, tree.body[-1].lineno) for file, tree in functions if not file.startswith(package)]
    for file, line in re.findall(r'File "(.+)", line (\d+)', str(error)):
        for known, _ in own:
            if Path(known).name == Path(file).name:
                return f"{place(known, int(line))}: the compiler cannot work out the types here"
    return f"{place(*own[-1])}: the compiler cannot work out the types" if own else repr(error)


def main(folder: str | Path) -> None:
    os.environ.update(NUMBA_SETTINGS)  # Numba reads these when it is imported
    sys.modules["scipy"] = None  # type: ignore[assignment]  # Numba would load it, slowly
    sys.setrecursionlimit(20_000)  # Numba goes about 50 calls deeper for each of the fish's
    gc.disable()
    for option in LLVM_OPTIONS:
        llvm.set_option("wator", option)
    for job in sorted(Path(folder).glob("*.job"), key=lambda path: int(path.stem)):
        try:
            job.with_suffix(".claimed").touch(exist_ok=False)
        except FileExistsError:
            continue  # another builder has it
        functions, fields, tables = pickle.loads(job.read_bytes())
        try:
            result = CODE + _object_code(_lowered(job.stem, functions, fields, tables))
        except (ImportError, MemoryError, OSError):
            raise  # no fault of the class, so no refusal is to be kept for it
        except Exception as error:
            traceback.print_exc()
            result = REFUSAL + _reason(error, functions).encode()
        job.write_bytes(result)
        job.replace(job.with_suffix(".result"))
    os._exit(0)  # tidying up Numba's objects would take longer than making them


if __name__ == "__main__":
    main(sys.argv[1])
