"""Where translation starts, and what each call becomes. Every function is written out in place."""

import ast
import sys
from enum import EnumType
from functools import partial
from types import FunctionType, MethodDescriptorType, MethodType, WrapperDescriptorType
from typing import Any

from wator.compiler import hints, library, machine_forms
from wator.compiler.flow import Context, Guesses, HandOver, Options
from wator.compiler.objects import Objects
from wator.compiler.sources import definition_of, signature_of
from wator.compiler.statements import FunctionFrame
from wator.compiler.tables import FORMS, IN_PYTHON, TRUSTED_FORMS
from wator.compiler.values import NONE, Known, Scalar, Site, Value, are_constants

MOST_RECURSION = 4
EXTRA_DEPTH = 3000  # each call or branch of a turn is dozens of calls in here


class Translation(Objects):
    """One pass over a method."""

    def text_of(self, method: FunctionType) -> str:
        """An LLVM function of the packed fields, scratch memory, and the method's whole numbers."""
        machine_forms.load_fields(self)
        machine_forms.start_turn(self)
        numbers = [Scalar(int, f"%given{n}") for n in range(1, method.__code__.co_argcount)]
        try:
            result = self.call(method, self.record, *numbers)
            self.code.append(f"ret i64 {0 if result == NONE else result}")
        except HandOver as cause:
            self.hand_overs.append(cause.args)
            self.code = [f"ret i64 {-len(self.hand_overs)}"]
        return self.module(["ptr %fields", "ptr %scratch", *(f"i64 {n}" for n in numbers)])

    def call(self, function: Any, /, *arguments: Value, **keywords: Value) -> Value:
        return self.split(partial(self._call, arguments, keywords), self.wrapped(function))

    def _call(self, arguments: Any, keywords: dict[str, Value], function: Value) -> Value:
        if function.type is MethodType:
            return self.call(*function.parts, *arguments, **keywords)
        if isinstance(function, Site) and function.type is FunctionType and function in self.state:
            return self.makers[function](arguments, keywords)
        self.require(isinstance(function, Known) and function.type.__hash__)
        target = function.value
        is_method = function.type in (MethodDescriptorType, WrapperDescriptorType)
        if is_method and are_constants(*arguments) and not keywords:
            return self.fold(target, *arguments)
        if result := hints.marked_call(self, target, arguments, keywords):
            return result
        if type(target) is EnumType and not keywords:
            return self.call(library.enum_member, function, *arguments)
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
        if not (node := definition_of(function, verify=is_users)):
            code = function.__code__
            where = code.co_filename, ast.Name(code.co_name, lineno=code.co_firstlineno)
            self.position = self.position or where
            self.hand_over("is not in a file that is as it was when it ran")
        if is_users and outer.calls.count(node) >= MOST_RECURSION:
            self.hand_over("calls itself too deeply")
        is_exempt = is_trusted and "UNCHECKED_ARITHMETIC" in function.__globals__
        is_checked = outer.is_checked if is_library else self.options.has_guards and not is_exempt
        context = Context((*outer.calls, node), is_trusted, is_users, is_checked)
        return FunctionFrame(self, function, context).call(function, node, arguments, keywords)


def translate(cls: type, method: str, options: Options) -> tuple[str, Translation]:
    """A method as LLVM text, with the pass that made it. Raises TooLarge if there is too much."""
    guesses, limit = Guesses(), sys.getrecursionlimit()
    sys.setrecursionlimit(limit + EXTRA_DEPTH)
    try:
        while True:  # Flow limits the work
            translation = Translation(options, guesses, cls)
            text = translation.text_of(getattr(cls, method))
            if translation.guessed_right and translation.assumptions.hold():
                return text, translation
    finally:
        sys.setrecursionlimit(limit)
