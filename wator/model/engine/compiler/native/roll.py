"""The machine forms of `call_roll` and `list_roll`, which work on 64 cells at a time."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros

from wator.model.engine.compiler.native.basics import (
    BYTES,
    I8,
    I16,
    I32,
    I64,
    INT,
    LONGS,
    SHORTS,
    Table,
    advanced,
    inlined,
    machine_form,
    multiply_add,
)
from wator.model.engine.primitives import ROLL_WORD

FEW = 3


def _as(builder: Any, array: Any, index: Any, kind: Any) -> Any:
    return builder.bitcast(builder.gep(array, [index], inbounds=True), kind.as_pointer())


def _splat(builder: Any, value: Any, kind: Any) -> Any:
    one = builder.insert_element(kind(None), builder.trunc(value, kind.element), I32(0))
    return builder.shuffle_vector(one, one, ir.VectorType(I32, kind.count)(None))


@machine_form(INT, BYTES, INT, INT, INT)
def _matches(context: Any, builder: Any, kinds: Any, start: Any, low: Any, high: Any) -> Any:
    """A bit for each of 64 cells: is its kind from `low` to `high`?"""
    cells = ir.VectorType(I8, ROLL_WORD)
    above = builder.sub(
        builder.load(_as(builder, kinds, start, cells), align=1), _splat(builder, low, cells)
    )
    span = _splat(builder, builder.sub(high, low), cells)
    # low >> 8 is 0. It hides the weights from LLVM, which would trade pairwise sums for worse.
    eight_weights = builder.add(I64(0x8040201008040201), builder.lshr(low, I64(8)))
    weights = builder.bitcast(_splat(builder, eight_weights, ir.VectorType(I64, 8)), cells)
    bits = builder.select(builder.icmp_unsigned("<=", above, span), weights, cells(None))
    for size in (32, 16, 8):  # adding neighbors gathers the bits, and fast on every processor
        even, odd = (ir.VectorType(I32, size)(list(range(i, 2 * size, 2))) for i in (0, 1))
        bits = builder.add(*(builder.shuffle_vector(bits, bits, half) for half in (even, odd)))
    return builder.bitcast(bits, I64)


@machine_form(types.boolean, BYTES, INT)
def _all_water(context: Any, builder: Any, kinds: Any, start: Any) -> Any:
    eight = ir.VectorType(I64, ROLL_WORD // 8)
    reduce = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(I64, [eight]), "llvm.vector.reduce.or.v8i64"
    )
    cells = builder.load(_as(builder, kinds, start, eight), align=1)
    return builder.icmp_unsigned("==", builder.call(reduce, [cells]), I64(0))


@machine_form(LONGS, BYTES)
def _as_longs(context: Any, builder: Any, array: Any) -> Any:
    return builder.bitcast(array, I64.as_pointer())


@inlined
def call_roll(
    kinds: Any, roll: Any, start: int, words: int, low: int, high: int, thin: bool
) -> bool:
    called, found = _as_longs(advanced(roll, start >> 3)), 0
    for word in range(words):
        at = start + word * ROLL_WORD
        bits = 0 if thin and _all_water(kinds, at) else _matches(kinds, at, low, high)
        called[word] = bits
        found |= bits
    return found != 0


_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
_PLACES = Table(np.argsort(1 - _BITS, axis=1, kind="stable").astype(np.uint16).tobytes())
_TOTALS: Any = Table(_BITS.sum(axis=1, dtype=np.uint8).tobytes())


@machine_form(types.none, SHORTS, INT, BYTES, INT, INT)
def _put_eight(
    context: Any, builder: Any, columns: Any, at: Any, places: Any, byte: Any, base: Any
) -> None:
    """columns[at : at + 8] = base ^ the places of the byte's set bits, and then others."""
    eight = ir.VectorType(I16, 8)
    found = builder.load(_as(builder, places, builder.mul(byte, I64(16)), eight), align=1)
    builder.store(
        builder.xor(found, _splat(builder, base, eight)), _as(builder, columns, at, eight), align=2
    )


@machine_form(INT, INT)
def _mirrored(context: Any, builder: Any, bits: Any) -> Any:
    return builder.bitreverse(bits)


@inlined
def _list_many(bits: int, base: int, columns: Any, count: int) -> int:
    """By table, since a loop over the bits would end unpredictably."""
    for part in range(8):
        byte = bits >> 8 * part & 255
        _put_eight(columns, count, _PLACES, byte, base ^ 8 * part)
        count += _TOTALS[byte]
    return count


@inlined
def _list_few(bits: int, base: int, columns: Any, count: int) -> int:
    """A bit at a time, but always the first few, whether they are there or not."""
    at, end = count, count + _ones(bits)
    for _ in range(FEW):
        columns[at], bits, at = (
            base ^ trailing_zeros(bits),
            bits & multiply_add(bits, 1, -1),
            at + 1,
        )
    while at < end:
        columns[at], bits, at = (
            base ^ trailing_zeros(bits),
            bits & multiply_add(bits, 1, -1),
            at + 1,
        )
    return int(end)


@machine_form(INT, INT)
def _ones(context: Any, builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@inlined
def list_roll(roll: Any, start: int, words: int, backward: int, columns: Any, few: bool) -> int:
    called, count = _as_longs(advanced(roll, start >> 3)), 0
    flip = ROLL_WORD - 1 if backward else 0
    for index in range(words):
        word = words - 1 - index if backward else index
        bits = _mirrored(called[word]) if backward else called[word]
        if few:
            count = _list_few(bits, word * ROLL_WORD ^ flip, columns, count)
        elif bits:
            count = _list_many(bits, word * ROLL_WORD ^ flip, columns, count)
    return count
