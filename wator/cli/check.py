"""`wator check`: marks students' files against an answer, or as a contest's entries."""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from wator.activities.checking import Verdict
from wator.activities.contest import Arena, arena_in, try_files
from wator.activities.gradebook import Mark, lessons_named, spellings_of
from wator.activities.submissions import Submissions
from wator.cli.output import table_output, tell
from wator.errors import UserError
from wator.files.table import printable_row

NOT_ALL_PASSED = 3

Check = Callable[[Sequence[Path]], Iterator[Verdict]]


def execute(options: Namespace) -> int | None:
    check, lessons = _question_in(options)
    handed_in = Submissions(options.paths, lessons, apart=False)
    handed_in.refuse_if_empty()
    results: list[str] = []
    with table_output() as write:
        verdicts = check([file.path for file in handed_in.work if not file.refusal])
        for file in handed_in.work:
            verdict = Verdict("", "error", file.refusal) if file.refusal else next(verdicts)
            if not results:  # only now, since a faulty answer gives no table
                write(printable_row("file", "species", "result", "detail", "score"))
            score = f"{Mark(file, verdict).score:g}"
            write(printable_row(file.shown, verdict.species, verdict.result, verdict.detail, score))
            results.append(verdict.result)
            if verdict.pictures:
                tell(f"\n{file.shown}\n{verdict.pictures}\n")
    for file in handed_in.unmarked:
        tell(f"{file.shown} has no row: it is a helper, a test, or no Python file")
    return None if set(results) == {"pass"} else NOT_ALL_PASSED


def _question_in(options: Namespace) -> tuple[Check, list[str]]:
    """How files are checked, and what those for the lesson are called."""
    if options.entry:
        arena = Arena.of(options.arena or arena_in(options.paths[0]))
        return partial(_as_entries, arena=arena), []
    if options.arena:
        raise UserError("--arena goes with --entry")
    if len(options.against) > 1:
        raise UserError("check takes one --against. For several, use wator grade --lessons A,B")
    (lesson,) = lessons_named(options.against)
    return lesson.check, spellings_of([lesson])


def _as_entries(files: Sequence[Path], arena: Arena) -> Iterator[Verdict]:
    for entrant in try_files(files, arena):
        if entrant.note:
            is_a_foul = "an entrant " in entrant.note
            yield Verdict(entrant.species, "fail" if is_a_foul else "error", entrant.note)
        else:
            yield Verdict(entrant.species, "pass", score=1.0)
