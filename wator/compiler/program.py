"""Where compiling starts: from a method, by way of LLVM text, to code that Python can call."""

import ast
import ctypes
import mmap
import sys
import threading
from types import FunctionType

from wator.compiler import calls, machine_forms, printing
from wator.compiler.budget import TooLarge
from wator.compiler.flow import Flow, Guesses, HandOver, Options
from wator.compiler.lists import SCRATCH_BYTES
from wator.compiler.values import NONE, Scalar

EXTRA_DEPTH = 3000  # each call or branch of a turn is dozens of calls in here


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

        text, flow = translate(cls, method, options)
        self.assumptions = flow.assumptions
        self._hand_overs = flow.hand_overs
        self.can_hand_over = bool(self._hand_overs)
        self.prints = flow.prints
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


def translate(cls: type, method: str, options: Options) -> tuple[str, Flow]:
    """A method as LLVM text, with the pass that made it. If it is too much, it only hands over."""
    function = getattr(cls, method)
    guesses = Guesses()
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + EXTRA_DEPTH)
    try:
        while True:  # the budget ends it
            flow = Flow(cls, options, guesses, calls.call)
            text = _text_of(flow, function)
            if flow.guessed_right and flow.assumptions.hold():
                return text, flow
    except TooLarge as cause:
        position, reason = cause.args
    except RecursionError:
        position, reason = guesses.budget.too_large().args
    finally:
        sys.setrecursionlimit(limit)
    flow = Flow(cls, options, Guesses(), calls.call)
    return _text_that_hands_over(flow, function, HandOver(position, reason)), flow


def _text_of(flow: Flow, method: FunctionType) -> str:
    """An LLVM function of the packed fields, scratch memory, and the method's whole numbers."""
    machine_forms.load_fields(flow)
    machine_forms.start_turn(flow)
    try:
        result = flow.call(method, flow.record, *_numbers_of(method))
    except HandOver as cause:
        return _text_that_hands_over(flow, method, cause)
    flow.assembly.add(f"ret i64 {0 if result == NONE else result}")
    return _module_of(flow, method)


def _text_that_hands_over(flow: Flow, method: FunctionType, cause: HandOver) -> str:
    flow.hand_overs.append(cause.args)
    flow.assembly.code = [f"ret i64 {-len(flow.hand_overs)}"]
    return _module_of(flow, method)


def _module_of(flow: Flow, method: FunctionType) -> str:
    numbers = [f"i64 {number}" for number in _numbers_of(method)]
    return flow.assembly.module(["ptr %fields", "ptr %scratch", *numbers])


def _numbers_of(method: FunctionType) -> list[Scalar]:
    return [Scalar(int, f"%given{n}") for n in range(1, method.__code__.co_argcount)]
