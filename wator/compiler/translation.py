"""Where translation starts, and what each call becomes. Every function is written out in place."""

import ast
import sys
from enum import EnumType
from functools import cache, partial
from types import (
    BuiltinFunctionType,
    FunctionType,
    MethodDescriptorType,
    MethodType,
    WrapperDescriptorType,
)
from typing import Any

from wator.compiler import hints, library, machine_forms, printing
from wator.compiler.budget import TooLarge
from wator.compiler.flow import Context, Guesses, HandOver, Options
from wator.compiler.objects import Objects
from wator.compiler.sources import definition_of, signature_of
from wator.compiler.statements import FunctionFrame
from wator.compiler.tables import FORMS, IN_PYTHON, TRUSTED_FORMS
from wator.compiler.values import NONE, Known, Scalar, Site, Value, are_constants, is_simple
from wator.engine.primitives import Numbering

MOST_RECURSION = 4
EXTRA_DEPTH = 3000  # each call or branch of a turn is dozens of calls in here
BUILT_IN_METHODS = (MethodDescriptorType, WrapperDescriptorType)
CACHED_FUNCTION = type(cache(len))
CALLABLE_TYPES = (FunctionType, BuiltinFunctionType, CACHED_FUNCTION, partial, type, EnumType)


class Translation(Objects):
    """One pass over a method."""

    def text_of(self, method: FunctionType) -> str:
        """An LLVM function of the packed fields, scratch memory, and the method's whole numbers."""
        machine_forms.load_fields(self)
        machine_forms.start_turn(self)
        try:
            result = self.call(method, self.record, *_numbers_of(method))
        except HandOver as cause:
            return self.text_that_hands_over(method, *cause.args)
        self.code.append(f"ret i64 {0 if result == NONE else result}")
        return self._module_of(method)

    def text_that_hands_over(self, method: FunctionType, position: Any, reason: str) -> str:
        self.hand_overs.append((position, reason))
        self.code = [f"ret i64 {-len(self.hand_overs)}"]
        return self._module_of(method)

    def _module_of(self, method: FunctionType) -> str:
        numbers = [f"i64 {number}" for number in _numbers_of(method)]
        return self.module(["ptr %fields", "ptr %scratch", *numbers])

    def call(self, function: Any, /, *arguments: Value, **keywords: Value) -> Value:
        return self.split(partial(self._call, arguments, keywords), self.wrapped(function))

    def _call(self, arguments: Any, keywords: dict[str, Value], function: Value) -> Value:
        if function.type is MethodType:
            return self.call(*function.parts, *arguments, **keywords)
        if isinstance(function, Site) and function.type is FunctionType and function in self.state:
            return self.makers[function](arguments, keywords)
        self.require(isinstance(function, Known))
        target = function.value
        if function.type in BUILT_IN_METHODS:
            self.require(arguments and (target is list.sort or not keywords))
            return self.split(
                partial(self._call_method, target, arguments[1:], keywords), arguments[0]
            )
        self.require(function.type in CALLABLE_TYPES)
        if result := hints.marked_call(self, target, arguments, keywords):
            return result
        if type(target) is EnumType and not keywords:
            return self.call(library.enum_member, function, *arguments)
        return self._call_stand_in(target, arguments, keywords)

    def _call_method(self, method: Any, others: Any, keywords: Any, owner: Value) -> Value:
        """A method of a built-in type. A subclass could change what its stand-in relies on."""
        is_known_subclass = is_simple(owner.type) or owner.type is Numbering
        is_of_its_type = owner.type is method.__objclass__ or (
            is_known_subclass and issubclass(owner.type, method.__objclass__)
        )
        self.require(is_of_its_type)
        if are_constants(owner, *others) and method not in printing.FORMS:
            return self.fold(method, owner, *others)
        return self._call_stand_in(method, (owner, *others), keywords)

    def _call_stand_in(self, target: Any, arguments: Any, keywords: dict[str, Value]) -> Value:
        if form := (TRUSTED_FORMS if self.context.is_trusted else FORMS).get(target):
            try:
                signature_of(form).bind(self, *arguments, **keywords)
            except TypeError:
                self.hand_over()
            return self.split(partial(self._use, form, [*keywords]), *arguments, *keywords.values())
        return self._inline(IN_PYTHON.get(target, target), arguments, keywords)

    def _use(self, form: Any, names: list[str], *given: Value) -> Value:
        first = len(given) - len(names)
        return form(self, *given[:first], **dict(zip(names, given[first:], strict=True))) or NONE

    def _inline(self, function: Any, arguments: Any, keywords: dict[str, Value]) -> Value:
        self.require(type(function) is FunctionType)
        is_trusted, outer = self.options.is_trusted(function), self.context
        is_library = str(function.__globals__.get("__name__")).startswith("wator.compiler.")
        is_users = not (is_trusted or is_library)
        for name in ("__code__", "__defaults__", "__kwdefaults__") if is_users else ():
            self.assumptions.note(function, name)
        if is_users and function.__kwdefaults__ is not None:
            self.assumptions.note_contents(function.__kwdefaults__)
        if not (node := definition_of(function, verify=is_users)):
            code = function.__code__
            where = code.co_filename, ast.Name(code.co_name, lineno=code.co_firstlineno)
            self.position = self.position or where
            self.hand_over("is not in a file that is as it was when it ran")
        if is_users and outer.calls.count(node) >= MOST_RECURSION:
            self.hand_over("calls itself too deeply")
        is_exempt = is_trusted and "UNCHECKED_ARITHMETIC" in function.__globals__
        is_checked = outer.is_checked if is_library else self.options.has_guards and not is_exempt
        definition = (function.__code__.co_filename, node) if is_users else outer.definition
        context = Context((*outer.calls, node), is_trusted, is_users, is_checked, definition)
        return FunctionFrame(self, function, context).call(function, node, arguments, keywords)


def _numbers_of(method: FunctionType) -> list[Scalar]:
    return [Scalar(int, f"%given{n}") for n in range(1, method.__code__.co_argcount)]


def translate(cls: type, method: str, options: Options) -> tuple[str, Translation]:
    """A method as LLVM text, with the pass that made it. If it is too much, it only hands over."""
    function, guesses, limit = getattr(cls, method), Guesses(), sys.getrecursionlimit()
    sys.setrecursionlimit(limit + EXTRA_DEPTH)
    try:
        while True:  # the budget ends it
            translation = Translation(options, guesses, cls)
            text = translation.text_of(function)
            if translation.guessed_right and translation.assumptions.hold():
                return text, translation
    except TooLarge as cause:
        position, reason = cause.args
    except RecursionError:
        position, reason = guesses.budget.too_large().args
    finally:
        sys.setrecursionlimit(limit)
    translation = Translation(options, Guesses(), cls)
    return translation.text_that_hands_over(function, position, reason), translation
