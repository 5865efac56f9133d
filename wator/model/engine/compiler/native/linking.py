"""Has Numba stop at LLVM code.

Left alone it links, optimizes and loads each small function by itself, which is half of the build
time, and wasted: only the whole program is ever run.
"""

from graphlib import TopologicalSorter
from typing import Any

from numba.core.codegen import JITCodeLibrary, JITCPUCodegen


class _Unlinked(JITCodeLibrary):
    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 1  # anything but null; it is never called

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


JITCPUCodegen._library_class = _Unlinked
JITCPUCodegen.set_env = lambda *_: None


def linked(library: Any) -> Any:
    """One module, with a function and all that it calls."""
    needs, pending = {}, [library]
    for each in pending:
        if each not in needs:
            needs[each] = each._linking_libraries
            pending += needs[each]
    *callees, _ = TopologicalSorter(needs).static_order()
    module = library._final_module
    for callee in reversed(callees):  # callers first: LLVM takes only what is called so far
        module.link_in(callee._get_module_for_linking(), preserve=True)
    return module
