"""The machine forms of `primitives.py`, and the types that they work on."""

import operator
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.core.imputils import lower_constant
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

I8, I16, I32, I64 = (ir.IntType(bits) for bits in (8, 16, 32, 64))
INT = types.int64

inlined = njit(no_cpython_wrapper=True, no_cfunc_wrapper=True)


def machine_form(result: Any, *parameters: Any) -> Any:
    """Makes `emit(context, builder, *values)` a function that compiled code can call."""

    def decorate(emit: Any) -> Any:
        def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
            value = emit(context, builder, *values)
            return context.get_dummy_value() if result == types.none else value

        names = ", ".join(f"p{index}" for index in range(len(parameters)))
        typer = eval(f"lambda _, {names}: answer", {"answer": (result(*parameters), build)})
        typer.__name__ = emit.__name__
        return intrinsic(typer)

    return decorate


def fail_unless(context: Any, builder: Any, condition: Any) -> None:
    with builder.if_then(builder.not_(condition), likely=False):
        context.call_conv.return_exc(builder)


def known_true(builder: Any, flag: Any) -> Any:
    """Will the optimizer be able to prove that `flag` is 1? `build.py` supplies the answer."""
    ask = cgutils.get_or_insert_function(builder.module, ir.FunctionType(I64, [I64]), "known_true")
    ask.attributes.add("readnone")
    ask.attributes.add("nounwind")
    return builder.trunc(builder.call(ask, [flag]), ir.IntType(1))


@machine_form(types.none, types.boolean)
def require(context: Any, builder: Any, condition: Any) -> None:
    fail_unless(context, builder, condition)


# Arrays: bare pointers, whose whole numbers all read as int64 so that arithmetic has one type.


class Pointer(types.Type):
    def __init__(self, item: Any) -> None:
        self.item, self.read_as = item, item if item == types.float64 else INT
        super().__init__(f"Pointer({item})")


@register_model(Pointer)
class PointerModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Pointer) -> None:
        super().__init__(manager, kind, manager.lookup(kind.item).get_data_type().as_pointer())


BYTES, SHORTS, LONGS = Pointer(types.uint8), Pointer(types.uint16), Pointer(INT)


@infer_global(operator.getitem)
@infer_global(operator.setitem)
class _Indexing(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        array, _index, *value = arguments
        if not isinstance(array, Pointer):
            return None
        return types.none(array, INT, array.read_as) if value else array.read_as(array, INT)


@lower_builtin(operator.getitem, Pointer, INT)
def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    stored = builder.load(builder.gep(values[0], [values[1]], inbounds=True))
    return context.cast(builder, stored, signature.args[0].item, signature.return_type)


@lower_builtin(operator.setitem, Pointer, INT, types.Number)
def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    value = context.cast(builder, values[2], signature.args[2], signature.args[0].item)
    builder.store(value, builder.gep(values[0], [values[1]], inbounds=True))
    return context.get_dummy_value()


@intrinsic
def advanced(_: Any, array: Any, start: Any) -> Any:
    """array[start:]"""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.gep(values[0], [values[1]], inbounds=True)

    return (array(array, INT), emit) if isinstance(array, Pointer) else None


class Table:
    """A `bytes` constant, to be read through a pointer."""

    def __init__(self, data: bytes) -> None:
        self.data, self._numba_type_ = data, BYTES


@lower_constant(Pointer)
def _table(context: Any, builder: Any, _: Any, table: Table) -> Any:
    return context.insert_const_bytes(builder.module, table.data)


# Numbers.


@machine_form(INT, INT, INT, INT)
def multiply_add(context: Any, builder: Any, a: Any, b: Any, c: Any) -> Any:
    return builder.add(builder.mul(a, b), c)  # Numba's own + and * leave overflow undefined


@machine_form(INT, INT, INT)
def high_bits(context: Any, builder: Any, number: Any, count: Any) -> Any:
    return builder.lshr(number, builder.sub(I64(64), count))


@machine_form(INT, INT, INT)
def high_product(context: Any, builder: Any, a: Any, b: Any) -> Any:
    wide = ir.IntType(128)
    whole = builder.mul(builder.zext(a, wide), builder.zext(b, wide))
    return builder.trunc(builder.lshr(whole, wide(64)), I64)


@machine_form(types.boolean, INT, INT)
def is_below(context: Any, builder: Any, number: Any, limit: Any) -> Any:
    return builder.icmp_unsigned("<", number, limit)


@machine_form(INT, INT)
def key_of(context: Any, builder: Any, key: Any) -> Any:
    return key  # the translation has put the key in place of the class


@inlined
def product(a: Any, b: Any) -> Any:
    require(abs(1.0 * a * b) < 2.0**53)
    return a * b


@inlined
def square(a: Any) -> Any:
    return product(a, a)


# Threads and calls.


@machine_form(INT, LONGS, INT, INT)
def fetch_add(context: Any, builder: Any, numbers: Any, index: Any, amount: Any) -> Any:
    return builder.atomic_rmw("add", builder.gep(numbers, [index]), amount, "acq_rel")


@machine_form(INT, LONGS, INT)
def fetch(context: Any, builder: Any, numbers: Any, index: Any) -> Any:
    return builder.load_atomic(builder.gep(numbers, [index]), "acquire", 8)


@machine_form(INT, *[INT] * 6)
def call(context: Any, builder: Any, address: Any, *arguments: Any) -> Any:
    function = builder.inttoptr(address, ir.FunctionType(I32, [I64] * 5).as_pointer())
    return builder.zext(builder.call(function, arguments), I64)
