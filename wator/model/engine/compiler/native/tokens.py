"""Locations and directions: small numbers, with types of their own as they have in Python."""

import operator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, lower_cast, models, overload, register_model

from wator.model.engine.compiler.native.basics import I8, I64, INT, machine_form


class Token(types.Type):
    pass


class DirectionType(Token):
    def can_convert_to(self, context: Any, other: Any) -> Any:
        return {INT: Conversion.promote, types.float64: Conversion.safe}.get(other)


LOCATION, DIRECTION = Token("Location"), DirectionType("Direction")
MAYBE_LOCATION = types.Optional(LOCATION)


@register_model(Token)
@register_model(DirectionType)
class TokenModel(models.PrimitiveModel):
    """One byte in a list."""

    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, I64)

    def get_data_type(self) -> Any:
        return I8

    def as_data(self, builder: Any, value: Any) -> Any:
        return builder.trunc(value, I8)

    def from_data(self, builder: Any, value: Any) -> Any:
        return builder.zext(value, I64)


def has_list(kind: Any) -> bool:
    return "StackList" in str(kind)


def _same_bits(context: Any, builder: Any, value: Any) -> Any:
    return value


location_at = machine_form(LOCATION, INT)(_same_bits)
code_of = machine_form(INT, LOCATION)(_same_bits)
as_direction = machine_form(DIRECTION, INT)(_same_bits)
only_direction = machine_form(DIRECTION, DIRECTION)(_same_bits)  # a number has no .left()


@lower_cast(DirectionType, types.Number)
def _as_number(context: Any, builder: Any, _: Any, kind: Any, value: Any) -> Any:
    return context.cast(builder, value, INT, kind)


@intrinsic
def whole(_: Any, number: Any) -> Any:
    """Left alone, Numba would cut a decimal down where Python refuses it."""
    is_whole = isinstance(number, types.Integer | types.Boolean | DirectionType)
    return (INT(INT), lambda context, builder, _, values: values[0]) if is_whole else None


@infer_global(int)
class _Numbering(ConcreteTemplate):
    cases, unsafe_casting = (INT(DIRECTION),), False


@lower_builtin(int, DIRECTION)
def _number(context: Any, builder: Any, _: Any, values: Any) -> Any:
    return values[0]


def _bits(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """The number, or -1 for None."""
    if not isinstance(kind, types.Optional):
        return builder.zext(value, I64)
    maybe = context.make_helper(builder, kind, value)
    is_there = cgutils.as_bool_bit(builder, maybe.valid)
    return builder.select(is_there, builder.zext(maybe.data, I64), I64(-1))


@infer_global(operator.eq)
@infer_global(operator.ne)
class _Comparing(ConcreteTemplate):
    cases = tuple(types.boolean(kind, kind) for kind in (LOCATION, MAYBE_LOCATION))


def _comparison(sign: str) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(signature.args, values, strict=True)
        return builder.icmp_signed(sign, *(_bits(context, builder, *pair) for pair in pairs))

    return emit


for _kind in (LOCATION, MAYBE_LOCATION):
    lower_builtin(operator.eq, _kind, _kind)(_comparison("=="))
    lower_builtin(operator.ne, _kind, _kind)(_comparison("!="))


@intrinsic
def identical(_: Any, a: Any, b: Any) -> Any:
    """`a is b`, only where Python's answer does not hang on how it keeps its numbers."""
    kinds = {types.unliteral(getattr(each, "type", each)) for each in (a, b)}
    is_sure = kinds in ({LOCATION}, {DIRECTION}, {types.boolean})
    return (types.boolean(a, b), _comparison("==")) if is_sure else None


@intrinsic
def truth(typing: Any, value: Any) -> Any:
    """bool(value), also for a token and for what may be None."""

    def is_true(context: Any, builder: Any, kind: Any, held: Any) -> Any:
        if isinstance(kind, Token | types.NoneType):
            return cgutils.true_bit if isinstance(kind, Token) else cgutils.false_bit
        if has_list(kind) and not isinstance(kind, types.BaseTuple):
            return builder.icmp_signed("!=", builder.load(builder.extract_value(held, 0)), I64(0))
        return context.is_true(builder, kind, held)

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        if not isinstance(value, types.Optional):
            return is_true(context, builder, value, values[0])
        maybe = context.make_helper(builder, value, values[0])
        answer = cgutils.alloca_once_value(builder, cgutils.false_bit)
        with builder.if_then(cgutils.as_bool_bit(builder, maybe.valid)):
            builder.store(is_true(context, builder, value.type, maybe.data), answer)
        return builder.load(answer)

    return types.boolean(value), emit


@overload(bool)
def _truth(value: Any) -> Any:
    def ours(value: Any) -> Any:
        return truth(value)

    return ours if isinstance(getattr(value, "type", value), Token) or has_list(value) else None
