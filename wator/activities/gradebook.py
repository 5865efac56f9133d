"""A gradebook: which lesson each file is for, its mark, and the table and feedback that follow."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from wator.activities.activity import Activity, built_in_lessons, built_in_puzzles, find_answer
from wator.activities.answer import Answer
from wator.activities.checking import Verdict, check_files
from wator.activities.puzzles import check_puzzle
from wator.activities.roster import Enrolled, match
from wator.activities.submissions import (
    File,
    Student,
    Submissions,
    latest,
    squeezed,
    unused,
)
from wator.errors import UserError
from wator.files.disk import failing_to_write, write_new
from wator.files.table import name_cell, printable, printable_row

NOTHING = "nothing was handed in"
NO_MARK = "no file was marked"  # for one lesson: a note may tell of a file that could not be
OTHER_COLUMNS = ("student", "total", "note")
DECIMALS = 3
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
MOST_WORDS = 20
MOST_LISTED = 5
LONGEST_FILE_NAME = 60
NOT_IN_A_FILE_NAME = re.compile(r"[^\w ().,'@+=-]|^[. ]")
WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


class Lesson(NamedTuple):
    name: str  # its column
    answer: Answer | Activity  # a puzzle needs no solution
    spellings: frozenset[str]  # what a class or a file for it is called, as `_spelling` has it

    def check(self, files: Sequence[Path]) -> Iterator[Verdict]:
        """Each in a process of its own. A UserError means that the lesson is at fault."""
        if isinstance(self.answer, Activity):
            return check_puzzle(files, self.answer)
        return check_files(files, self.answer)


def lessons_named(names: Iterable[str]) -> list[Lesson]:
    """Each is one of ours, a teacher's scenario, or a solution's file."""
    lessons: list[Lesson] = []
    taken = set(OTHER_COLUMNS)
    for name in filter(None, map(str.strip, names)):
        answer = find_answer(name)
        if any(answer == each.answer for each in lessons):
            continue
        own_names = _names_of(name)
        column = unused(own_names[0], "{} ({})", taken)
        lessons.append(Lesson(column, answer, frozenset(map(_spelling, own_names))))
    if not lessons:
        raise UserError("name at least one lesson; `wator lessons` lists them")
    return lessons


def _names_of(lesson: str) -> list[str]:
    """Its own name first, and then that of the class that students write for it."""
    path = Path(lesson)
    if path.suffix.lower() not in (".toml", ".py"):
        for puzzle in built_in_puzzles():
            if puzzle.name == lesson.lower():
                return [puzzle.name, puzzle.species_name]
        ours = [each.name for each in built_in_lessons() if each.name.lower() == lesson.lower()]
        return ours or [lesson]
    is_named_by_folder = path.stem.lower() in ("lesson", "puzzle", "solution")
    name = path.resolve().parent.name if is_named_by_folder else path.stem
    species_name = Activity.read(path).species_name
    return [name, species_name] if species_name else [name]


def _spelling(name: str) -> str:
    return squeezed(name).removeprefix("my")


def spellings_of(lessons: Iterable[Lesson]) -> list[str]:
    return [spelling for lesson in lessons for spelling in lesson.spellings]


def named_in(file: File, known: Iterable[str]) -> set[str]:
    """Which of these spellings a file says that it is for: by its classes, or else by its name."""
    known = set(known)
    return known & set(map(_spelling, file.classes)) or _in_name_of(file, known)


def _in_name_of(file: File, known: set[str]) -> set[str]:
    """The longest one that is made of whole words: fortunato.py is not for Tuna."""
    words = WORD.findall(file.stem)[:MOST_WORDS]
    spans = combinations(range(len(words) + 1), 2)
    found = known & {_spelling("".join(words[start:stop])) for start, stop in spans}
    return set(sorted(found, key=lambda each: (len(each), each))[-1:])


def lessons_found_in(handed_in: Submissions) -> list[str]:
    """The names of those of ours that any file says that it is for."""
    ours = {_spelling(lesson.name): lesson.name for lesson in built_in_lessons()}
    found = {spelling for file in handed_in.work for spelling in named_in(file, ours)}
    return [name for spelling, name in ours.items() if spelling in found]


class Mark(NamedTuple):
    file: File
    verdict: Verdict

    @property
    def score(self) -> float:
        """Rounding never makes a pass of a fail."""
        most = 1 if self.verdict.result == "pass" else 1 - 10**-DECIMALS
        return min(round(self.verdict.score, DECIMALS), most)

    @property
    def feedback(self) -> str:
        verdict = self.verdict
        if verdict.result == "pass":
            return f"{self.file.name} passes. {verdict.detail}".strip()
        is_repeated = verdict.detail[:40] in verdict.pictures
        parts = [f"{self.file.name} does not pass.", "" if is_repeated else verdict.detail]
        return "\n".join(filter(None, [*parts, verdict.pictures]))


@dataclass
class Row:
    student: str
    marks: dict[str, Mark] = field(default_factory=dict)  # by the lesson's name
    notes: list[str] = field(default_factory=list)
    helpers: list[File] = field(default_factory=list)  # and tests, which have no mark

    @property
    def total(self) -> float:
        return round(sum(mark.score for mark in self.marks.values()), DECIMALS)

    @property
    def note(self) -> str:
        """With the cause of each error, which may be no fault of the student's fish."""
        errors = [
            f"{lesson}: {mark.verdict.detail}"
            for lesson, mark in self.marks.items()
            if mark.verdict.result == "error"
        ]
        return "; ".join([*self.notes, *errors])


