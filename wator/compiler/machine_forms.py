"""The machine form of the record's fields, and of each function in `engine/primitives.py`."""

from collections.abc import Callable
from typing import Any

from wator.compiler.assembly import Barrier, llvm_type, region
from wator.compiler.lists import LISTS_MADE
from wator.compiler.objects import FIELD, Objects
from wator.compiler.printing import CHARACTERS_LEFT, MOST_CHARACTERS
from wator.compiler.statements import ROUNDS_LEFT
from wator.compiler.values import FALSE, POINTER, ZERO, Compound, Known, Scalar, Value
from wator.engine import primitives
from wator.engine.fields import fields_of

MOST_ROUNDS = 1_000_000
ITEMS = {"uint8": "i8", "uint32": "i32", "int32": "i32", "float64": "double"}  # or else i64


def load_fields(flow: Objects) -> None:
    """An array has the type that it has when plain. Its tag is its name and its items' type."""
    for place, (name, kind) in enumerate(fields_of(flow.record.type).items()):
        stored = POINTER if isinstance(kind, str) else int if kind is bool else kind
        address = flow.address("i64", "%fields", place)
        value: Value = flow.emit(stored, f"load {llvm_type(stored)}, ptr {address}")
        value = Compound(memoryview, (value,), (name, kind)) if stored is POINTER else value
        flow.state[FIELD, name] = flow.truth(value) if kind is bool else value


def _address(flow: Objects, array: Value, index: Value) -> Scalar:
    form = ITEMS.get(array.tag[1], "i64") if isinstance(array, Compound) else flow.hand_over()
    return flow.address(form, array.parts[0], flow.as_int(index))


def _read(flow: Objects, array: Value, index: Value) -> Value:
    """It happens even on a path that is not taken, so the index must be in range there too."""
    address = _address(flow, array, index.parts[0] if index.type is slice else index)
    if index.type is slice:
        return array._replace(parts=(address,))
    (name, dtype), form = array.tag, ITEMS.get(array.tag[1], "i64")
    kind = float if form == "double" else int
    item = flow.emit(kind, f"load {form}, ptr {address}, {region(name)}")
    widen = f"{'sext' if dtype == 'int32' else 'zext'} {form} {item} to i64"
    return flow.emit(int, widen) if form in ("i8", "i32") else item


def _write(flow: Objects, array: Value, index: Value, value: Value) -> None:
    address, form = _address(flow, array, index), ITEMS.get(array.tag[1], "i64")
    word = flow.as_float(value) if form == "double" else flow.as_int(value)
    word = flow.emit(int, f"trunc i64 {word} to {form}") if form in ("i8", "i32") else word
    flow.store(form, word, address, array.tag[0])


def _high_product(flow: Objects, a: Value, b: Value) -> Value:
    x, y = (flow.emit(int, f"zext i64 {each} to i128") for each in (a, b))
    high = flow.emit(int, f"lshr i128 {flow.emit(int, f'mul i128 {x}, {y}')}, 64")
    return flow.emit(int, f"trunc i128 {high} to i64")


def _matching(flow: Objects, array: Value, at: Value, count: Value, *kinds: Value) -> Value:
    def spread(number: Value) -> Value:
        byte = flow.emit(int, f"trunc i64 {number} to i8")
        one = flow.emit(int, f"insertelement <64 x i8> poison, i8 {byte}, i32 0")
        picks = "<64 x i32> zeroinitializer"
        return flow.emit(int, f"shufflevector <64 x i8> {one}, <64 x i8> poison, {picks}")

    low, high = map(spread, kinds)
    cells = flow.emit(int, f"load <64 x i8>, ptr {_address(flow, array, at)}, align 1")
    above, span = (flow.emit(int, f"sub <64 x i8> {each}, {low}") for each in (cells, high))
    flags = flow.emit(int, f"icmp ule <64 x i8> {above}, {span}")
    wanted = flow.binary("lshr", Known(-1), flow.binary("sub", Known(64), count))
    return flow.binary("and", flow.emit(int, f"bitcast <64 x i1> {flags} to i64"), wanted)


def _call(flow: Objects, address: Value, fields: Value, *arguments: Value) -> Value:
    function, record = (flow.emit(POINTER, f"inttoptr i64 {x} to ptr") for x in (address, fields))
    numbers = "".join(f", i64 {argument}" for argument in arguments)
    return flow.emit(int, f"call i64 {function}(ptr {record}, ptr %scratch{numbers})", Barrier)


def _fetch(flow: Objects, array: Value, index: Value, amount: Value | None = None) -> Value:
    address = f"ptr {_address(flow, array, index)}"
    adding = amount and f"atomicrmw add {address}, i64 {amount} acq_rel"
    return flow.emit(int, adding or f"load atomic i64, {address} acquire, align 8", Barrier)


def _prefetch(flow: Objects, array: Value, index: Value) -> None:
    address = f"ptr {_address(flow, array, index)}"
    flow.code.append(flow.call_text("void", "llvm.prefetch.p0", address, "i32 1", "i32 3", "i32 1"))


def start_turn(flow: Objects) -> None:
    flow.state.update({LISTS_MADE: ZERO, ROUNDS_LEFT: Known(MOST_ROUNDS)})
    flow.state[CHARACTERS_LEFT] = Known(MOST_CHARACTERS)


ARRAYS: dict[Any, Callable[..., Value]] = {
    memoryview.__getitem__: _read,
    memoryview.__setitem__: _write,
}
FORMS: dict[Any, Callable[..., Value]] = {  # for trusted code only
    primitives.call: _call,
    primitives.fetch: _fetch,
    primitives.fetch_add: _fetch,
    primitives.high_product: _high_product,
    primitives.lowest_bit: lambda flow, bits: flow.intrinsic(int, "cttz.i64", bits, FALSE),
    primitives.matching: _matching,
    primitives.prefetch: _prefetch,
    primitives.start_turn: start_turn,
}
