"""Calling one of Python's own C functions from machine code: slow, but exactly Python's answer."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from types import GeneratorType
from typing import Any

from wator.compiler import arithmetic, operations
from wator.compiler.assembly import Barrier
from wator.compiler.flow import Flow
from wator.compiler.values import Scalar, Value

OBJECTS: dict[str, Any] = {}  # by the symbol under which machine code knows them
MATH_LIBRARY = {"win32": "ucrtbase", "darwin": None}.get(sys.platform, "libm.so.6")

_READERS = {float: ("double", "PyFloat_AsDouble"), int: ("i64", "PyLong_AsLongLong")}


def address_of(symbol: str) -> int | None:
    """Of a Python object, a function of Python's, or one of the C library that Python uses."""
    if symbol in OBJECTS:
        return id(OBJECTS[symbol])
    home = ctypes.pythonapi if symbol.startswith("Py") else ctypes.CDLL(MATH_LIBRARY)
    return ctypes.cast(getattr(home, symbol), ctypes.c_void_p).value


def _api(flow: Flow, result: str, name: str, *arguments: str) -> str:
    """Calls a function of Python's C API, and returns the result's type and register."""
    register = flow.assembly.name()
    text = flow.assembly.call_text(result, name, *arguments)
    flow.assembly.add(Barrier(text if result == "void" else f"{register} = {text}"))
    return f"{result} {register}"


def add_number(flow: Flow, target: str, value: Value) -> None:
    """Appends a number, or a list of them, to a Python list."""
    if value.type is float:
        item = _api(flow, "ptr", "PyFloat_FromDouble", f"double {value}")
    elif value.type in (list, tuple):
        item = _api(flow, "ptr", "PyList_New", "i64 0")
        operations.each(flow, value, partial(flow.split, partial(add_number, flow, item)))
    else:
        item = _api(flow, "ptr", "PyLong_FromLongLong", f"i64 {arithmetic.as_int(flow, value)}")
    _api(flow, "i32", "PyList_Append", target, item)
    _api(flow, "void", "Py_DecRef", item)


@contextmanager
def holding_python(flow: Flow) -> Iterator[None]:
    """Meanwhile, the machine code holds Python's global lock."""
    lock = _api(flow, "i32", "PyGILState_Ensure")
    release = flow.assembly.call_text("void", "PyGILState_Release", lock)
    flow.assembly.before_returning = release
    try:
        yield
    finally:
        flow.assembly.before_returning = ""
    flow.assembly.add(Barrier(release))


def ask_python(flow: Flow, function: partial[Any], result: type, *arguments: Value) -> Value:
    keywords = [f"{name}={value!r}" for name, value in sorted(function.keywords.items())]
    symbol = ".".join(["python", function.func.__name__, *keywords])
    OBJECTS.setdefault(symbol, function)
    flow.assembly.declared[f'@"{symbol}" = external global i8'] = None
    given = [flow.call(list, x) if x.type is GeneratorType else x for x in arguments]
    with holding_python(flow):
        listed = _api(flow, "ptr", "PyList_New", "i64 0")
        for argument in given:
            add_number(flow, listed, argument)
        packed = _api(flow, "ptr", "PyList_AsTuple", listed)
        answer = _api(flow, "ptr", "PyObject_CallObject", f'ptr @"{symbol}"', packed)
        form, reader = _READERS.get(result, _READERS[int])
        number = _api(flow, form, reader, answer).split()[1]  # with no answer, this sets an error
        error = _api(flow, "ptr", "PyErr_Occurred")
        _api(flow, "void", "PyErr_Clear")
        for reference in (listed, packed, answer):
            _api(flow, "void", "Py_DecRef", reference)
    has_answer = flow.assembly.emit(bool, f"icmp eq {error}, null")
    flow.check(has_answer, "has no answer that fits", always=True)
    return operations.truth(flow, Scalar(int, number)) if result is bool else Scalar(result, number)
