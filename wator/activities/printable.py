"""Students' text, made safe for a terminal and for one line of a table."""

from wator.files.table import csv_line


def printable(text: str) -> str:
    """With nothing in it that a terminal would obey."""
    return "".join(each if each.isprintable() or each == "\n" else "?" for each in text)


def row_of(*cells: str) -> bytes:
    return csv_line(printable(cell).replace("\n", " ").strip() for cell in cells)
