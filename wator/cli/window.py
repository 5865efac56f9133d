"""`wator`: the game."""

from argparse import Namespace

from wator.cli.graphics import require_display, require_pygame_ce
from wator.cli.start import start_from


def execute(options: Namespace) -> None:
    start = start_from(options)
    ocean = (
        start.build() if options.file else None
    )  # so a bad file is refused here, not in the game
    require_pygame_ce()
    require_display()
    from wator.controller import play

    play(start.settings, ocean=ocean, fish_files=options.fish, centered=start.centered)
