"""Where translation starts, and what each call becomes. Every function is written out in place."""

import sys
from enum import EnumType
from functools import partial
from types import FunctionType, MethodDescriptorType, MethodType, WrapperDescriptorType
from typing import Any

from wator.compiler import built_ins, dicts, library, machine_forms, math_module, printing
from wator.compiler.flow import Context, Guesses, HandOver, TooLarge
from wator.compiler.objects import Assumptions, Objects, Options
from wator.compiler.sources import definition_of, signature_of
from wator.compiler.statements import FunctionFrame
from wator.compiler.values import BLANK, NONE, Known, Scalar, Site, Value, are_constants

MOST_PASSES = 24
MOST_RECURSION = 4
EXTRA_DEPTH = 3000  # each call or branch of a turn is dozens of calls in here

# What stands in for Python's own functions: Python to write out in place, or else a form, which
# takes the translation and the arguments, and adds instructions.
IN_PYTHON = library.IN_PYTHON | dicts.IN_PYTHON | math_module.IN_PYTHON
FORMS = built_ins.FORMS | dicts.FORMS | math_module.FORMS | printing.FORMS | machine_forms.ARRAYS


class Translation(Objects):
    """One pass over a method."""

    def __init__(self, cls: type, options: Options, guesses: Guesses) -> None:
        super().__init__(guesses, options.has_guards, options.selects)
        self.assumptions, self.options = Assumptions(options.stand_in), options
        self.record, self.makers = self.site(cls), {}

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
        if not (isinstance(function, Known) and function.type.__hash__):
            self.hand_over()
        target = function.value
        is_method = function.type in (MethodDescriptorType, WrapperDescriptorType)
        if is_method and are_constants(*arguments) and not keywords:
            return self.fold(target, *arguments)
        if self.context.is_trusted:
            if hasattr(target, "on_constants"):
                return self.split(partial(self._on_constants, target), *arguments)
            target = target.__wrapped__ if hasattr(target, "cache_info") else target
        if form := self._form_of(target):
            try:
                signature_of(form).bind(self, *arguments, **keywords)
            except TypeError:
                self.hand_over()
            return self.split(partial(self._use, form, [*keywords]), *arguments, *keywords.values())
        if hasattr(target, "quick_for") and arguments and type(arguments[-1]) is Scalar:
            test, *cases = self.selected.get(arguments[-1], [None])
            if Known(target.quick_for) in cases and BLANK not in cases:
                first = partial(self.call, target, *arguments[:-1], **keywords)
                return self.branch(test, *(partial(first, case) for case in cases))
        return self._inline(IN_PYTHON.get(target, target), arguments, keywords)

    def _form_of(self, target: Any) -> Any:
        if type(target) is EnumType:
            return partial(built_ins.enum_member, target)
        return FORMS.get(target) or (self.context.is_trusted and machine_forms.FORMS.get(target))

    def _use(self, form: Any, names: list[str], *given: Value) -> Value:
        first = len(given) - len(names)
        return form(self, *given[:first], **dict(zip(names, given[first:], strict=True))) or NONE

    def _on_constants(self, function: Any, *given: Value) -> Value:
        return self.split(partial(self.answer, function), *map(self.as_constants, given))

    def _inline(self, function: Any, arguments: Any, keywords: dict[str, Value]) -> Value:
        if type(function) is not FunctionType:
            self.hand_over()
        is_trusted, outer = self.options.is_trusted(function), self.context
        is_library = str(function.__globals__.get("__name__")).startswith("wator.compiler.")
        is_users = not (is_trusted or is_library)
        for name in ("__code__", "__defaults__", "__kwdefaults__") if is_users else ():
            self.assumptions.note(function, name)
        if not (node := definition_of(function, verify=is_users)):
            self.position = self.position or (function.__code__.co_filename, function.__code__)
            self.hand_over("is not in a file that is as it was when it ran")
        if is_users and outer.calls.count(node) >= MOST_RECURSION:
            self.hand_over("calls itself too deeply")
        is_exempt = is_trusted and "UNCHECKED_ARITHMETIC" in function.__globals__
        is_checked = outer.is_checked if is_library else self.has_guards and not is_exempt
        context = Context((*outer.calls, node), is_trusted, is_users, is_checked)
        return FunctionFrame(self, function, context).call(function, node, arguments, keywords)


def translate(cls: type, method: str, options: Options) -> tuple[str, Translation]:
    """A method as LLVM text, with the pass that made it. Raises TooLarge if there is too much."""
    guesses, limit = Guesses(), sys.getrecursionlimit()
    sys.setrecursionlimit(limit + EXTRA_DEPTH)
    try:
        for _ in range(MOST_PASSES):
            translation = Translation(cls, options, guesses)
            text = translation.text_of(getattr(cls, method))
            if translation.guessed_right and translation.assumptions.hold():
                return text, translation
    except RecursionError:
        pass
    finally:
        sys.setrecursionlimit(limit)
    raise TooLarge
