"""The machine form of the record's fields, and of all that is in `engine/primitives.py`.

That is the engine's arrays and operations, and the marks and hints that the vocabulary gives.
"""

from collections.abc import Callable, Hashable
from enum import Enum
from functools import partial
from types import FunctionType, GeneratorType
from typing import Any

from wator.compiler import arithmetic, objects, operations
from wator.compiler.assembly import Barrier, llvm_type, region
from wator.compiler.flow import Flow
from wator.compiler.frames import ROUNDS_LEFT
from wator.compiler.lists import LISTS_MADE
from wator.compiler.objects import FIELD
from wator.compiler.printing import CHARACTERS_LEFT, MOST_CHARACTERS
from wator.compiler.values import FALSE, POINTER, TRUE, ZERO, Choice, Compound, Known, Scalar, Value
from wator.engine import primitives
from wator.engine.fields import fields_of

MOST_ROUNDS = 1_000_000
LAST_WRITE = "last write"  # with an array's name, the key of a number that each write changes
NARROW = ("i8", "i32")
ITEMS = {"uint8": "i8", "uint32": "i32", "int32": "i32", "float64": "double"}  # or else i64


def load_fields(flow: Flow) -> None:
    """An array has the type that it has when plain. Its tag is its name and its items' type."""
    constants = flow.record.type._constant_fields
    for place, (name, kind) in enumerate(fields_of(flow.record.type).items()):
        address = flow.assembly.address("i64", "%fields", place)
        value: Value
        if name in constants:
            value = Known(constants[name])
        elif isinstance(kind, str):
            start = flow.assembly.emit(POINTER, f"load ptr, ptr {address}")
            value = Compound(memoryview, (start,), (name, kind))
        elif kind is bool:
            value = operations.truth(flow, flow.assembly.emit(int, f"load i64, ptr {address}"))
        else:
            value = flow.assembly.emit(kind, f"load {llvm_type(kind)}, ptr {address}")
        flow.state[FIELD, name] = value
    for name in flow.record.type._asked_about:
        flow.state[LAST_WRITE, name] = ZERO


def _form_of(array: Value) -> str:
    """LLVM's type for the array's items."""
    _, dtype = array.tag
    return ITEMS.get(dtype, "i64")


def _address(flow: Flow, array: Value, index: Value) -> Scalar:
    flow.require(isinstance(array, Compound))
    return flow.assembly.address(_form_of(array), array.parts[0], arithmetic.as_int(flow, index))


def _read(flow: Flow, array: Value, index: Value) -> Value:
    """It happens even on a path that is not taken, so the index must be in range there too."""
    if index.type is slice:
        start = _address(flow, array, index.parts[0])
        return array._replace(parts=(start,))
    address = _address(flow, array, index)
    name, dtype = array.tag
    form = _form_of(array)
    kind = float if form == "double" else int
    item = flow.assembly.emit(kind, f"load {form}, ptr {address}, {region(name)}")
    if form not in NARROW:
        return item
    widen = "sext" if dtype == "int32" else "zext"
    return flow.assembly.emit(int, f"{widen} {form} {item} to i64")


def _write(flow: Flow, array: Value, index: Value, value: Value) -> None:
    address = _address(flow, array, index)
    form = _form_of(array)
    word = arithmetic.as_float(flow, value) if form == "double" else arithmetic.as_int(flow, value)
    if form in NARROW:
        word = flow.assembly.emit(int, f"trunc i64 {word} to {form}")
    name, _ = array.tag
    flow.assembly.store(form, word, address, name)
    if (LAST_WRITE, name) in flow.state:
        flow.state[LAST_WRITE, name] = Known(1 + flow.site(LAST_WRITE).number)


def _rewrite(flow: Flow, array: Value, index: Value, value: Value) -> None:
    assembly = flow.assembly
    value = assembly.select(assembly.is_taken, int, value, _read(flow, array, index))
    with assembly.side_path(TRUE) as code:
        _write(flow, array, index, value)
    assembly.code += code


