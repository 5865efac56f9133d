"""Asking for a new species' name, and for its parent."""

from collections.abc import Callable, Sequence
from itertools import count
from os.path import lexists
from pathlib import Path

from pygame import Rect

from wator.controller.dialogs.dialog import BUTTON_HEIGHT, NameDialog
from wator.controller.species_list import SpeciesList
from wator.errors import UserError
from wator.files.starter import USUAL_PARENT, class_name, file_name
from wator.model.fish import Fish
from wator.model.species import all_species, summary_of
from wator.view import style
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import LINE, Pen
from wator.widgets.space import GAP, Space

WIDTH = 480
ROW = 24
LABEL_WIDTH = 40
LIST_ROW = 22
LIST_ROWS = 5


class NameFish(NameDialog):
    """`create` gets the name and the file's path. If it refuses, the dialog stays and says why."""

    title = "My own copy"
    field = "fish name"
    size = WIDTH, ROW + 2 * LINE + BUTTON_HEIGHT + 3 * GAP

    def __init__(self, usual: str, folder: Path, create: Callable[[str, Path], object]) -> None:
        self._folder = folder
        self._create = create
        numbered = (f"{usual}{number}" if number > 1 else usual for number in count(1))
        super().__init__(next(name for name in numbered if self._is_free(name)))

    def build(self, gui: Gui, space: Space) -> None:
        line = space.top(ROW)
        gui.label(line.left(LABEL_WIDTH), "Name", style.TEXT)
        self.add_field(gui, line.rect)
        Graphic(gui, space.top(2 * LINE).rect, self._paint_note)
        self.add_answers(gui, space.bottom(BUTTON_HEIGHT), "Create")

    def accept(self) -> None:
        try:
            name = class_name(self.name)
            if name.lower() in _names_in_use():
                raise UserError(f"There is already a species called {name}.")
            self._create(name, self._folder / file_name(name))
        except (OSError, UserError) as error:
            self.refuse(str(error))
        else:
            self.close()

    def _is_free(self, name: str) -> bool:
        return name.lower() not in _names_in_use() and not lexists(self._folder / file_name(name))

    def _paint_note(self, pen: Pen, rect: Rect) -> None:
        reason = self.reason
        note = f"Its file goes in {self._folder}"
        pen.paragraph(reason or note, rect, style.DANGER if reason else style.DIM)


class NewFish(NameFish):
    title = "New fish"
    size = WIDTH, NameFish.size[1] + 3 * LINE + LIST_ROW * LIST_ROWS + 3 * GAP
    parent: type[Fish] = USUAL_PARENT
    parents: Sequence[type[Fish]] = ()  # to choose from

    def build(self, gui: Gui, space: Space) -> None:
        super().build(gui, space)
        gui.label(space.top(LINE).rect, "Its parent, whose rule it starts from:", style.TEXT)
        place = space.top(LIST_ROW * LIST_ROWS)
        SpeciesList(gui, place, "Parents", self.parents, LIST_ROW, self._pick, lambda: self.parent)
        Graphic(gui, space.rect, self._paint_rule)

    def _pick(self, parent: type[Fish]) -> None:
        self.parent = parent

    def _paint_rule(self, pen: Pen, rect: Rect) -> None:
        pen.paragraph(summary_of(self.parent), rect, style.DIM)


def _names_in_use() -> set[str]:
    return {species.__name__.lower() for species in all_species()}
