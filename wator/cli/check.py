"""`wator check`: marks students' files against an answer."""

import sys
from argparse import Namespace

from wator.activities.activity import find_answer
from wator.activities.checking import check_files
from wator.activities.submissions import files_in
from wator.cli.output import printable, printable_row, table_output

NOT_ALL_PASSED = 3


def execute(options: Namespace) -> int | None:
    answer = find_answer(options.against)
    files = files_in(options.paths)
    results: list[str] = []
    with table_output() as write:
        for path, verdict in zip(files, check_files(files, answer), strict=True):
            if not results:  # only now, since a faulty answer gives no table
                write(printable_row("file", "species", "result", "detail"))
            write(printable_row(path.as_posix(), verdict.species, verdict.result, verdict.detail))
            results.append(verdict.result)
            if verdict.difference:
                print(printable(f"\n{path}\n{verdict.difference.as_text()}\n"), file=sys.stderr)
    return None if set(results) == {"pass"} else NOT_ALL_PASSED
