"""The list of a class, as a course site exports it or a teacher types it."""

import csv
import io
from pathlib import Path
from typing import NamedTuple

from wator.activities.submissions import Student, squeezed
from wator.errors import UserError
from wator.files.disk import DiskError, read_text
from wator.files.table import value_in_cell

# Headings, squeezed.
WHOLE_NAMES = ("student", "name", "fullname", "studentname", "students", "names")
FIRST_NAMES = ("firstname", "first", "givenname")
LAST_NAMES = ("lastname", "last", "surname", "familyname")
LOGINS = ("username", "login", "sisloginid", "email", "emailaddress", "id", "sid", "idnumber")
NO_STUDENTS = ("pointspossible",)  # a row of a Canvas gradebook
SEPARATORS = ",;\t"


class Enrolled(NamedTuple):
    name: str
    spellings: frozenset[str]  # all that a file of theirs may be named by, squeezed
    number: str = ""  # Canvas's

    def has_number_of(self, student: Student) -> bool:
        return bool(self.number) and self.number == student.number and self.may_be(student)

    def has_name_of(self, student: Student) -> bool:
        return self.name == student.given_name

    def may_be(self, student: Student) -> bool:
        return (squeezed(student.given_name) or student.given_name) in self.spellings


def read_roster(path: Path) -> list[Enrolled]:
    """It has a heading over the names, or else it is only names, one on each line."""
    try:
        text = read_text(path)
        tables = [_rows_in(text, separator) for separator in SEPARATORS]
        headed = [people for people in map(_under_headings, tables) if people is not None]
        enrolled = headed[0] if headed else _only_names(tables)
        if not enrolled:
            raise UserError("it has no names in it")
    except (UserError, csv.Error) as error:
        raise UserError(f"{path}: {error}") from None
    except OSError as error:
        raise DiskError(f"{path}: {error.strerror}") from None
    return enrolled


def _rows_in(text: str, separator: str) -> list[list[str]]:
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    cleaned = [[" ".join(cell.split()) for cell in row] for row in rows]
    return [row for row in cleaned if any(cell.strip(SEPARATORS) for cell in row)]


def _under_headings(rows: list[list[str]]) -> list[Enrolled] | None:
    """A title may stand above the headings."""
    for index, row in enumerate(rows):
        headings = [squeezed(cell) for cell in row]
        is_a_name = headings == ["sid"]  # in a list of names, Sid is no student's number
        if set(headings) & {*WHOLE_NAMES, *FIRST_NAMES, *LAST_NAMES, *LOGINS} and not is_a_name:
            below = [cells for cells in rows[index + 1 :] if cells != row]
            if len(row) == 1:  # then a comma is a part of a name
                below = [[", ".join(filter(None, cells))] for cells in below]
            people = [_enrolled(dict(zip(headings, cells, strict=False))) for cells in below]
            return [each for each in people if each.name and squeezed(each.name) not in NO_STUDENTS]
    return None


def _only_names(tables: list[list[list[str]]]) -> list[Enrolled]:
    has_columns = any(any(row[1:]) for rows in tables for row in rows)
    if has_columns:
        raise UserError("which column has the names? Put the heading `student` above it")
    return [_enrolled({"student": row[0]}) for row in tables[0]]


def _enrolled(cells: dict[str, str]) -> Enrolled:
    def under(headings: tuple[str, ...]) -> str:
        return next((_as_typed(cells[each]) for each in headings if cells.get(each)), "")

    logins = [cells[heading].partition("@")[0] for heading in LOGINS if cells.get(heading)]
    in_parts = f"{under(FIRST_NAMES)} {under(LAST_NAMES)}".strip()
    name = under(WHOLE_NAMES) or in_parts or under(LOGINS)
    # Canvas puts the last name first, and any word may be where that begins.
    words = name.replace(",", " ").split()
    orders = ["".join(words[start:] + words[:start]) for start in range(len(words))]
    spellings = {squeezed(each) or each for each in (name, in_parts, *orders, *logins) if each}
    return Enrolled(name, frozenset(spellings), cells.get("id", ""))


def _as_typed(cell: str) -> str:
    """So that a gradebook of ours serves as a roster."""
    return str(value_in_cell(cell)) if cell.startswith("'") else cell


def match(roster: list[Enrolled], students: list[Student]) -> dict[Student, int]:
    """Each student's place on the roster. Where two could be meant, it does not guess."""
    places: dict[Student, int] = {}
    for fits in (Enrolled.has_number_of, Enrolled.has_name_of, Enrolled.may_be):
        free = [place for place in range(len(roster)) if place not in places.values()]
        waiting = [student for student in students if student not in places]
        pairs = [(s, place) for s in waiting for place in free if fits(roster[place], s)]
        for student, place in pairs:
            rivals = [pair for pair in pairs if pair[0] is student or pair[1] == place]
            if len(rivals) == 1:
                places[student] = place
    return places
