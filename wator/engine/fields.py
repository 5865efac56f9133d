"""An object's annotated attributes, as the record that compiled code has in place of `self`."""

import struct
from functools import cache
from typing import Any, ClassVar

import numpy as np


class Record:
    """What a direct subclass annotates as a number or an array is handed to compiled code."""

    _constant_fields: ClassVar[dict[str, Any]] = {}  # it is compiled for these values only
    _asked_about: ClassVar[tuple[str, ...]] = ()  # the arrays that `asks_about` names


@cache
def fields_of(cls: type) -> dict[str, Any]:
    """Each field's name and type. An array's type is the name of its items', such as "uint8"."""
    fields = {}
    for owner in reversed(cls.__mro__):
        if Record not in owner.__bases__:
            continue
        for name, annotation in owner.__annotations__.items():
            if hasattr(annotation, "__metadata__"):
                fields[name] = annotation.__metadata__[0]
            elif annotation in (int, float, bool):
                fields[name] = annotation
    return fields


class PackedFields:
    """The record, eight bytes a field. It keeps alive the arrays that it points into."""

    def __init__(self, cls: type, values: dict[str, Any]) -> None:
        words = []
        for name, kind in fields_of(cls).items():
            value = values.get(name, 0)
            if isinstance(value, np.ndarray):
                assert value.dtype == kind and value.flags.c_contiguous, name
                value = value.ctypes.data
            words.append(struct.pack("d" if kind is float else "q", value))
        self._values = values
        self._words = np.frombuffer(b"".join(words), np.int64)
        self.address = self._words.ctypes.data


def plain_object(cls: Any, values: dict[str, Any]) -> Any:
    """An instance with the same fields. A memoryview, unlike an array, gives Python's own ints."""
    instance = object.__new__(cls)
    for name in fields_of(cls):
        value = values.get(name, 0)
        vars(instance)[name] = value.reshape(-1).data if isinstance(value, np.ndarray) else value
    return instance