def _usually(flow: Flow, fact: Value) -> Value:
    return flow.assembly.intrinsic(bool, "expect.i1", fact, TRUE)


def _unrolled(flow: Flow, count: Value) -> Value:
    if not isinstance(count, Known):
        return flow.call(range, count)
    numbers = tuple(range(count.value))
    slots = [(TRUE, Known(number)) for number in numbers]
    run = partial(operations.unroll, flow, flow.wrapped(numbers), slots)
    return operations.closure(flow, GeneratorType, run)


def _matching(flow: Flow, array: Value, at: Value, count: Value, *kinds: Value) -> Value:
    def spread(number: Value) -> Value:
        byte = flow.assembly.emit(int, f"trunc i64 {number} to i8")
        one = flow.assembly.emit(int, f"insertelement <64 x i8> poison, i8 {byte}, i32 0")
        picks = "<64 x i32> zeroinitializer"
        return flow.assembly.emit(int, f"shufflevector <64 x i8> {one}, <64 x i8> poison, {picks}")

    low, high = map(spread, kinds)
    cells = flow.assembly.emit(int, f"load <64 x i8>, ptr {_address(flow, array, at)}, align 1")
    above = flow.assembly.emit(int, f"sub <64 x i8> {cells}, {low}")
    span = flow.assembly.emit(int, f"sub <64 x i8> {high}, {low}")
    flags = flow.assembly.emit(int, f"icmp ule <64 x i8> {above}, {span}")
    wanted = flow.assembly.binary("lshr", Known(-1), flow.assembly.binary("sub", Known(64), count))
    bits = flow.assembly.emit(int, f"bitcast <64 x i1> {flags} to i64")
    return flow.assembly.binary("and", bits, wanted)


def _call(flow: Flow, address: Value, fields: Value, *arguments: Value) -> Value:
    function = flow.assembly.emit(POINTER, f"inttoptr i64 {address} to ptr")
    record = flow.assembly.emit(POINTER, f"inttoptr i64 {fields} to ptr")
    numbers = "".join(f", i64 {argument}" for argument in arguments)
    instruction = f"call i64 {function}(ptr {record}, ptr %scratch{numbers})"
    return flow.assembly.emit(int, instruction, Barrier)


def _either(flow: Flow, test: Value, *choices: Value) -> Value:
    if_true, if_false = (arithmetic.as_float(flow, each) for each in choices)
    return flow.assembly.emit(float, f"select i1 {test}, double {if_true}, double {if_false}")


def _fetch(flow: Flow, array: Value, index: Value, amount: Value | None = None) -> Value:
    address = f"ptr {_address(flow, array, index)}"
    if amount is None:
        return flow.assembly.emit(int, f"load atomic i64, {address} acquire, align 8", Barrier)
    return flow.assembly.emit(int, f"atomicrmw add {address}, i64 {amount} acq_rel", Barrier)


def _prefetch(flow: Flow, array: Value, index: Value) -> None:
    address = f"ptr {_address(flow, array, index)}"
    options = "i32 1", "i32 3", "i32 1"  # to be written, needed soon, and data
    flow.assembly.add(flow.assembly.call_text("void", "llvm.prefetch.p0", address, *options))


def start_turn(flow: Flow) -> None:
    flow.state[LISTS_MADE] = ZERO
    flow.state[ROUNDS_LEFT] = Known(MOST_ROUNDS)
    flow.state[CHARACTERS_LEFT] = Known(MOST_CHARACTERS)


