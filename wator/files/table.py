"""Tables as CSV: any row of values, and the populations, with a row for each step."""

import codecs
import csv
import io
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import ArrayLike

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
MOST_DIGITS_SHOWN = 11  # a spreadsheet writes more as 1.23457E+11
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


def printable(text: str) -> str:
    """A student's text, with nothing in it that a terminal would obey."""
    return "".join(each if each.isprintable() or each == "\n" else "?" for each in text)


def printable_row(*cells: str) -> bytes:
    return csv_line(printable(cell).replace("\n", " ").strip() for cell in cells)


def name_cell(name: str) -> str:
    """Keeps a spreadsheet from making 7 of a student called 007. It leaves 4821 as it is."""
    is_safe = name.isdecimal() and not name.startswith("0") and len(name) <= MOST_DIGITS_SHOWN
    return name if is_safe or name.isalpha() else str(marked_if_text(name))


def for_a_spreadsheet(table: bytes) -> bytes:
    """Without this mark at its start, Excel garbles a name such as Zoë."""
    return table if table.isascii() else codecs.BOM_UTF8 + table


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
