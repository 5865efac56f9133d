"""`wator contest`: ranks a folder of students' fish."""

from argparse import Namespace

from wator.activities.contest import Arena, Results, arena_in, hold_contest
from wator.cli.output import printable_row, table_output
from wator.cli.window import refuse_typed_input, require_pygame_ce
from wator.files.scenario import Settings


def execute(options: Namespace) -> None:
    arena = Arena.of(
        options.arena or arena_in(options.folder), options.runs, options.steps, options.seed
    )
    with table_output(outlive_reader=options.watch) as write:
        results = hold_contest(options.folder, arena)
        write(printable_row("rank", "entrant", "species", "score", "error", "note"))
        for entrant, rank, score, error in results.standings():
            numbers = f"{score:.5f}", "" if error is None else f"{error:.5f}"
            write(printable_row(str(rank), entrant.name, entrant.species, *numbers, ""))
        for entrant in results.disqualified:
            write(printable_row("", entrant.name, entrant.species, "", "", entrant.note))
    if options.watch:
        _watch(results)


def _watch(results: Results) -> None:
    refuse_typed_input()
    require_pygame_ce()
    from wator.controller import open_window

    open_window(Settings(), opens=results)
