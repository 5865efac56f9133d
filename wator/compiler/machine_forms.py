"""The machine form of each function in `engine/primitives.py`, and of its arrays."""

from collections.abc import Callable
from typing import Any

from wator.compiler.arithmetic import as_float, as_int
from wator.compiler.lists import LISTS_MADE
from wator.compiler.objects import Objects
from wator.compiler.statements import ROUNDS_LEFT
from wator.compiler.values import NONE, Compound, Known, Pointer, Scalar, Value, operand
from wator.engine import primitives

MOST_ROUNDS = 1_000_000
FORMS = {
    "uint8": "i8",
    "uint32": "i32",
    "int32": "i32",
    "int64": "i64",
    "uint64": "i64",
    "float64": "double",
}


def _address(flow: Objects, array: Any, index: Value) -> str:
    return flow.address(FORMS[array.kind.dtype], array.parts[0], as_int(flow, index)).register


def read(flow: Objects, array: Any, index: Value) -> Value:
    """It happens even on a path that is not taken, so the index must be in range there too."""
    (name, dtype), form = array.kind, FORMS[array.kind.dtype]
    text = f"load {form}, ptr {_address(flow, array, index)}{flow.tag(name)}"
    stored = flow.emit(float if dtype == "float64" else int, text)
    widen = "sext" if dtype == "int32" else "zext"
    return (
        flow.emit(int, f"{widen} {form} {stored.register} to i64")
        if form[1:] in ("8", "32")
        else stored
    )


def write(flow: Objects, array: Any, index: Value, value: Value) -> None:
    form = FORMS[array.kind.dtype]
    word = operand((as_float if form == "double" else as_int)(flow, value))
    if form[1:] in ("8", "32"):
        word = flow.emit(int, f"trunc i64 {word} to {form}").register
    flow.store(form, word, Scalar(Pointer, _address(flow, array, index)), array.kind.name)


def rest_of(flow: Objects, array: Any, start: Value) -> Value:
    return Compound(array.kind, (Scalar(Pointer, _address(flow, array, start)),))


def _high_product(flow: Objects, a: Value, b: Value) -> Value:
    x, y = (flow.emit(int, f"zext i64 {operand(each)} to i128").register for each in (a, b))
    high = flow.emit(int, f"lshr i128 {flow.emit(int, f'mul i128 {x}, {y}').register}, 64")
    return flow.emit(int, f"trunc i128 {high.register} to i64")


def _matching(
    flow: Objects, array: Any, start: Value, count: Value, low: Value, high: Value
) -> Value:
    def spread(number: Value) -> str:
        byte = flow.emit(int, f"trunc i64 {operand(number)} to i8").register
        one = flow.emit(int, f"insertelement <64 x i8> poison, i8 {byte}, i32 0").register
        return flow.emit(
            int, f"shufflevector <64 x i8> {one}, <64 x i8> poison, <64 x i32> zeroinitializer"
        ).register

    cells = flow.emit(int, f"load <64 x i8>, ptr {_address(flow, array, start)}, align 1").register
    above = flow.emit(int, f"sub <64 x i8> {cells}, {spread(low)}").register
    span = flow.emit(int, f"sub <64 x i8> {spread(high)}, {spread(low)}").register
    flags = flow.emit(int, f"icmp ule <64 x i8> {above}, {span}").register
    bits = flow.emit(int, f"bitcast <64 x i1> {flags} to i64").register
    unwanted = flow.emit(int, f"sub i64 64, {operand(count)}").register
    return flow.emit(int, f"and i64 {bits}, {flow.emit(int, f'lshr i64 -1, {unwanted}').register}")


def _in_order(flow: Objects, text: str) -> Value:
    flow.barrier(f"{(register := flow.name())} = {text}")
    return Scalar(int, register)


def _call(flow: Objects, address: Value, fields: Value, *arguments: Value) -> Value:
    function, record = (
        flow.emit(int, f"inttoptr i64 {operand(x)} to ptr")[1] for x in (address, fields)
    )
    numbers = "".join(f", i64 {operand(argument)}" for argument in arguments)
    return _in_order(flow, f"call i64 {function}(ptr {record}, ptr %scratch{numbers})")


def _prefetch(flow: Objects, array: Value, index: Value) -> Value:
    address = f"ptr {_address(flow, array, index)}"
    flow.code.append(flow.call_text("void", "llvm.prefetch.p0", address, "i32 1", "i32 3", "i32 1"))
    return NONE


def _assume(flow: Objects, fact: Value) -> Value:
    flow.code.append(flow.call_text("void", "llvm.assume", f"i1 {operand(fact)}"))
    return NONE


def start_turn(flow: Objects) -> Value:
    flow.state.update({LISTS_MADE: Known(0), ROUNDS_LEFT: Known(MOST_ROUNDS)})
    return NONE


FUNCTIONS: dict[Any, Callable[..., Any]] = {
    primitives.assume: _assume,
    primitives.bundle: lambda flow, cls, *parts: Compound(cls.value or flow.hand_over(), parts),
    primitives.call: _call,
    primitives.current_record: lambda flow: flow.record,
    primitives.fetch: lambda flow, array, index: _in_order(
        flow, f"load atomic i64, ptr {_address(flow, array, index)} acquire, align 8"
    ),
    primitives.fetch_add: lambda flow, array, index, amount: _in_order(
        flow, f"atomicrmw add ptr {_address(flow, array, index)}, i64 {operand(amount)} acq_rel"
    ),
    primitives.high_product: _high_product,
    primitives.keep_branch: lambda flow: flow.barrier("") or NONE,
    primitives.lowest_bit: lambda flow, bits: flow.emit(
        int, flow.call_text("i64", "llvm.cttz.i64", f"i64 {operand(bits)}", "i1 0")
    ),
    primitives.matching: _matching,
    primitives.prefetch: _prefetch,
    primitives.start_turn: start_turn,
}
