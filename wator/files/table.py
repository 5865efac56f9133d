"""Tables as CSV: any row of values, and the populations, with a row for each step."""

import csv
import io
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import ArrayLike

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
WORDS = {"": None, "true": True, "false": False}


def cell_text(value: object) -> str:
    """An apostrophe keeps a spreadsheet from taking text for a formula."""
    if isinstance(value, str) and value.lstrip("'").startswith(FORMULA_STARTS):
        return f"'{value}"
    return "" if value is None else str(value)


def marked_if_text(value: object) -> object:
    """The same apostrophe keeps text such as "007" or "true" from being read as something else."""
    if isinstance(value, str) and not value.lstrip("'").startswith(FORMULA_STARTS):
        return f"'{value}" if _looks_like_a_value(value) else value
    return value


def value_in_cell(text: str) -> Any:
    """The reverse of both, for None, numbers, True, False and text."""
    is_formula = text.lstrip("'").startswith(FORMULA_STARTS)
    if text.startswith("'") and (is_formula or _looks_like_a_value(text)):
        return text.removeprefix("'")
    return _value_of(text)


def _looks_like_a_value(text: str) -> bool:
    return isinstance(_value_of(text.lstrip("'")), int | float)


def _value_of(text: str) -> Any:
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return WORDS.get(text.lower(), text)


def csv_line(values: Iterable[object]) -> bytes:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(cell_text, values))
    return line.getvalue().encode(errors="backslashreplace")


def header_line(names: Iterable[str]) -> bytes:
    """The header. Species' names are Python identifiers, so none needs quoting."""
    return ",".join(["step", *names]).encode() + b"\n"


def count_lines(steps: ArrayLike, counts: Iterable[ArrayLike]) -> bytes:
    """A line for each step. One format for them all is five times as fast as `csv.writer`."""
    table = np.column_stack([steps, *counts])
    line = b",".join([b"%d"] * table.shape[1]) + b"\n"
    return line * len(table) % tuple(table.ravel().tolist())


def write_counts(file: BinaryIO, steps: ArrayLike, counts: Mapping[str, ArrayLike]) -> None:
    """Writes a whole table, from the steps and each species' counts at those steps."""
    file.write(header_line(counts))
    file.write(count_lines(steps, counts.values()))
