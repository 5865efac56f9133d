"""The fields that New builds from: tuna, sharks, the size, the seed and the switches."""

from typing import TYPE_CHECKING

from pygame import Rect

from wator.controller.form import Form, path_to
from wator.controller.widgets.buttons import Switch
from wator.controller.widgets.field import Field
from wator.controller.widgets.gui import Control, Drawing, Gui
from wator.controller.widgets.pen import LINE, Pen
from wator.controller.widgets.space import Space
from wator.model.fish import Fish, Shark
from wator.model.species import default_life
from wator.view import sprites

if TYPE_CHECKING:
    from wator.controller.game import Game

NAME_WIDTH, SIZE_WIDTH, LABEL_WIDTH, ICON = 80, 96, 32, 24
CLASSICS = {"Tuna": "Tuna", "Shark": "Sharks"}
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
    heads.left(NAME_WIDTH)
    add_headings(gui, heads.columns(len(settings)), settings)
    for name, words in CLASSICS.items():
        line = space.top(row)
        _add_name(gui, line.left(NAME_WIDTH), game.catalog[name], words)
        add_fields(gui, line.columns(len(settings)), game.form, game.catalog[name])
    _add_size_and_seed(gui, space.top(row), game.form)
    line = space.top(row, gap=0)
    widths = [Switch.width_for(game.commands[name]) for name in SWITCHES]
    gap = (line.rect.width // gui.unit - sum(widths)) // (len(widths) - 1)
    for name, width in zip(SWITCHES, widths, strict=True):
        Switch(gui, line.left(width, gap), game.commands[name])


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


def _add_name(gui: Gui, place: Rect, species: type[Fish], words: str) -> None:
    def draw(pen: Pen, rect: Rect) -> None:
        line = Space(rect, pen.unit)
        pen.picture(sprites.icon(species, ICON * pen.unit), center=line.left(ICON).center)
        pen.line(words, line.rect, bold=True)

    Drawing(gui, place, draw)


def _add_size_and_seed(gui: Gui, line: Space, form: Form) -> None:
    gui.label(line.left(LABEL_WIDTH), "Size", tip=SIZE_TIP)
    Field(gui, line.left(SIZE_WIDTH, gap=14), form, "size", SIZE_TIP)
    gui.label(line.left(LABEL_WIDTH), "Seed", tip=SEED_TIP)
    Field(gui, line.rect, form, "seed", SEED_TIP)
