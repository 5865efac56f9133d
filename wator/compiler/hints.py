"""What the vocabulary may tell the compiler, by the marks and hints of `engine/primitives.py`."""

from collections.abc import Callable
from enum import Enum
from functools import partial
from types import FunctionType
from typing import Any

from wator.compiler.assembly import Barrier
from wator.compiler.objects import Objects
from wator.compiler.values import Choice, Compound, Known, Scalar, Value
from wator.engine import primitives


def marked_call(flow: Objects, function: Any, given: Any, named: dict[str, Value]) -> Value | None:
    """The result, if the function's mark lets the call be made in a better way."""
    if hasattr(function, "quick_for") and given and type(given[-1]) is Scalar:
        test, *cases = flow.selected.get(given[-1], [None])
        if Known(function.quick_for) in cases:
            call = partial(flow.call, function, *given[:-1], **named)
            return flow.branch(test, *(partial(call, case) for case in cases))
    if hasattr(function, "on_constants") and flow.context.is_trusted:
        return flow.split(partial(_on_constants, flow, function), *given)
    if function is primitives.as_one_list:
        return flow.call(list, *given) if isinstance(given[0], Choice) else given[0]
    is_cached = hasattr(function, "cache_info") and type(function.__wrapped__) is FunctionType
    if is_cached and flow.options.is_trusted(function.__wrapped__):  # a user's may be impure
        return flow.call(function.__wrapped__, *given, **named)
    return None


def _on_constants(flow: Objects, function: Any, *given: Value) -> Value:
    def cases(value: Value) -> Value:
        has_few = isinstance(value, Scalar) and issubclass(value.type, bool | Enum)
        return flow.as_constants(value) if has_few else value

    return flow.split(partial(flow.answer, function), *map(cases, given))


def _assume(flow: Objects, fact: Value) -> None:
    flow.code.append(flow.call_text("void", "llvm.assume", f"i1 {fact}"))


FORMS: dict[Any, Callable[..., Value]] = {  # for trusted code only
    getattr: lambda flow, owner, name: flow.attribute(name.value, owner),
    setattr: lambda flow, owner, name, value: flow.set_attribute(name.value, value, owner),
    primitives.assume: _assume,
    primitives.bundle: lambda flow, cls, *parts: Compound(cls.value or flow.hand_over(), parts),
    primitives.current_record: lambda flow: flow.record,
    primitives.keep_branch: lambda flow: flow.code.append(Barrier()),
}
