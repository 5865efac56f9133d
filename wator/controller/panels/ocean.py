"""The fields that New builds from: tuna, sharks, the size, the seed and the switches."""

from dataclasses import dataclass

from pygame import Rect

from wator.controller.form import Form, path_to
from wator.controller.panels.panel import Panel
from wator.model.fish import Fish, Shark, Tuna
from wator.model.species import find_species
from wator.model.species import settings_of as declared_settings
from wator.simulation.simulation import Simulation
from wator.view import sprites, style
from wator.widgets.buttons import Commands, Switch
from wator.widgets.field import Field
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import LINE, Pen, width_of
from wator.widgets.space import GAP, Space

NAME_WIDTH, SIZE_WIDTH, LABEL_WIDTH, ICON = 96, 96, 32, 24
SWITCHES = ("Walls", "Moves only", "In order", "Layout")

SIZE_TIP = "Cells across, such as 200; or rows x columns, such as 14x32"
SEED_TIP = "The same seed gives the same ocean. Leave it empty for a fresh one, which shows here."


@dataclass
class OceanPanel(Panel):
    commands: Commands
    form: Form
    simulation: Simulation
    heading = "OCEAN"

    def contents(self) -> list[type[Fish]]:
        """Tuna and Shark, or else the kinds of them that this ocean began with."""
        listed = self.simulation.settings.species

        def shown_for(root: type[Fish]) -> type[Fish]:
            family = [kind for kind in map(find_species, listed) if issubclass(kind, root)]
            return (
                family[0] if family and root.__name__ not in listed else find_species(root.__name__)
            )

        return [shown_for(Tuna), shown_for(Shark)]

    def height(self, row: int, room: int) -> int:
        return LINE + 1 + 4 * row + 3 * GAP

    def build(self, gui: Gui, space: Space, row: int) -> None:
        settings, pair = settings_of(Shark), self.contents()
        longest = max(width_of(_name_of(species), 1, True) for species in pair)
        width = ICON + min(longest, NAME_WIDTH) + 3 * GAP
        line = space.top(LINE, gap=1)
        line.left(width)
        add_headings(gui, line.columns(len(settings)), Shark)
        for species in pair:
            line = space.top(row)
            add_name(gui, line.left(width), species, _name_of(species), style.TEXT)
            add_fields(gui, line.columns(len(settings)), self.form, species)
        self._add_size_and_seed(gui, space.top(row))
        self._add_switches(gui, space.top(row))

    def _add_size_and_seed(self, gui: Gui, line: Space) -> None:
        gui.label(line.left(LABEL_WIDTH), "Size", tip=SIZE_TIP)
        Field(gui, line.left(SIZE_WIDTH, gap=14), self.form, "size", SIZE_TIP)
        gui.label(line.left(LABEL_WIDTH), "Seed", tip=SEED_TIP)
        Field(gui, line.rect, self.form, "seed", SEED_TIP)

    def _add_switches(self, gui: Gui, line: Space) -> None:
        widths = [Switch.width_for(self.commands[name]) for name in SWITCHES]
        gap = (line.rect.width // gui.unit - sum(widths)) // (len(widths) - 1)
        for name, width in zip(SWITCHES, widths, strict=True):
            Switch(gui, line.left(width, gap), self.commands[name])


def settings_of(species: type[Fish]) -> list[str]:
    return ["count", *declared_settings(species)]


def _tip(species: type[Fish], name: str) -> str:
    if name == "count":
        return "How many New scatters"
    setting = declared_settings(species)[name]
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


def add_headings(gui: Gui, places: list[Rect], species: type[Fish]) -> None:
    for place, setting in zip(places, settings_of(species), strict=False):
        gui.label(place, setting.replace("_", " "), tip=_tip(species, setting))


def add_fields(gui: Gui, places: list[Rect], form: Form, species: type[Fish]) -> None:
    for place, setting in zip(places, settings_of(species), strict=False):
        Field(gui, place, form, path_to(species.__name__, setting), _tip(species, setting))


def add_name(gui: Gui, place: Rect, species: type[Fish], name: str, color: style.Color) -> None:
    def draw(pen: Pen, rect: Rect) -> None:
        line = Space(rect, pen.unit)
        pen.picture(sprites.icon(species, ICON * pen.unit), center=line.left(ICON).center)
        pen.line(name, line.rect, color, bold=True)

    Graphic(gui, place, draw)


def _name_of(species: type[Fish]) -> str:
    return "Sharks" if species.__name__ == Shark.__name__ else species.__name__
