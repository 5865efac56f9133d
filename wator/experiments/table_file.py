"""A sweep's table in a CSV file, from which the same sweep can go on, or gain more runs.

The file holds nothing but the table, and a digest beside it tells what made it. As the table may
have been edited, every row's settings, seed and step are checked too, and its first and last runs
are run again. With no digest to go by, all its runs are.
"""

import csv
import io
import json
import math
import os
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

import wator
from wator.errors import UserError, notices
from wator.experiments.design import MAX_RUNS, Row, Sweep
from wator.experiments.digest import Digest
from wator.experiments.run import EXTINCT
from wator.files.disk import (
    FilePath,
    atomic_write,
    check_writable,
    failing_to_write,
    maybe_open_elsewhere,
    read_text,
)
from wator.files.table import cell_text, csv_line, marked_if_text, value_in_cell

DIGEST_ENDING = ".digest"
SAME_NUMBER = 1e-14  # a spreadsheet saves 15 digits
OTHER_SEPARATORS = {";": "semicolons", "\t": "tabs"}
FITS_A_CELL = (type(None), bool, int, float, str)


class TableFile:
    """Nothing is written until all that the file holds has been found to be this sweep's."""

    def __init__(self, path: FilePath, design: Sweep) -> None:
        """If the sweep was given no seed, it takes the file's."""
        check_writable(path, ".csv")
        for name in design.axes.parameters:
            if not all(type(value) in FITS_A_CELL for value in design.axes.values[name]):
                way_out = "vary a number or a name that stands for it, or leave out `out`"
                raise UserError(f"{name} has a value that a cell of {path} cannot hold: {way_out}")
        self._path = Path(path)
        self._design = design
        self._file: BinaryIO | None = None
        self._whole_bytes = 0
        self._digest = DigestFile(self._path, design)
        lines = self._read()
        changes = self._digest.changes()
        if lines and changes:
            self._refuse(f"there is a change in {changes[0]}")
        self._runs = self._by_run(lines)
        self.runs_begun = list(self._runs)  # their numbers, in the order of the file
        self._has_digest = bool(lines) and changes is not None
        if self._has_digest:
            self.runs_to_repeat = list(dict.fromkeys([self.runs_begun[0], self.runs_begun[-1]]))
        else:
            self.runs_to_repeat = self.runs_begun

    def continued(self, runs: Iterator[list[Row]]) -> Iterator[list[Row]]:
        """Every run of the sweep, given those to repeat and then the new ones."""
        missing: list[Row] = []
        if self._runs and not self._has_digest:
            notices.warning("No digest vouches for %s, so its runs are repeated.", self._path)
        for number in self.runs_to_repeat:
            old = self._runs[number]
            rows = next(runs)
            missing = rows[len(old) :]
            self._runs[number] = rows
            is_cut_short = missing and number != self.runs_begun[-1]
            if len(old) > len(rows) or is_cut_short or not all(map(_is_same_row, old, rows)):
                self._refuse(f"the run with seed {rows[0]['seed']} comes out differently")
        if self._runs:
            done = len(self._runs)
            total = len(self._design)
            notices.warning("%s has %s of the %s runs.", self._path, f"{done:,}", f"{total:,}")
            self._write_digest()
        self._append(missing)
        for number in self._design:
            if number in self._runs:
                yield self._runs[number]
            else:
                rows = next(runs)
                self._append(rows)
                yield rows
        next(runs, None)  # which lets the workers finish
        if self._file and self.runs_begun != list(islice(self._design, len(self.runs_begun))):
            self._put_in_order()

    def _put_in_order(self) -> None:
        """Added runs go to the end of the file, so that a kill loses none. Now they move up."""
        self.close()
        runs = self._by_run(self._read())
        with maybe_open_elsewhere(), atomic_write(self._path) as file:
            file.write(csv_line(self._design.columns))
            for number in self._design:
                file.writelines(csv_line(self._cells_of(row)) for row in runs[number])

    def close(self) -> None:
        if self._file:
            with failing_to_write(self._path), self._file:
                os.fsync(self._file.fileno())
            self._file = None

    def _write_digest(self) -> None:
        if not self._has_digest:
            self._digest.write()
            self._has_digest = True

    def _append(self, rows: list[Row]) -> None:
        if not rows:
            return
        lines = [csv_line(self._cells_of(row)) for row in rows]
        with failing_to_write(self._path), maybe_open_elsewhere():
            if self._file is None:
                self._file = self._path.open("ab")
                self._write_digest()
                self._file.truncate(self._whole_bytes)
                if not self._whole_bytes:
                    self._file.write(csv_line(self._design.columns))
            self._file.writelines(lines)
            self._file.flush()

    def _cells_of(self, row: Row) -> list[Any]:
        """Only what will come back from the file as it was."""
        cells = dict(row)
        for name in self._design.plan.measures:
            if type(row[name]) not in FITS_A_CELL:
                what = f"the measure {name!r} gave a value of type {type(row[name]).__name__}"
                way_out = "return a number or text, with a measure for each, or leave out `out`"
                raise UserError(f"{what}, which a cell of {self._path} cannot hold: {way_out}")
            cells[name] = marked_if_text(row[name])
        return list(cells.values())

    def _read(self) -> list[list[str]]:
        """The whole rows. A kill may have cut the last line short."""
        with failing_to_write(self._path), maybe_open_elsewhere():
            data = self._path.read_bytes() if self._path.exists() else b""
        if csv_line(self._design.columns).startswith(data):
            return []
        self._whole_bytes = data.rfind(b"\n") + 1
        csv.field_size_limit(max(csv.field_size_limit(), min(len(data), 2**31 - 1)))
        try:
            text = io.StringIO(data[: self._whole_bytes].decode("utf-8-sig"), newline="")
            lines = [cells for cells in csv.reader(text) if "".join(cells).strip()]
        except (UnicodeDecodeError, csv.Error):
            self._refuse("it is not CSV in UTF-8")
        if lines[:1] != [[cell_text(name) for name in self._design.columns]]:
            self._check_separator(text.getvalue())
            self._refuse(f"its first line is not {','.join(self._design.columns):.200}")
        return lines[1:]

    def _check_separator(self, text: str) -> None:
        """Where 0,5 is a half, a spreadsheet saves "CSV" with semicolons."""
        header = text.partition("\n")[0].replace('"', "")
        for separator, name in OTHER_SEPARATORS.items():
            if f"seed{separator}steps" in header:
                way_out = "Save it with commas between them, and points in its numbers"
                raise UserError(f"{self._path} has {name} between its cells. {way_out}.")

    def _by_run(self, lines: list[list[str]]) -> dict[int, list[Row]]:
        design = self._design
        table = [self._row_from(cells, place) for place, cells in enumerate(lines, start=1)]
        lowest_seed = min((row["seed"] for row in table), default=design.first_seed)
        if design.may_start_at(lowest_seed):
            design.first_seed = lowest_seed
        runs: dict[int, list[Row]] = {}
        for place, row in enumerate(table, start=1):
            number = row["seed"] - design.first_seed
            is_apart = number in runs and number != next(reversed(runs))
            if is_apart or not 0 <= number < MAX_RUNS:
                self._refuse(f"row {place} has seed {row['seed']}, which does not belong there")
            if number >= len(design):
                self._refuse(f"it has more than {len(design):,} runs, or other seeds")
            for name, value in zip(design.columns, design.label(number), strict=False):
                if not _is_same(row[name], value):
                    self._refuse(f"row {place} has {name} {row[name]!s:.40}, not {value}")
                row[name] = value
            runs.setdefault(number, []).append(row)
        for rows in list(runs.values())[:-1]:
            if not self._has_planned_steps(rows):
                self._refuse(f"the run with seed {rows[0]['seed']} has other steps")
        return runs

    def _row_from(self, cells: list[str], place: int) -> Row:
        if len(cells) != len(self._design.columns):
            self._refuse(f"row {place} has {len(cells)} cells")
        row = dict(zip(self._design.columns, map(value_in_cell, cells), strict=True))
        if type(row["seed"]) is not int:
            self._refuse(f"the seed in row {place}, {row['seed']!s:.40}, is no whole number")
        return row

    def _has_planned_steps(self, rows: list[Row]) -> bool:
        plan = self._design.plan
        steps = [row["steps"] for row in rows]
        planned = list(islice(plan.row_steps(), len(rows)))
        if steps[:-1] != planned[:-1] or len(rows) > len(planned) or type(steps[-1]) is not int:
            return False
        first = self._design.first_step
        if plan.until == EXTINCT and first is not None:
            ends = [rows[-1][f"{kind.__name__}_extinct"] for kind in plan.species]
            if any(type(end) is int and first < end < first + steps[-1] for end in ends):
                return False
        return steps[-1] <= planned[-1] if plan.until else steps[-1] == planned[-1] == plan.steps

    def _refuse(self, reason: str) -> NoReturn:
        way_out = "Choose another name, or move that file away"
        what = f"{self._path} is not from this sweep, or has been edited"
        raise UserError(f"{what}: {reason}. {way_out}.") from None


