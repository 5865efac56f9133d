"""Why did it swim there? Keeps the followed fish's next turn, and the line that is being read."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pygame
from pygame import Event

from wator.controller.arrangement import CODE, WHY, Tabs
from wator.controller.code.coding import Coding
from wator.controller.code.stops import STOPS_TOPIC, Stops
from wator.controller.jobs import Jobs
from wator.controller.notices import OCEAN_ERROR, Notices
from wator.controller.tools import Tool
from wator.controller.views import Views
from wator.files.gallery import is_ours
from wator.files.scenario import Settings
from wator.model.ocean.explanation import Line
from wator.model.ocean.ocean import Ocean
from wator.model.ocean.tracing import is_students
from wator.model.species.catalog import BUILT_IN
from wator.model.species.statements import stopped_lines
from wator.simulation.explained import ExplainedTurn
from wator.simulation.frame import Cell
from wator.simulation.simulation import Simulation
from wator.view.passes.markers import shortest
from wator.view.passes.why import place_of_why_button
from wator.view.scene import LineMarks
from wator.view.style import Pixel
from wator.widgets.buttons import Command

FEWEST_CELLS_AROUND = 4  # that the camera shows on each side of the fish
ROWS_ABOVE = 6  # a line that is opened for editing
PICK = "Click a fish, to see the turn that it is about to take."
RUNNING = "Stop the ocean to see this fish's next turn."
OVER = "This ocean has had its last step. Go back a step to see a turn."
WORKING = "Working out its turn…"


@dataclass
class Why(Tool):
    """While its tab is open, a click on the ocean picks another fish."""

    simulation: Simulation
    views: Views
    tabs: Tabs
    coding: Coding
    stops: Stops
    jobs: Jobs
    notices: Notices

    def __post_init__(self) -> None:
        self.turn: ExplainedTurn | None = None
        self.lines: list[Line] = []  # the turn's, less any that a lesson hides
        self.position = 0  # in `lines`
        self.message = PICK  # while there is no turn to show
        self.is_ocean_over: Callable[[], bool] = lambda: False  # so that no turn is to come
        self._asked_about: object = None  # the cells of the frame whose turn was last asked for
        self._halts = self.simulation.halts
        self._tab_before = CODE
        self._has_left_fit = False  # whether it took the camera from the whole ocean

    @property
    def is_open(self) -> bool:
        return self.tabs.is_showing(WHY)

    @property
    def line(self) -> Line | None:
        return self.lines[self.position] if self.lines else None

    # Opening and closing.

    def open(self, cell: Cell | None = None) -> None:
        """On the fish in a cell of the present ocean, or else on the followed one.

        If no turn is to come, it goes back to the last one.
        """
        self.simulation.stop()
        if cell:
            self.simulation.follow(cell)
        if self.is_ocean_over():
            self.simulation.step_back()
        if not self.is_open:
            self._tab_before = self.tabs.chosen
            self.tabs.show(WHY)

    def open_ocean(self, settings: Settings, ocean: Ocean, cell: Cell) -> None:
        """On a fish of another ocean, such as a failing case. Undo brings back the present one."""
        self.simulation.new(settings, ocean)
        self.open(cell)

    def switch(self, pointer: Pixel | None) -> None:
        frame = self.simulation.frame
        if self.is_open:
            self.close()
        elif frame.followed:
            self.open()
        elif frame.steered:
            self.open(frame.steered.cell)
        else:
            self.open(self.views.camera.cell_at(pointer) if pointer else None)

    def close(self) -> None:
        self.tabs.show(self._tab_before if self._tab_before is not WHY else CODE)

    def offer_for(self, cell: Cell) -> Command:
        """For the notice of a turn that has failed."""
        return Command("Why", partial(self.open, cell))

    def edit(self) -> None:
        """Opens the student's line that ran last, up to the one that is being read."""
        earlier = self.lines[: self.position + 1]
        own = [line for line in (*earlier[::-1], *self.lines) if is_students(line)]
        if self.turn is None:
            return
        species = self.turn.explanation.species
        if is_ours(species) or not own:
            self.coding.show_species(species)
            return
        self.coding.show_file(Path(own[0].file))
        file = self.coding.shown
        row = file.row_of(own[0].number) if file else None
        if file and row is not None:
            document = file.code.document
            file.code.move_to(document.translate_row_col_to_index(row, len(document.lines[row])))
            file.code.first_row = max(row - ROWS_ABOVE, 0)

    def press(self, event: Event) -> bool:
        camera = self.views.camera
        if self.views.view.offers_why and place_of_why_button(camera).collidepoint(event.pos):
            self.open()
            return True
        cell = camera.cell_at(event.pos)
        if cell is None or not self.is_open:
            return False
        if event.button == pygame.BUTTON_LEFT:
            self.open(self.line.start_of_fish_in(cell) if self.line else cell)
        return True

    # Reading.

    def has_lines(self) -> bool:
        return self.is_open and bool(self.lines)

    def move(self, lines: int) -> None:
        self.go_to(self.position + lines)

    def go_to(self, position: int) -> None:
        self.position = max(min(position, len(self.lines) - 1), 0)

    def go_to_next_run(self, is_wanted: Callable[[Line], bool]) -> None:
        """After the last line, it looks from the first."""
        count = len(self.lines)
        ahead = [(self.position + far) % count for far in range(1, count + 1)]
        self.position = next((at for at in ahead if is_wanted(self.lines[at])), self.position)

    # Keeping up with the ocean.

    def watch(self) -> None:
        simulation = self.simulation
        if simulation.halts != self._halts:
            self._halts = simulation.halts
            self.notices.withdraw(STOPS_TOPIC)
            self.open()
        if self._has_left_fit and not self.is_open:
            self._has_left_fit = False
            self.views.camera.fit()
        if not self.is_open or simulation.running:
            self._asked_about = None
            self._forget(RUNNING)
        elif simulation.is_settled and simulation.frame.kinds is not self._asked_about:
            self._ask()
        self.views.view.line_marks = self._marks()
        self.views.view.offers_why = bool(simulation.frame.followed) and not self.is_open

    def _forget(self, message: str) -> None:
        self.turn = None
        self.lines = []
        self.message = message

    def _ask(self) -> None:
        frame = self.simulation.frame
        self._asked_about = frame.kinds
        if self.is_ocean_over():
            self._forget(OVER)
            return
        if frame.followed is None:
            self._forget(PICK)
            return
        self.message = WORKING
        show = partial(self._show, frame.kinds)
        self.jobs.when_done(self.simulation.explain(), show, self._forget)

    def _show(self, asked_about: object, turn: ExplainedTurn | None) -> None:
        if asked_about is not self._asked_about or turn is None:
            return
        explanation = turn.explanation
        if self.coding.hides(explanation.species):
            self._forget(f"{explanation.species.__name__} is hidden while this lesson is open.")
            return
        hidden = tuple(f"{each.__name__}." for each in BUILT_IN if self.coding.hides(each))
        self.turn = turn
        self.lines = [
            line for line in turn.lines if is_students(line) or not line.method.startswith(hidden)
        ]
        self.position = self._first_position(explanation.species.__name__)
        self.message = explanation.outcome
        if explanation.error:
            self.notices.withdraw(OCEAN_ERROR)  # since the tab says the same
        self._aim_camera(explanation.start)

    def _first_position(self, species: str) -> int:
        """Of the line that the student most likely wants."""

        def rank(position: int) -> tuple[bool, ...]:
            line = self.lines[position]
            has_stop = line.number in stopped_lines(self.stops.all, line.file, line.source)
            is_own = is_students(line)
            return line.has_failed, has_stop, is_own, line.method.startswith(f"{species}.")

        return max(range(len(self.lines)), key=rank, default=0)

    def _aim_camera(self, start: Cell) -> None:
        """At the fish, with all that it looks at in sight."""
        camera = self.views.camera
        far = FEWEST_CELLS_AROUND
        for row, col in {cell for line in self.lines for cell in (*line.cells, *line.named_cells)}:
            down = shortest(camera.y, row - start[0])
            across = shortest(camera.x, col - start[1])
            far = max(far, abs(down) + 1, abs(across) + 1)
        side = 2 * far + 1
        self._has_left_fit |= camera.fitted
        if max(camera.x.cells, camera.y.cells) <= side:
            camera.fit()
        else:
            camera.look_at(*start, min(camera.viewport.size) / side)

    def _marks(self) -> LineMarks | None:
        line = self.line
        if line is None or self.turn is None:
            return None
        explanation = self.turn.explanation
        return LineMarks(
            self.turn.frames[line.grid],
            explanation.start,
            explanation.end,
            tuple(line.cells),
            tuple(line.named_cells),
            line.has_failed,
        )
