"""CSV lines in which students' text stays text."""

import csv
import io

FORMULA_STARTS = ("=", "+", "-", "@")


def printable(text: str) -> str:
    """With nothing in it that a terminal would obey."""
    return "".join(each if each.isprintable() or each == "\n" else "?" for each in text)


def csv_line(*cells: str) -> bytes:
    """A spreadsheet would run a cell that starts as a formula does, so that gets a ' before it."""
    plain = (printable(cell).replace("\n", " ") for cell in cells)
    safe = [f"'{cell}" if cell.lstrip().startswith(FORMULA_STARTS) else cell for cell in plain]
    csv.writer(line := io.StringIO(), lineterminator="\n").writerow(safe)
    return line.getvalue().encode()
