"""`self` in compiled code: a record on the stack, whose fields end up in registers."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from wator.model.engine.compiler.native.basics import I8, I64, INT, Pointer, fail_unless
from wator.model.engine.compiler.native.tokens import DIRECTION, LOCATION

TYPES = {
    "int": INT,
    "bool": types.boolean,
    "float": types.float64,
    "location": LOCATION,
    "direction": DIRECTION,
}

# One turn's allowance. A turn that needs more is run again as plain Python.
MOST_LISTS, HEAD_BYTES, LIST_BYTES, FUEL = 128, 32, 512, 1_000_000

# The record begins with these, and goes on with the class's own fields.
LISTS_USED, FUEL_LEFT, HEADS, ITEMS, OWN_FIELDS = range(5)


class Record(types.Record):
    """A record that may hold pointers, for which NumPy has no dtype."""

    def __init__(self, name: str, fields: dict[str, str]) -> None:
        kinds = {
            key: TYPES.get(kind) or Pointer(getattr(types, kind)) for key, kind in fields.items()
        }
        layout = [
            (key, {"type": kinds[key], "offset": 8 * i}) for i, key in enumerate(kinds, OWN_FIELDS)
        ]
        super().__init__(layout, size=8 * (OWN_FIELDS + len(fields)), aligned=True)
        self.name = name  # a short one, as it is part of every function's symbol

    @property
    def dtype(self) -> Any:
        return np.dtype((np.void, self.size))


register_model(Record)(models.RecordModel)


def slot(builder: Any, record: Any, index: int, kind: Any = I64) -> Any:
    place = builder.gep(builder.bitcast(record, I64.as_pointer()), [I64(index)], inbounds=True)
    return builder.bitcast(place, kind.as_pointer())


def record_maker(record: Record) -> Any:
    """A function that copies packed fields onto the stack, with room for lists beside them."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        words = record.size // 8
        own = cgutils.alloca_once(builder, ir.ArrayType(I64, words))
        packed = builder.inttoptr(values[0], I64.as_pointer())
        for index, field in enumerate(record.fields.values()):
            kind = context.get_data_type(field.type)
            builder.store(
                builder.load(slot(builder, packed, index, kind)),
                slot(builder, own, OWN_FIELDS + index, kind),
            )
        for index, kind in (
            (HEADS, ir.ArrayType(I64, HEAD_BYTES // 8)),
            (ITEMS, ir.ArrayType(I64, LIST_BYTES // 8)),
        ):
            with builder.goto_entry_block():
                room = builder.alloca(ir.ArrayType(kind, MOST_LISTS))
            builder.store(
                builder.bitcast(room, I8.as_pointer()), slot(builder, own, index, I8.as_pointer())
            )
        return builder.bitcast(own, context.get_value_type(record))

    return intrinsic(lambda _, address: (record(INT), emit))


@intrinsic
def refill(_: Any, fish: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        builder.store(I64(0), slot(builder, values[0], LISTS_USED))
        builder.store(I64(FUEL), slot(builder, values[0], FUEL_LEFT))
        return context.get_dummy_value()

    return types.none(fish), emit


@intrinsic
def burn_fuel(_: Any, fish: Any) -> Any:
    """Runs in each round of a student's loops, so that an endless one fails."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        fuel = slot(builder, values[0], FUEL_LEFT)
        builder.store(builder.sub(builder.load(fuel), I64(1)), fuel)
        fail_unless(context, builder, builder.icmp_signed(">", builder.load(fuel), I64(0)))
        return context.get_dummy_value()

    return types.none(fish), emit