class Gradebook(NamedTuple):
    lessons: list[str]
    rows: list[Row]

    def table(self) -> bytes:
        """As CSV."""
        lines = [printable_row("student", *self.lessons, "total", "note")]
        for row in self.rows:
            marks = [row.marks.get(lesson) for lesson in self.lessons]
            cells = [f"{mark.score:g}" if mark else "" for mark in marks]
            lines.append(printable_row(name_cell(row.student), *cells, f"{row.total:g}", row.note))
        return b"".join(lines)

    def feedback(self, row: Row) -> str:
        """It tells of no other student."""
        parts = [f"{row.student}: {row.total:g} of {len(self.lessons)}", _remarks(row)]
        for lesson in self.lessons:
            mark = row.marks.get(lesson)
            heading = f"{lesson}: {mark.score:g} of 1" if mark else f"{lesson}: {NO_MARK}"
            parts.append(
                f"{heading}\n{'-' * len(heading)}\n{mark.feedback if mark else ''}".strip()
            )
        return printable("\n\n".join(filter(None, parts))) + "\n"

    def write_feedback(self, folder: Path) -> list[Path]:
        """A text file for each student. One that is there and differs stays, beside the new one."""
        make_folder(folder)
        taken: set[str] = set()
        paths = []
        for row in self.rows:
            name = NOT_IN_A_FILE_NAME.sub("_", row.student[:LONGEST_FILE_NAME]) or "_"
            name = f"_{name}" if WINDOWS_DEVICE.match(name) else name
            paths.append(write_beside(folder, name, ".txt", self.feedback(row), taken))
        return paths

    def for_gradescope(self) -> bytes:
        """The results.json of its one student. As "text", nothing of theirs is taken for HTML."""
        (row,) = self.rows
        tests = []
        for lesson in self.lessons:
            mark = row.marks.get(lesson)
            has_passed = mark and mark.verdict.result == "pass"
            test = {
                "name": lesson,
                "score": mark.score if mark else 0,
                "max_score": 1,
                "status": "passed" if has_passed else "failed",
                "output": printable(mark.feedback) if mark else f"For this lesson, {NO_MARK}.",
                "output_format": "text",
            }
            tests.append(test)
        remarks = printable(_remarks(row))
        results = {"score": row.total, "output": remarks, "output_format": "text", "tests": tests}
        return json.dumps(results, indent=2).encode() + b"\n"


