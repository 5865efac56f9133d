"""Where translation starts, and what each call becomes. Every function is written out in place."""

import inspect
import operator
import sys
from collections.abc import Callable
from enum import EnumType
from functools import partial
from types import FunctionType, MethodDescriptorType, MethodType
from typing import Any, NamedTuple

from wator.compiler import built_ins, library, lists, machine_forms, printing
from wator.compiler.arithmetic import as_int
from wator.compiler.flow import Guesses, HandOver, TooLarge
from wator.compiler.objects import Array, Assumptions, Objects
from wator.compiler.operations import are_constants
from wator.compiler.sources import definition_of
from wator.compiler.statements import FunctionFrame
from wator.compiler.values import (
    NONE,
    Compound,
    Known,
    Pointer,
    Scalar,
    Site,
    Value,
    llvm_type,
    operand,
    type_of,
)
from wator.engine.fields import fields_of

MOST_PASSES = 24
MOST_RECURSION = 4
EXTRA_DEPTH = 3000  # each call or branch of a turn is dozens of calls in here


class Options(NamedTuple):
    is_trusted: Callable[[FunctionType], bool]  # to use arrays, primitives and private fields
    stand_in: Callable[[Any], Any] = lambda function: function  # what to call in its place
    label_of_print: Callable[[], Any] | None = None
    checked: bool = True  # False leaves out each check for an error or an overflow
    selects: bool = True  # whether short branches become selects


