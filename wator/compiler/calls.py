"""What each call becomes. Every function is written out in place."""

import ast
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

from wator.compiler import (
    built_ins,
    dicts,
    library,
    machine_forms,
    math_module,
    operations,
    printing,
)
from wator.compiler.flow import Context, Flow
from wator.compiler.frames import Frame
from wator.compiler.sources import definition_of, signature_of
from wator.compiler.values import (
    NONE,
    Compound,
    Known,
    Site,
    Value,
    are_constants,
    is_named_tuple,
    is_simple,
)
from wator.engine.primitives import Numbering

MOST_RECURSION = 4
BUILT_IN_METHODS = (MethodDescriptorType, WrapperDescriptorType)
CACHED_FUNCTION = type(cache(len))
CALLABLE_TYPES = (FunctionType, BuiltinFunctionType, CACHED_FUNCTION, partial, type, EnumType)

# What stands in for each of Python's own functions. It is Python to write out in place, or else a
# form: a function that takes the flow and the arguments, and adds instructions.
IN_PYTHON = library.IN_PYTHON | dicts.IN_PYTHON | math_module.IN_PYTHON
FORMS = built_ins.FORMS | dicts.FORMS | math_module.FORMS | printing.FORMS | machine_forms.ARRAYS
TRUSTED_FORMS = FORMS | machine_forms.PRIMITIVES | machine_forms.HINTS


def call(flow: Flow, function: Any, /, *arguments: Value, **keywords: Value) -> Value:
    return flow.split(partial(_call, flow, arguments, keywords), flow.wrapped(function))


def _call(flow: Flow, arguments: Any, keywords: dict[str, Value], function: Value) -> Value:
    if function.type is MethodType:
        return flow.call(*function.parts, *arguments, **keywords)
    if isinstance(function, Site) and function.type is FunctionType and function in flow.state:
        return flow.closures[function](arguments, keywords)
    flow.require(isinstance(function, Known))
    target = function.value
    if function.type in BUILT_IN_METHODS:
        flow.require(arguments and (target is list.sort or not keywords))
        owner, *others = arguments
        return flow.split(partial(_call_method, flow, target, others, keywords), owner)
    flow.require(function.type in CALLABLE_TYPES)
    if result := machine_forms.marked_call(flow, target, arguments, keywords):
        return result
    if type(target) is EnumType and not keywords:
        return flow.call(library.enum_member, function, *arguments)
    if is_named_tuple(target):
        return _new_named_tuple(flow, target, arguments, keywords)
    result = _call_stand_in(flow, target, arguments, keywords)
    machine_forms.note_answer(flow, target, arguments, result)
    return result


def _new_named_tuple(flow: Flow, kind: type, arguments: Any, keywords: dict[str, Value]) -> Value:
    """Python writes its __new__, which has no text to compile, and only gathers its arguments."""
    new: Any = getattr(operations.class_member(flow, kind, "__new__"), "__func__", None)
    flow.require(type(new) is FunctionType and new.__code__.co_names == ("_tuple_new",))
    flow.require(operations.class_member(flow, kind, "__init__") is object.__init__)
    _note_function(flow, new)
    try:
        bound = signature_of(new).bind(kind, *arguments, **keywords)
    except TypeError:
        flow.hand_over()
    bound.apply_defaults()
    return Compound(kind, tuple(map(flow.wrapped, bound.args[1:])))


def _call_method(flow: Flow, method: Any, others: Any, keywords: Any, owner: Value) -> Value:
    """A method of a built-in type. A subclass could change what its stand-in relies on."""
    if is_named_tuple(owner.type) and method.__objclass__ is tuple:
        owner = owner._replace(type=tuple)
    if is_simple(owner.type) or owner.type is Numbering:
        flow.require(issubclass(owner.type, method.__objclass__))
    else:
        flow.require(owner.type is method.__objclass__)
    if are_constants(owner, *others) and method not in printing.FORMS:
        return operations.fold(flow, method, owner, *others)
    return _call_stand_in(flow, method, (owner, *others), keywords)


def _call_stand_in(flow: Flow, target: Any, arguments: Any, keywords: dict[str, Value]) -> Value:
    forms = TRUSTED_FORMS if flow.context.is_trusted else FORMS
    form = forms.get(target)
    if form is None:
        return _inline(flow, IN_PYTHON.get(target, target), arguments, keywords)
    try:
        signature_of(form).bind(flow, *arguments, **keywords)
    except TypeError:
        flow.hand_over()
    return flow.split(partial(_use, flow, form, list(keywords)), *arguments, *keywords.values())


def _use(flow: Flow, form: Any, names: list[str], *given: Value) -> Value:
    """`given` ends with the values of the keywords in `names`."""
    first = len(given) - len(names)
    keywords = dict(zip(names, given[first:], strict=True))
    return form(flow, *given[:first], **keywords) or NONE


def _inline(flow: Flow, function: Any, arguments: Any, keywords: dict[str, Value]) -> Value:
    flow.require(type(function) is FunctionType)
    is_trusted = flow.options.is_trusted(function)
    outer = flow.context
    is_library = str(function.__globals__.get("__name__")).startswith("wator.compiler.")
    is_users = not (is_trusted or is_library)
    if is_users:
        _note_function(flow, function)
    node = definition_of(function, verify=is_users)
    if node is None:
        code = function.__code__
        where = code.co_filename, ast.Name(code.co_name, lineno=code.co_firstlineno)
        flow.position = flow.position or where
        flow.hand_over("is not in a file that is as it was when it ran")
    if is_users and outer.calls.count(node) >= MOST_RECURSION:
        flow.hand_over("calls itself too deeply")
    if is_library:
        is_checked = outer.is_checked
    elif is_trusted and "UNCHECKED_ARITHMETIC" in function.__globals__:
        is_checked = False
    else:
        is_checked = flow.options.has_guards
    definition = (function.__code__.co_filename, node) if is_users else outer.definition
    context = Context((*outer.calls, node), is_trusted, is_users, is_checked, definition)
    return Frame(flow, function, context).call(function, node, arguments, keywords)


def _note_function(flow: Flow, function: FunctionType) -> None:
    """A user's function can be given other code or defaults later."""
    for name in ("__code__", "__defaults__", "__kwdefaults__"):
        flow.assumptions.note(function, name)
    if function.__kwdefaults__ is not None:
        flow.assumptions.note_contents(function.__kwdefaults__)
