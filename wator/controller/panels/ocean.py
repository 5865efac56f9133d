"""The fields that New builds from: tuna, sharks, the size, the seed and the switches."""

from typing import TYPE_CHECKING

from pygame import Rect

from wator.controller.form import Form, path_to
from wator.model.fish import Fish, Shark, Tuna
from wator.model.species import default_life
from wator.view import sprites
from wator.widgets.buttons import Switch
from wator.widgets.field import Field
from wator.widgets.gui import Control, Graphic, Gui
from wator.widgets.pen import LINE, Pen, width_of
from wator.widgets.space import GAP, Space

if TYPE_CHECKING:
    from wator.controller.game import Game

NAME_WIDTH, SIZE_WIDTH, LABEL_WIDTH, ICON = 96, 96, 32, 24
SWITCHES = ("Walls", "Moves only", "In order", "Layout")

_AT_ONCE = "Enter applies it to the living ocean."
TIPS = {
    "count": "How many New scatters",
    "gestation": f"Steps from one birth to the next, or never. {_AT_ONCE}",
    "starvation": f"Steps that it lives without eating, or never. {_AT_ONCE}",
    "breed_chance": f"Chance, from 0 to 1, of filling every empty neighbor in a step. {_AT_ONCE}",
    "death_chance": f"Chance, from 0 to 1, of dying in a step. {_AT_ONCE}",
}
SIZE_TIP = "Cells across, such as 200; or rows x columns, such as 14x32"
SEED_TIP = "The same seed gives the same ocean. Leave it empty for a fresh one, which shows here."


def add_recipe_panel(game: "Game", gui: Gui, space: Space, row: int) -> None:
    settings = settings_of(Shark)
    heads = space.top(LINE, gap=1)
    pair = leading_pair(game)
    width = (
        ICON + max(min(width_of(_name_of(each), 1, True), NAME_WIDTH) for each in pair) + 3 * GAP
    )
    heads.left(width)
    add_headings(gui, heads.columns(len(settings)), settings)
    for species in pair:
        line = space.top(row)
        _add_name(gui, line.left(width), species)
        add_fields(gui, line.columns(len(settings)), game.form, species)
    _add_size_and_seed(gui, space.top(row), game.form)
    line = space.top(row, gap=0)
    widths = [Switch.width_for(game.commands[name]) for name in SWITCHES]
    gap = (line.rect.width // gui.unit - sum(widths)) // (len(widths) - 1)
    for name, width in zip(SWITCHES, widths, strict=True):
        Switch(gui, line.left(width, gap), game.commands[name])


def leading_pair(game: "Game") -> list[type[Fish]]:
    """Tuna and Shark, or else the kinds of them that this ocean was stocked with."""
    stocked = [name for name in game.simulation.settings.species if name in game.catalog]
    kinds = [game.catalog[name] for name in stocked]

    def leader(root: type[Fish]) -> type[Fish]:
        family = [kind for kind in kinds if issubclass(kind, root)]
        is_plain = root.__name__ in stocked or not family
        return game.catalog[root.__name__] if is_plain else family[0]

    return [leader(Tuna), leader(Shark)]


def settings_of(species: type[Fish]) -> list[str]:
    return ["count", *default_life(species)]


def add_headings(gui: Gui, places: list[Rect], settings: list[str]) -> list[Control]:
    return [
        gui.label(place, setting.replace("_", " "), tip=TIPS[setting])
        for place, setting in zip(places, settings, strict=False)
    ]


def add_fields(gui: Gui, places: list[Rect], form: Form, species: type[Fish]) -> list[Control]:
    return [
        Field(gui, place, form, path_to(species.__name__, setting), TIPS[setting])
        for place, setting in zip(places, settings_of(species), strict=False)
    ]


def _name_of(species: type[Fish]) -> str:
    return "Sharks" if species.__name__ == Shark.__name__ else species.__name__


def _add_name(gui: Gui, place: Rect, species: type[Fish]) -> None:
    def draw(pen: Pen, rect: Rect) -> None:
        line = Space(rect, pen.unit)
        pen.picture(sprites.icon(species, ICON * pen.unit), center=line.left(ICON).center)
        pen.line(_name_of(species), line.rect, bold=True)

    Graphic(gui, place, draw)


def _add_size_and_seed(gui: Gui, line: Space, form: Form) -> None:
    gui.label(line.left(LABEL_WIDTH), "Size", tip=SIZE_TIP)
    Field(gui, line.left(SIZE_WIDTH, gap=14), form, "size", SIZE_TIP)
    gui.label(line.left(LABEL_WIDTH), "Seed", tip=SEED_TIP)
    Field(gui, line.rect, form, "seed", SEED_TIP)