def _remarks(row: Row) -> str:
    helpers = [f"helpers and tests have no mark: {_listed(row.helpers)}"] if row.helpers else []
    return "\n".join(f"Note: {note}" for note in (*row.notes, *helpers))


def make_folder(folder: Path) -> None:
    with failing_to_write(folder):
        folder.mkdir(parents=True, exist_ok=True)


def write_beside(folder: Path, name: str, ending: str, text: str, taken: set[str]) -> Path:
    """Under that name, or with a number after it if a file with other contents has the name."""
    while True:
        path = folder / (unused(name, "{} ({})", taken) + ending)
        if not (path.exists() or path.is_symlink()):
            write_new(path, text)
            return path
        if path.is_file() and path.read_text("utf-8", "replace") == text:
            return path


def grade(
    handed_in: Submissions,
    lessons: Sequence[Lesson],
    roster: list[Enrolled] | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Gradebook:
    """`progress` is told how many checks are done, and of how many. It may raise, to stop."""
    plans = [Plan(student, lessons) for student in handed_in.students]
    total = sum(len(plan.files_for(lesson)) for plan in plans for lesson in lessons)
    verdicts: dict[tuple[File, str], Verdict] = {}
    progress(0, total)
    for lesson in lessons:
        files = [file for plan in plans for file in plan.files_for(lesson)]
        checks: Any = lesson.check([file.path for file in files])
        with closing(checks):  # which ends those that are running
            for file, verdict in zip(files, checks, strict=True):
                verdicts[file, lesson.name] = verdict
                progress(len(verdicts), total)
    rows = {plan.student: plan.row(verdicts) for plan in plans}
    _tell_namesakes_apart(rows)
    absent = [] if roster is None else _held_against(roster, rows)
    in_order = sorted([*rows.values(), *absent], key=lambda row: row.student.casefold())
    return Gradebook([lesson.name for lesson in lessons], in_order)


class Plan:
    """Which of one student's files are checked against which lesson, and which marks count."""

    def __init__(self, student: Student, lessons: Sequence[Lesson]) -> None:
        self.student = student
        self._lessons = lessons
        self._notes: list[str] = []
        ours = {_spelling(lesson.name): lesson.name for lesson in built_in_lessons()}
        graded = set(spellings_of(lessons))
        self._known = {*ours, *graded}
        named = {file: named_in(file, self._known) for file in student.work}
        for file in student.work:
            if file.refusal:
                self._notes.append(f"{file.name} was not marked: {file.refusal}")
                del named[file]
            elif named[file] and not named[file] & graded:
                other = ours[min(named[file])]
                self._notes.append(f"{file.name} was not marked: it is for {other}")
        self._named = {lesson.name: self._tries_at(lesson, named) for lesson in lessons}
        self._unnamed = [file for file in named if not named[file]]
        if len(lessons) == 1 and not self._named[lessons[0].name]:
            self._named[lessons[0].name] = self._latest_of(self._unnamed, lessons[0])
            self._unnamed = []

    def _tries_at(self, lesson: Lesson, named: dict[File, set[str]]) -> list[File]:
        """A later lesson's file may hold a copy of this one's class, and is then no new try."""
        files = [file for file, spellings in named.items() if spellings & lesson.spellings]
        all_named = {file: named[file] | _in_name_of(file, self._known) for file in files}
        only_for_it = [file for file in files if all_named[file] <= lesson.spellings]
        for_several = [file for file in files if file not in only_for_it]
        return self._latest_of(only_for_it, lesson) + latest(for_several)

    def _latest_of(self, files: list[File], lesson: Lesson) -> list[File]:
        last = latest(files)
        if len(last) < len(files):
            self._notes.append(f"{lesson.name}: the latest of {len(files)} tries counts")
        return last

    def files_for(self, lesson: Lesson) -> list[File]:
        """A file that names no lesson is tried against each that has no file."""
        return self._named[lesson.name] or self._unnamed

    def row(self, verdicts: dict[tuple[File, str], Verdict]) -> Row:
        row = Row(self.student.name, notes=list(self._notes))
        for lesson, files in self._named.items():
            marks = [Mark(file, verdicts[file, lesson]) for file in files]
            if marks:
                row.marks[lesson] = max(marks, key=lambda mark: mark.score)
            if len(marks) > 1:
                row.notes.append(f"{lesson}: the best of {_listed(files)} counts")
        self._place_unnamed(row, verdicts)
        if any(mark.file.is_late for mark in row.marks.values()):
            row.notes.insert(0, "late")
        others = [file for file in self.student.files if not file.is_work]
        row.helpers = [file for file in others if file.is_code]
        unread = [file for file in others if not file.is_code]
        if unread:
            row.notes.append(f"not Python, and so not marked: {_listed(unread)}")
        return row

    def _place_unnamed(self, row: Row, verdicts: dict[tuple[File, str], Verdict]) -> None:
        """Each goes to the lesson that it does best at. A pass is placed before any fail."""
        left = [file for file in self._unnamed if not _has_a_later_copy(file, self._unnamed)]
        placed = []
        free = [lesson for lesson in self._named if lesson not in row.marks]
        while left and free:
            marks = [(Mark(f, verdicts[f, lesson]), lesson) for f in left for lesson in free]
            mark, lesson = max(marks, key=lambda pair: (pair[0].score, pair[0].file.upload))
            if not mark.score and len(free) > 1:
                break
            row.marks[lesson] = mark
            left.remove(mark.file)
            free.remove(lesson)
            placed.append(mark.file)
            if mark.verdict.result != "pass":
                row.notes.append(f"{mark.file.name} names no lesson, and was taken for {lesson}")
        for file in self._unnamed:
            if file in placed:
                continue
            verdict = verdicts[file, free[0]] if free else None
            is_broken = verdict is not None and verdict.result == "error"
            cause = verdict.detail if verdict and is_broken else "its lesson cannot be told"
            cause = cause if file in left else "a later try takes its place"
            row.notes.append(f"{file.name} was not marked: {cause}")


def _has_a_later_copy(file: File, files: list[File]) -> bool:
    return any(file.name == other.name and file.is_before(other) for other in files)


def _listed(files: Sequence[File]) -> str:
    names = ["/".join(file.parts[1:]) or file.name for file in files[:MOST_LISTED]]
    more = f" and {len(files) - MOST_LISTED:,} more" if len(files) > MOST_LISTED else ""
    return ", ".join(names) + more


def _tell_namesakes_apart(rows: dict[Student, Row]) -> None:
    names = [student.given_name for student in rows]
    for student, row in rows.items():
        if names.count(student.given_name) > 1:
            row.notes.insert(0, f"number {student.number or 'unknown'} on the course site")


def _held_against(roster: list[Enrolled], rows: dict[Student, Row]) -> list[Row]:
    """Gives each row the roster's name for it, and returns rows for those with no work."""
    places = match(roster, list(rows))
    strangers = [student for student in rows if student not in places]
    for student, place in places.items():
        if roster[place].name.casefold() != student.name.casefold():
            rows[student].student = roster[place].name
    for student in strangers:
        is_unclear = any(person.may_be(student) for person in roster)
        note = "the roster does not tell who this is" if is_unclear else "not on the roster"
        rows[student].notes.insert(0, note)
    absent = []
    for place, person in enumerate(roster):
        if place not in places.values():
            is_unclear = any(map(person.may_be, strangers))
            note = "their work may be in a row with a name like this" if is_unclear else NOTHING
            absent.append(Row(person.name, notes=[note]))
    return absent