def _is_same_row(read: Row, new: Row) -> bool:
    return all(map(_is_same, read.values(), new.values()))


def _is_same(read: Any, new: Any) -> bool:
    read, new = (value_in_cell(cell_text(each)) for each in (read, new))
    if isinstance(read, int | float) and isinstance(new, float):
        return math.isclose(read, new, rel_tol=SAME_NUMBER) or str(read) == str(new)  # or NaN
    return bool(read == new)


class DigestFile:
    """The small file beside a table, which tells what code and settings made its rows.

    It is JSON, with an entry for each part of the sweep, so that a refusal can name the part.
    """

    def __init__(self, table: Path, design: Sweep) -> None:
        self._path = table.with_name(table.name + DIGEST_ENDING)
        python = f"{sys.version_info.major}.{sys.version_info.minor}"
        self._entries = {"Wator's version": wator.__version__, "Python's version": python}
        with design.first_ocean().own_variables():  # and not as some earlier run left them
            digests = {part: Digest(value) for part, value in design.parts().items()}
        self._entries |= {part: digest.text for part, digest in digests.items()}
        self._unreadable = [
            f"the {kind} in {part}" for part, each in digests.items() for kind in each.unreadable
        ]

    def write(self) -> None:
        if self._unreadable:
            result = "so after an interruption this sweep would have to repeat its runs"
            notices.warning("Wator cannot compare %s, %s.", self._unreadable[0], result)
        with atomic_write(self._path) as file:
            file.write(json.dumps(self._entries, indent=2).encode() + b"\n")

    def changes(self) -> list[str] | None:
        """The parts of the sweep that differ from those that made the table. None if unknown."""
        try:
            saved = json.loads(read_text(self._path))
            changed = [part for part, text in self._entries.items() if saved[part] != text]
        except (OSError, ValueError, TypeError, KeyError):
            return None
        return None if self._unreadable and not changed else changed