class Translation(Objects):
    """One pass over a method."""

    def __init__(
        self, cls: type, options: Options, guesses: Guesses, assumptions: Assumptions
    ) -> None:
        super().__init__(guesses, options.checked, options.selects)
        self.assumptions, self.makers, self._options = assumptions, {}, options
        self.record = Known(self.site(cls))
        self.label_of_print = options.label_of_print

    def text_of(self, method: FunctionType) -> str:
        """An LLVM function of the packed fields, scratch memory, and the method's whole numbers."""
        self._load_fields()
        machine_forms.start_turn(self)
        numbers = [Scalar(int, f"%given{n}") for n in range(1, method.__code__.co_argcount)]
        try:
            result = self.call(Known(method), self.record, *numbers)
            self.code.append(f"ret i64 {operand(None if result == NONE else result)}")
        except HandOver as cause:
            self.hand_overs.append(cause.args)
            self.code = [f"ret i64 {-len(self.hand_overs)}"]
        return self.module(["ptr %fields", "ptr %scratch", *(f"i64 {n.register}" for n in numbers)])

    def _load_fields(self) -> None:
        for place, (name, kind) in enumerate(fields_of(type_of(self.record)).items()):
            address = self.address("i64", Scalar(Pointer, "%fields"), Known(place)).register
            stored = Pointer if isinstance(kind, str) else int if kind is bool else kind
            value = self.emit(stored, f"load {llvm_type(stored)}, ptr {address}")
            if stored is Pointer:
                self.state[Array, name] = Compound(Array(name, kind), (value,))
            else:
                self.state[Array, name] = self.truth(value) if kind is bool else value

    # Arrays reach only trusted code, which keeps its indexes in range.

    def item(self, items: Any, index: Value) -> Value:
        if type(type_of(items)) is Array:
            return machine_forms.read(self, items, index)
        if type(method := getattr(type_of(items), "__getitem__", None)) is FunctionType:
            return self.call(method, items, index)
        return super().item(items, index)

    def sliced(self, items: Any, *bounds: Any) -> Value:
        if type(type_of(items)) is Array:
            return machine_forms.rest_of(self, items, bounds[0])
        return super().sliced(items, *bounds)

    def set_item(self, items: Value, index: Value, value: Value) -> None:
        if type(type_of(items)) is Array:
            self.split(value, partial(machine_forms.write, self, items, index))
        elif type(method := getattr(type_of(items), "__setitem__", None)) is FunctionType:
            self.call(method, items, index, value)
        else:
            lists.set_item(
                self, items if type_of(items) is list else self.hand_over(), index, value
            )

    def attribute(self, owner: Any, name: str, trusted: bool) -> Value:
        found = super().attribute(owner, name, trusted)
        if (
            not trusted
            and name[0] == "_"
            and isinstance(found, Compound)
            and found.kind is MethodType
        ):
            function: Any = found.parts[0]
            if type(function.value) is not FunctionType or self._options.is_trusted(function.value):
                self.hand_over()
        return found

    def call(self, function: Any, /, *arguments: Value, **keywords: Value) -> Any:
        function = Known(function) if type(function) is FunctionType else function
        return self.split(function, lambda each: self._call(each, arguments, keywords))

    def _call(self, function: Any, arguments: Any, keywords: dict[str, Value]) -> Any:
        if type_of(function) is MethodType:
            return self._call(function.parts[0], (function.parts[1], *arguments), keywords)
        if not isinstance(function, Known) or not type_of(function).__hash__:
            self.hand_over()
        target = function.value
        if type(target) is Site:
            is_callable = target.kind is FunctionType and target in self.state
            return self.makers[target](arguments, keywords) if is_callable else self.hand_over()
        if self.is_in_trusted_code and (form := self._trusted_form(target)):
            return self.split_all(arguments, form)
        if self.is_in_trusted_code and hasattr(target, "cache_info"):
            target = target.__wrapped__
        if hasattr(target, "quick_for") and arguments and type(last := arguments[-1]) is Scalar:
            condition, *sides = self.selected.get(last.register, ("",))
            if operand(special := Known(target.quick_for)) in sides:
                cases = (
                    partial(
                        self._call,
                        function,
                        (
                            *arguments[:-1],
                            special if side == operand(special) else Scalar(last.type, side),
                        ),
                        keywords,
                    )
                    for side in sides
                )
                return self.branch(Scalar(bool, condition), *cases)
        if type(target := library.FUNCTIONS.get(target, target)) is FunctionType:
            return self._inline(target, arguments, keywords)
        if target is list.append and len(arguments) == 2 and not keywords:  # its item stays whole
            return self.split(
                arguments[0], lambda x: built_ins.FUNCTIONS[target](self, x, arguments[1])
            )
        return self.split_all(
            (*arguments, *keywords.values()), partial(self._built_in, target, [*keywords])
        )

    def _trusted_form(self, target: Any) -> Any:
        if target in machine_forms.FUNCTIONS:
            return partial(machine_forms.FUNCTIONS[target], self)
        if target is getattr:
            return self._getattr
        if target is setattr:
            return self._setattr
        return partial(self._on_constants, target) if hasattr(target, "on_constants") else None

    def _getattr(self, owner: Value, name: Known, *default: Value) -> Value:
        return self.hand_over() if default else self.attribute(owner, name.value, trusted=True)

    def _setattr(self, owner: Value, name: Known, value: Value) -> Value:
        self.set_attribute(owner, name.value, value, trusted=True)
        return NONE

    def _on_constants(self, function: Any, *given: Any) -> Any:
        """Calls a function now. A flag or an Enum member is tried as each thing that it may be."""
        *first, last = given
        if isinstance(last, Scalar) and (last.type is bool or type(last.type) is EnumType):
            number = as_int(self, last)
            members = [False, True] if last.type is bool else [*last.type]
            return self.as_member(number, members, partial(self._on_constants, function, *first))
        try:
            return self.wrapped(function(*map(self._constant, given)))
        except (ValueError, TypeError, AttributeError):
            self.hand_over()

    def _constant(self, value: Value) -> Any:
        if isinstance(value, Compound) and value.kind is tuple:
            return tuple(map(self._constant, value.parts))
        is_known = isinstance(value, Known) and type(value.value) is not Site
        return value.value if is_known else self.hand_over()  # type: ignore[union-attr]

    def _operate(self, sign: Any, a: Any, b: Any) -> Any:
        if sign is operator.add and type_of(a) is type_of(b) is str:
            return printing.joined(self, a, b)
        if sign is operator.mod and type_of(a) is str and not are_constants(b):
            return printing.text(operator.mod, self, a, b)
        return super()._operate(sign, a, b)

    def wrapped(self, value: Any) -> Value:
        return super().wrapped(self._options.stand_in(value) if callable(value) else value)

    def _built_in(self, target: Any, names: list[str], *given: Value) -> Any:
        arguments = given[: len(given) - len(names)]
        keywords = dict(zip(names, given[len(arguments) :], strict=True))
        if type(target) is MethodDescriptorType and are_constants(*given) and not names:
            return self.fold(target, *given)
        form = built_ins.FUNCTIONS.get(target)
        if type(target) is EnumType:
            form = partial(built_ins.enum_member, target)
        try:
            inspect.signature(form or self.hand_over()).bind(self, *arguments, **keywords)
        except TypeError:
            self.hand_over()
        return form(self, *arguments, **keywords)  # type: ignore[misc]

    def _inline(self, function: FunctionType, arguments: Any, keywords: dict[str, Value]) -> Value:
        trusted = self._options.is_trusted(function)
        is_users = not trusted and function.__module__ != library.__name__
        for name in ("__code__", "__defaults__", "__kwdefaults__") if is_users else ():
            self.assumptions.note(function, name, partial(getattr, function, name))
        definition = definition_of(function, verify=is_users)
        if definition is None:
            self.position = self.position or (function.__code__.co_filename, function.__code__)
            self.hand_over("is not in a file that is as it was when it ran")
        if is_users and self.calls.count(definition) >= MOST_RECURSION:
            self.hand_over("calls itself too deeply")
        names = function.__code__.co_varnames[: function.__code__.co_argcount]
        defaults = dict(zip(names[::-1], (function.__defaults__ or ())[::-1], strict=False))
        wrapped = {
            k: self.wrapped(v) for k, v in (defaults | (function.__kwdefaults__ or {})).items()
        }
        outer = self.is_in_trusted_code, self.may_overflow
        self.is_in_trusted_code = trusted
        if trusted or is_users:  # the library is checked as its caller is
            is_unchecked = trusted and "UNCHECKED_ARITHMETIC" in function.__globals__
            self.may_overflow = self.checked and not is_unchecked
        try:
            return FunctionFrame(self, function, trusted, is_users).call(
                definition, wrapped, arguments, keywords
            )
        finally:
            self.is_in_trusted_code, self.may_overflow = outer


def translate(cls: type, method: str, options: Options) -> tuple[str, Translation]:
    """A method as LLVM text, with the pass that made it. Raises TooLarge if there is too much."""
    guesses, limit = Guesses(), sys.getrecursionlimit()
    sys.setrecursionlimit(limit + EXTRA_DEPTH)
    try:
        for _ in range(MOST_PASSES):
            translation = Translation(cls, options, guesses, Assumptions(options.stand_in))
            text = translation.text_of(getattr(cls, method))
            if translation.guessed_right and translation.assumptions.hold():
                return text, translation
    except RecursionError:
        pass
    finally:
        sys.setrecursionlimit(limit)
    raise TooLarge
