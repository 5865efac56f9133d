"""`wator contest`: ranks a folder of students' fish."""

from argparse import Namespace

from wator.activities.contest import Arena, Results, arena_in, hold_contest
from wator.cli.output import progress_line, table_output, tell
from wator.cli.window import refuse_typed_input, require_pygame_ce
from wator.files.scenario import Settings


def execute(options: Namespace) -> None:
    arena = Arena.of(
        options.arena or arena_in(options.folder), options.runs, options.steps, options.seed
    )
    with table_output(outlive_reader=options.watch) as write:
        with progress_line("Trials and runs") as progress:
            results = hold_contest(options.folder, arena, progress=progress)
        write(results.table())
    for file in results.handed_in.unmarked if results.handed_in else ():
        if file.name != "arena.toml":
            tell(f"{file.shown} has no row: it is a helper, a test, or no Python file")
    if options.watch:
        _watch(results)


def _watch(results: Results) -> None:
    refuse_typed_input()
    require_pygame_ce()
    from wator.controller import open_window

    open_window(Settings(), opens=results)