ARRAYS: dict[Any, Callable[..., Value]] = {
    memoryview.__getitem__: _read,
    memoryview.__setitem__: _write,
}
PRIMITIVES: dict[Any, Callable[..., Value]] = {  # for trusted code only
    primitives.call: _call,
    primitives.each_cell: lambda flow, start, stop: flow.call(range, start, stop),
    primitives.each_col: lambda flow, start, stop: flow.call(range, start, stop),
    primitives.each_row: lambda flow, start, stop: flow.call(range, start, stop),
    primitives.either: _either,
    primitives.fetch: _fetch,
    primitives.fetch_add: _fetch,
    primitives.high_product: arithmetic.high_product,
    primitives.lowest_bit: lambda flow, bits: flow.assembly.intrinsic(int, "cttz.i64", bits, FALSE),
    primitives.matching: _matching,
    primitives.prefetch: _prefetch,
    primitives.rewrite: _rewrite,
    primitives.start_turn: start_turn,
    primitives.unrolled: _unrolled,
    primitives.usually: _usually,
}


# What the vocabulary may tell the compiler.


def marked_call(flow: Flow, function: Any, given: Any, named: dict[str, Value]) -> Value | None:
    """The result, if the function's mark lets the call be made in a better way."""
    if hasattr(function, "quick_for") and given and type(given[-1]) is Scalar:
        *first, last = given
        test, if_true, if_false = flow.assembly.proofs.selected.get(str(last), (None, None, None))
        is_choice = Known(function.quick_for) in (if_true, if_false)
        if is_choice and last.type is type(function.quick_for):
            call_with = partial(flow.call, function, *first, **named)
            return flow.branch(test, partial(call_with, if_true), partial(call_with, if_false))
    is_a_question = hasattr(function, "asks_about") and given and not named
    if is_a_question and _is_proved(flow, function, given):
        return TRUE
    if hasattr(function, "on_constants") and flow.context.is_trusted:
        return flow.split(partial(_on_constants, flow, function), *given)
    if function is primitives.as_one_list:
        return flow.call(list, *given) if isinstance(given[0], Choice) else given[0]
    is_cached = hasattr(function, "cache_info") and type(function.__wrapped__) is FunctionType
    if is_cached and flow.options.is_trusted(function.__wrapped__):  # a user's may be impure
        return flow.call(function.__wrapped__, *given, **named)
    return None


def _question(flow: Flow, function: Any, given: Any) -> Hashable:
    return function, flow.state[LAST_WRITE, function.asks_about], *given


def _is_proved(flow: Flow, function: Any, given: Any) -> bool:
    """Was its last argument picked from a list whose every item has got a yes?"""
    *first, last = given
    proofs = flow.assembly.proofs
    return last in proofs.picked and all(
        _question(flow, function, (*first, item)) in proofs.questions_answered_by(is_there)
        for is_there, item in proofs.picked[last]
    )


def note_answer(flow: Flow, function: Any, given: Any, answer: Value) -> None:
    if hasattr(function, "asks_about") and isinstance(answer, Scalar):
        flow.assembly.proofs.questions[answer] = _question(flow, function, given)


def _on_constants(flow: Flow, function: Any, *given: Value) -> Value:
    def cases(value: Value) -> Value:
        has_few = isinstance(value, Scalar) and issubclass(value.type, bool | Enum)
        return objects.as_constants(flow, value) if has_few else value

    return flow.split(partial(operations.answer, flow, function), *map(cases, given))


def _bundle(flow: Flow, cls: Value, *parts: Value) -> Value:
    flow.require(cls.value)
    return Compound(cls.value, parts)


def _assume(flow: Flow, fact: Value) -> None:
    flow.assembly.add(flow.assembly.call_text("void", "llvm.assume", f"i1 {fact}"))


HINTS: dict[Any, Callable[..., Value]] = {  # for trusted code only
    getattr: lambda flow, owner, name: objects.attribute(flow, name.value, owner),
    setattr: lambda flow, owner, name, value: objects.set_attribute(flow, name.value, value, owner),
    primitives.assume: _assume,
    primitives.bundle: _bundle,
    primitives.current_record: lambda flow: flow.record,
    primitives.keep_branch: lambda flow: flow.assembly.add(Barrier()),
}
