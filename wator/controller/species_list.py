"""Species to pick from, each with its picture and its name."""

from collections.abc import Callable, Sequence

from pygame import Rect

from wator.model.fish import Fish
from wator.model.species import summary_of
from wator.view import sprites, text
from wator.widgets.gui import Gui
from wator.widgets.listing import Listing
from wator.widgets.pen import Pen
from wator.widgets.space import Space

ICON = 17  # units
COLUMN_WIDTH = 134  # units


class SpeciesList(Listing[type[Fish]]):
    def __init__(
        self,
        gui: Gui,
        space: Space,
        name: str,
        species: Sequence[type[Fish]],
        row_height: int,
        on_pick: Callable[[type[Fish]], object],
        chosen: Callable[[], object] = lambda: None,
    ) -> None:
        columns = max(space.width // COLUMN_WIDTH, 1)
        super().__init__(gui, space.rect, name, lambda: species, row_height, columns)
        self._species = species
        self._on_pick = on_pick
        self._chosen = chosen
        self._revealed: object = None

    def pick(self, item: type[Fish]) -> None:
        self._on_pick(item)

    def is_chosen(self, item: type[Fish]) -> bool:
        return item is self._chosen()

    def sync(self) -> None:
        chosen = next(filter(self.is_chosen, self._species), None)
        if chosen and chosen is not self._revealed:
            self._revealed = chosen
            self.reveal(chosen)
        species = self.item_at(self.gui.mouse_position)
        self.tip = f"{species.__name__}: {summary_of(species)}" if species else ""

    def paint_item(self, pen: Pen, item: type[Fish], rect: Rect) -> None:
        line = Space(rect.inflate(-2 * pen.unit, 0), pen.unit)
        pen.picture(sprites.icon(item, ICON * pen.unit), center=line.left(ICON, gap=2).center)
        pen.line(text.fitted(item.__name__, line.rect.width, pen.unit), line.rect)
