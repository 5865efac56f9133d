"""`wator lessons`: what `new`, `check` and `grade` know by name."""

from argparse import Namespace

from wator.activities.activity import built_in_lessons, built_in_puzzles
from wator.cli.output import table_output
from wator.files.table import printable_row


def execute(options: Namespace) -> None:
    with table_output() as write:
        write(printable_row("name", "kind", "title"))
        for lesson in built_in_lessons():
            write(printable_row(lesson.name, "lesson", lesson.handout.title))
        for puzzle in built_in_puzzles():
            write(printable_row(puzzle.name, "puzzle", puzzle.handout.title))
