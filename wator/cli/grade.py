"""`wator grade`: from what a class has handed in to a gradebook."""

from argparse import Namespace

from wator.activities.gradebook import (
    NOTHING,
    Lesson,
    Row,
    grade,
    lessons_named,
    make_folder,
    named_in,
    spellings_of,
)
from wator.activities.roster import read_roster
from wator.activities.submissions import Submissions
from wator.cli.output import progress_line, table_output, tell
from wator.errors import UserError
from wator.files.disk import atomic_write, check_writable


def execute(options: Namespace) -> None:
    names = ",".join(options.lessons).split(",")
    lessons = lessons_named(names)
    if options.gradescope and options.roster:
        raise UserError("--gradescope is for one student's work, and so takes no --roster")
    roster = read_roster(options.roster) if options.roster else None
    handed_in = Submissions(
        options.paths,
        spellings_of(lessons),
        one_student=bool(options.gradescope),
        leave_out=filter(None, (options.roster, options.feedback, options.gradescope)),
    )
    if options.gradescope:
        _refuse_a_class(handed_in, lessons)
        make_folder(options.gradescope.parent)
        check_writable(options.gradescope, ".json")
    elif not roster:
        handed_in.refuse_if_empty()
    if options.feedback:
        make_folder(options.feedback)
        check_writable(options.feedback / "anyone.txt")
    with table_output(outlive_reader=True) as write:
        with progress_line("Checks") as progress:
            gradebook = grade(handed_in, lessons, roster, progress)
        if not gradebook.rows:
            gradebook.rows.append(Row(options.paths[0].name, notes=[NOTHING]))
        write(gradebook.table())
    for file in handed_in.nobodys:
        tell(f"{file.shown} was not marked: it is no student's fish")
    if options.feedback:
        gradebook.write_feedback(options.feedback)
    if options.gradescope:
        with atomic_write(options.gradescope) as results:
            results.write(gradebook.for_gradescope())


def _refuse_a_class(handed_in: Submissions, lessons: list[Lesson]) -> None:
    """Or one student would get the best of everybody's marks."""
    owned = [file for file in handed_in.work if file.site or not file.is_loose]
    for spelling in spellings_of(lessons):
        files = [file for file in owned if spelling in named_in(file, spellings_of(lessons))]
        owners = sorted({file.site["student"] if file.site else file.parts[0] for file in files})
        if len(owners) > 1:
            found = f"{owners[0]} and {owners[1]} have work for the same lesson"
            raise UserError(f"--gradescope is for one student's work, but {found}")
