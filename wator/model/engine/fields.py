"""An object's annotated attributes, as the record that compiled code has in place of `self`."""

import struct
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wator.model.direction import Direction
from wator.model.errors import is_built_in
from wator.model.location import Location

TYPE_NAMES = {
    int: "int",
    Direction: "direction",
    bool: "bool",
    float: "float",
    Location: "location",
}


@cache
def fields_of(cls: type) -> dict[str, str]:
    """Each field's name and type. An array's type is that of its items, such as "uint8"."""
    fields = {}
    for owner in filter(is_built_in, reversed(cls.__mro__)):
        for name, annotation in owner.__annotations__.items():
            if hasattr(annotation, "__metadata__"):
                fields[name] = annotation.__metadata__[0]
            elif annotation in TYPE_NAMES:
                fields[name] = TYPE_NAMES[annotation]
    return fields


def packed_fields(cls: type, values: dict[str, Any]) -> NDArray[np.int64]:
    """The record, eight bytes a field. It points into the arrays, so keep them alive."""
    record = []
    for name, kind in fields_of(cls).items():
        value = values.get(name, 0)
        if isinstance(value, np.ndarray):
            assert value.dtype == kind and value.flags.c_contiguous, name
            value = value.ctypes.data
        record.append(struct.pack("d" if kind == "float" else "q", value))
    return np.frombuffer(b"".join(record), np.int64)


def plain_object(cls: Any, values: dict[str, Any]) -> Any:
    """An instance with the same fields. A memoryview, unlike an array, gives Python's own ints."""
    instance = object.__new__(cls)
    for name, value in values.items():
        vars(instance)[name] = value.reshape(-1).data if isinstance(value, np.ndarray) else value
    return instance
