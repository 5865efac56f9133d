"""The game: a small loop over panels and tools, which turn input into calls on the model."""

from collections.abc import Container, Iterable
from contextlib import closing
from pathlib import Path

from wator.activities.contest import Results
from wator.controller.game import Game
from wator.controller.notices import ERROR_SECONDS
from wator.files.scenario import Settings
from wator.model.ocean.ocean import Ocean
from wator.simulation.simulation import Simulation


def open_window(
    settings: Settings,
    ocean: Ocean | None = None,
    fish_files: Iterable[Path] = (),
    centered: bool = False,
    notices: Iterable[str] = (),
    opens: Path | Results | None = None,
    scenarios_files: Container[Path] = (),
) -> None:
    """Open the window, and return once it closes. `centered` starts the view on the fish.

    The `fish_files` count as the player's own, but for those that a scenario names.
    """
    simulation = Simulation(settings, ocean)
    with closing(Game(simulation, fish_files, scenarios_files=scenarios_files)) as game:
        if centered:
            game.views.show_fish()
        for notice in notices:
            game.notices.tell(notice, seconds=ERROR_SECONDS)
        if isinstance(opens, Path):
            game.loader.open_path(opens)
        elif opens:
            game.contests.present(opens)
        while game.is_open:
            game.play_frame()
