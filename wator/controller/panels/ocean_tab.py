"""The fields that New builds from: tuna, sharks, the size, the seed and the switches."""

from collections.abc import Sequence
from dataclasses import dataclass

from pygame import Rect

from wator.controller.form import Form, path_to
from wator.controller.panels.sidebar import Panel
from wator.files.scenario import Settings
from wator.model.fish import Fish, Shark, Tuna
from wator.model.fish.layer import SETTINGS as LAYER_SETTINGS
from wator.model.fish.layer import Layer
from wator.model.species import find_species
from wator.model.species import settings_of as declared_settings
from wator.simulation.simulation import Simulation
from wator.view import sprites, style
from wator.widgets.buttons import Button, Commands, Switch
from wator.widgets.field import Field
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import LINE, Pen, width_of
from wator.widgets.space import GAP, Space

Owner = type[Fish] | Layer  # of settings

NAME_WIDTH, SIZE_WIDTH, LABEL_WIDTH, ICON = 48, 72, 32, 24
MAIN_SETTINGS = ("count", "gestation", "starvation")
SWITCHES = ("Walls", "Moves only", "In order", "Layout")

SIZE_TIP = "Cells across, such as 200; or rows x columns, such as 14x32"
SEED_TIP = "The same seed gives the same ocean. Leave it empty for a fresh one, which shows here."


@dataclass
class OceanPanel(Panel):
    commands: Commands
    form: Form
    simulation: Simulation

    def contents(self) -> object:
        return self._pair(), self.form.has_layout

    def height(self, row: int, room: int) -> int:
        names = LINE * sum(map(_has_long_name, self._pair()))
        return LINE + 1 + names + 5 * row + 6 * GAP

    def build(self, gui: Gui, space: Space, row: int) -> None:
        width, line = ICON + NAME_WIDTH + GAP, space.top(LINE, gap=1)
        line.left(width)
        add_headings(gui, line.columns(len(MAIN_SETTINGS)), Shark, MAIN_SETTINGS)
        for species in self._pair():
            above = space.top(LINE, gap=0).rect if _has_long_name(species) else None
            line = space.top(row)
            beside = line.left(width)
            add_name(gui, above or beside, species, _name_of(species), style.TEXT)
            settings = [each for each in MAIN_SETTINGS if each in settings_of(species)]
            add_fields(gui, line.columns(len(MAIN_SETTINGS)), self.form, species, settings)
        space.top(GAP, gap=0)
        self._add_size_and_seed(gui, space.top(row, 2 * GAP))
        places = [*space.top(row, gap=0).columns(2), *space.top(row).columns(2)]
        for name, place in zip(SWITCHES, places, strict=True):
            if name != "Layout" or self.form.has_layout:
                Switch(gui, place, self.commands[name])

    def _pair(self) -> list[type[Fish]]:
        return main_species(self.simulation.settings)

    def _add_size_and_seed(self, gui: Gui, line: Space) -> None:
        gui.label(line.left(LABEL_WIDTH), "Size", tip=SIZE_TIP)
        Field(gui, line.left(SIZE_WIDTH, gap=14), self.form, "size", SIZE_TIP)
        gui.label(line.left(LABEL_WIDTH), "Seed", tip=SEED_TIP)
        Field(gui, line.rect, self.form, "seed", SEED_TIP)


def main_species(settings: Settings) -> list[type[Fish]]:
    """Tuna and Shark, or else the kinds of them that an ocean began with."""

    def shown_for(root: type[Fish]) -> type[Fish]:
        family = [kind for kind in map(find_species, settings.species) if issubclass(kind, root)]
        is_replaced = family and root.__name__ not in settings.species
        return family[0] if is_replaced else find_species(root.__name__)

    return [shown_for(Tuna), shown_for(Shark)]


def settings_of(owner: Owner) -> list[str]:
    return [*LAYER_SETTINGS] if isinstance(owner, Layer) else ["count", *declared_settings(owner)]


def _tip(owner: Owner, name: str) -> str:
    if name == "count":
        return "How many New scatters"
    setting = (LAYER_SETTINGS if isinstance(owner, Layer) else declared_settings(owner))[name]
    limits = (
        f", from {setting.low:,} to {setting.high:,}"
        if None not in (setting.low, setting.high)
        else ""
    )
    about = (
        (setting.help or "A number of the whole species")
        + limits
        + ", or never" * setting.may_be_never
    )
    return f"{about}. Enter applies it to the living ocean."


def add_headings(gui: Gui, places: list[Rect], owner: Owner, settings: Sequence[str]) -> None:
    for place, setting in zip(places, settings, strict=False):
        gui.label(place, setting.replace("_", " "), tip=_tip(owner, setting))


def add_fields(
    gui: Gui, places: list[Rect], form: Form, owner: Owner, settings: Sequence[str]
) -> None:
    for place, setting in zip(places, settings, strict=False):
        Field(gui, place, form, path_to(owner, setting), _tip(owner, setting))


def add_name(gui: Gui, place: Rect, species: type[Fish], name: str, color: style.Color) -> None:
    def draw(pen: Pen, rect: Rect) -> None:
        line = Space(rect, pen.unit)
        pen.picture(sprites.icon(species, ICON * pen.unit), center=line.left(ICON).center)
        pen.line(name, line.rect, color, bold=True)

    Graphic(gui, place, draw)


def _name_of(species: type[Fish]) -> str:
    return "Sharks" if species.__name__ == Shark.__name__ else species.__name__


def _has_long_name(species: type[Fish]) -> bool:
    return width_of(_name_of(species), 1, bold=True) > NAME_WIDTH


EXTRA_HEIGHT, GALLERY_WIDTH = 4, 88


@dataclass
class FilesPanel(Panel):
    commands: Commands
    has_rule = True

    def height(self, row: int, room: int) -> int:
        return row + EXTRA_HEIGHT

    def build(self, gui: Gui, space: Space, row: int) -> None:
        Button(gui, space.left(GALLERY_WIDTH), self.commands["Gallery"], "gallery", bold=True)
        for name, place in zip(("Open", "Save", "Export"), space.columns(3), strict=True):
            Button(gui, place, self.commands[name])
