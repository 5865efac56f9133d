"""A number in every cell, such as plankton or a scent, which fish can read and change."""

from typing import Any

from wator.colors import Color, checked_color
from wator.engine.primitives import current_record
from wator.errors import UserError
from wator.model.fish.location import Location, acting_fish
from wator.model.fish.setting import Setting

MAX_LAYERS = 8
USUAL_COLOR = "seagreen"

known_layers: dict[str, "Layer"] = {}  # by name; making one is what puts it here


class Layer:
    """`layer[there]` reads and assigns. Each ocean has its own numbers, and a rock's is 0."""

    name: str
    color: Color
    most_layer: "Layer | None" = None  # whose number in each cell is where growth stops
    start = Setting(0.0, help="What every cell holds at the start")
    grow = Setting(0.0, low=0, help="What a cell gains after each step, up to the most")
    most = Setting(1.0, help="Where growth stops")
    fade = Setting(0.0, low=0, high=1, help="The share that a cell loses after each step")
    spread = Setting(0.0, low=0, high=1, help="The share that a cell gives to its neighbors")

    def __init__(
        self,
        name: str,
        start: float = 0,
        grow: float = 0,
        most: "float | Layer" = 1,
        fade: float = 0,
        spread: float = 0,
        color: str | Color | None = None,
    ) -> None:
        if not (isinstance(name, str) and name.isidentifier()):
            raise UserError(
                f'a layer needs a name of one word, such as "plankton", not {name!r:.40}'
            )
        vars(self).update(name=name, color=checked_color(color or USUAL_COLOR))
        if isinstance(most, Layer):  # its own `most` then only says what is drawn as full
            vars(self)["most_layer"] = most
            most = most.most
        given = {"start": start, "grow": grow, "most": most, "fade": fade, "spread": spread}
        vars(self).update(checked_layer_settings(name, given))
        known_layers[name] = self

    def __repr__(self) -> str:
        return f"Layer({self.name!r})"

    def __setattr__(self, name: str, value: Any) -> None:
        if current_record() is not None:
            way_out = f"change its amounts, as in {self.name}[self.location] += 1"
            raise ValueError(f"a fish cannot change {self.name}.{name}, a setting: {way_out}")
        super().__setattr__(name, value)

    def __getitem__(self, there: Location) -> float:
        return acting_fish()._amount_at(self.name, there)

    def __setitem__(self, there: Location, amount: float) -> None:
        acting_fish()._set_amount_at(self.name, there, amount)


SETTINGS = {name: each for name, each in vars(Layer).items() if isinstance(each, Setting)}


def layer_named(name: str) -> Layer:
    """In any letter case."""
    by_lower = {key.lower(): layer for key, layer in known_layers.items()}
    if layer := known_layers.get(name) or by_lower.get(str(name).lower()):
        return layer
    raise UserError(f"unknown layer {name!r:.40}: load the species that makes it first")


def checked_layer_settings(name: str, given: dict[str, Any]) -> dict[str, float]:
    unknown = [key for key in given if key not in SETTINGS]
    if unknown:
        raise UserError(f"{name} has no setting {unknown[0]!r:.40}; it has {', '.join(SETTINGS)}")
    return {key: SETTINGS[key].checked(f"{name}.{key}", value) for key, value in given.items()}


def full_amount(settings: dict[str, float]) -> float:
    """How much of a layer is drawn at full strength, and is what the brush leaves."""
    return max(settings["most"], settings["start"], 0.0) or 1.0
