"""The settings of a species or a layer, as headings and fields. Two tabs show them."""

from collections.abc import Sequence

from pygame import Rect

from wator.controller.form import Form, path_to
from wator.files.scenario import Settings
from wator.model.fish import Fish, Shark, Tuna
from wator.model.fish.layer import SETTINGS as LAYER_SETTINGS
from wator.model.fish.layer import Layer
from wator.model.species import find_species, settings_of
from wator.view import sprites, style
from wator.widgets.field import Field
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import Pen
from wator.widgets.space import Space

Owner = type[Fish] | Layer  # of settings

ICON = 24  # units
MAIN_SETTINGS = ("count", "gestation", "starvation")  # of tuna and sharks, on the Ocean tab


def main_species(settings: Settings) -> list[type[Fish]]:
    """Tuna and Shark, or else the kinds of them that an ocean began with."""

    def shown_for(root: type[Fish]) -> type[Fish]:
        family = [kind for kind in map(find_species, settings.species) if issubclass(kind, root)]
        if family and root.__name__ not in settings.species:
            return family[0]
        return find_species(root.__name__)

    return [shown_for(Tuna), shown_for(Shark)]


def field_names(owner: Owner) -> list[str]:
    return [*LAYER_SETTINGS] if isinstance(owner, Layer) else ["count", *settings_of(owner)]


def _tip(owner: Owner, name: str) -> str:
    if name == "count":
        return "How many New scatters"
    settings = LAYER_SETTINGS if isinstance(owner, Layer) else settings_of(owner)
    setting = settings[name]
    about = setting.help or "A number of the whole species"
    if setting.low is not None and setting.high is not None:
        about += f", from {setting.low:,} to {setting.high:,}"
    if setting.may_be_never:
        about += ", or never"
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
