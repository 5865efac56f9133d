"""A method as machine code that Python can call, with what it took for granted."""

import ast
import ctypes
import mmap
import threading

from wator.compiler import printing
from wator.compiler.flow import Options
from wator.compiler.lists import SCRATCH_BYTES
from wator.compiler.translation import translate


class Scratch(threading.local):
    """Each thread's memory for long lists. The system hands out its pages only as they are used."""

    def __init__(self) -> None:
        self.memory = mmap.mmap(-1, SCRATCH_BYTES, access=mmap.ACCESS_COPY)
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self.memory))
        memoryview(self.memory).cast("Q")[printing.LIST_WORD] = id(printing.noted.values)


scratch = Scratch()


class Program:
    """Called with packed fields and whole numbers. A negative result is a hand-over."""

    def __init__(self, cls: type, method: str, options: Options) -> None:
        from wator.compiler import machine  # LLVM is slow to import

        text, translation = translate(cls, method, options)
        self.assumptions, self._hand_overs = translation.assumptions, translation.hand_overs
        self.can_hand_over, self.prints = bool(self._hand_overs), translation.prints
        self._entry = machine.loaded(text, getattr(cls, method).__code__.co_argcount - 1)
        self.address = ctypes.cast(self._entry, ctypes.c_void_p).value or 0

    def __call__(self, fields: int, *numbers: int) -> int:
        return int(self._entry(fields, scratch.address, *numbers))

    def is_current(self) -> bool:
        return self.assumptions.hold()

    def reason_for(self, result: int) -> tuple[tuple[str, int] | None, str]:
        """The file and line of a hand-over, if it has one, and its cause."""
        position, reason = self._hand_overs[-result - 1]
        if position is None:
            return None, f"a turn {reason}"
        filename, node = position
        return (filename, node.lineno), f"`{ast.unparse(node).splitlines()[0]:.50}` {reason}"
