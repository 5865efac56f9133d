"""What the fields say, and the settings that this makes. The schema does all of the checking."""

from contextlib import suppress
from typing import Any

from wator.controller.code.fish_files import A_FEW, Classes
from wator.files.scenario import Settings, SettingsError
from wator.model.fish import Fish
from wator.model.fish.layer import Layer, layer_named
from wator.model.species import find_species
from wator.model.species.traits import setting_named
from wator.simulation.edits import Configure
from wator.simulation.frame import Frame
from wator.simulation.simulation import Simulation


def path_to(owner: type[Fish] | Layer, setting: str) -> str:
    if isinstance(owner, Layer):
        return f"layers.{owner.name}.{setting}"
    return f"species.{owner.__name__}.{setting}"


class Form:
    """What is typed goes before what has changed in the ocean, and that before how it began."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self._base = self._draft = self._seen = simulation.settings
        self._living: dict[str, Any] = {}
        self._typed: dict[str, Any] = {}
        self.reasons: dict[str, str] = {}
        self.keeps_layout = True
        simulation.attach(self)

    @property
    def has_layout(self) -> bool:
        return self._base.has_layout

    @property
    def is_in_reading_order(self) -> bool:
        return bool(self._typed.get("order", self._base.order) == "reading")

    def update(self, _: object, /) -> None:
        """Follow the ocean, which an undo, a rewind or an opened file may have changed."""
        if self._simulation.settings is not self._seen:
            self._seen = self._simulation.settings
            if self._seen is not self._base:
                self._start_from(self._seen)
        living = _living_settings(self._simulation.frame)
        for path, _ in living.items() - self._living.items():
            if path not in self.reasons:
                self._typed.pop(path, None)
        self._living = living

    def text_of(self, name: str) -> str:
        if name in self._typed:
            return str(self._typed[name])
        if name == "size":
            return _size_of(self._base)
        if name == "seed":
            return "" if self._base.seed is None else str(self._base.seed)
        value = self._living[name] if name in self._living else self._value_in(self._draft, name)
        if value is None:
            return "never"
        return f"{value:.4g}" if isinstance(value, float) else str(value)

    def hint_of(self, name: str) -> str:
        return str(self._simulation.frame.seed) if name == "seed" else ""

    def type(self, name: str, words: str) -> None:
        self._typed[name] = words
        self.reasons.pop(name, None)

    def commit(self, name: str) -> None:
        """Check the fields. A good life setting also goes to the living ocean."""
        if name == "size" and self.text_of(name).strip() != _size_of(self._base):
            self.keeps_layout = False
        self._checked()
        is_life = name.startswith(("species.", "layers.")) and not name.endswith(".count")
        if is_life and name in self._typed and name not in self.reasons and self._applies(name):
            self._apply_to_ocean(name)

    def switch_order(self) -> None:
        self._typed["order"] = "fair" if self.is_in_reading_order else "reading"

    def switch_layout(self) -> None:
        self.keeps_layout = not self.keeps_layout
        self._checked()

    def new(self, own_species: Classes, gone_names: set[str]) -> None:
        """Build from the fields as they stand, unless one of them is bad."""
        if settings := self._checked():
            for name in gone_names & settings.species.keys():
                settings = settings.changed({f"species.{name}.count": 0})
            for species in own_species:
                settings = self._with_a_few(species.__name__, settings)
            settings = settings.without_goal()  # the fields could make any challenge easy
            self._start_from(settings)
            self._simulation.new(settings)

    def _with_a_few(self, name: str, settings: Settings) -> Settings:
        """Of the player's own species, if it was added to this ocean and no field says how many."""
        path = f"species.{name}.count"
        is_here = any(each.__name__ == name for each in self._simulation.frame.counts)
        has_count = name in self._base.species or path in self._typed
        if is_here and not (has_count or settings.has_layout):
            with suppress(SettingsError):  # the other fish leave no room
                return settings.changed({path: A_FEW})
        return settings

    def _apply_to_ocean(self, path: str) -> None:
        table, name, setting = path.split(".")
        owner = layer_named(name) if table == "layers" else find_species(name)
        typed = Settings().changed({path: self._typed[path]})
        value = self._value_in(typed, path)
        living = self._living.get(path, self._value_in(self._base, path))
        if value == living:
            del self._typed[path]
        else:
            self._simulation.edit(Configure(owner, {setting: value}))

    def _start_from(self, settings: Settings) -> None:
        self._base = self._draft = settings
        self._typed = {}
        self.reasons = {}
        self.keeps_layout = True

    def _checked(self) -> Settings | None:
        changed = {
            path: value
            for path, value in self._living.items()
            if value != self._value_in(self._base, path)
        }
        changes = {
            path: value for path, value in (changed | self._typed).items() if self._applies(path)
        }
        try:
            base = self._base.changed({"species": self._species_settings()})
            if not self.keeps_layout:
                base = base.without_layout()
            self._draft = base.changed(changes)
        except SettingsError as error:
            self.reasons = {path: _sentence(path, why) for path, why in error.reasons.items()}
            return None
        self.reasons = {}
        return self._draft

    def _species_settings(self) -> dict[str, Any]:
        return {
            name: {
                setting: value
                for setting, value in given.model_dump(exclude_unset=True).items()
                if self._applies(path_to(find_species(name), setting))
            }
            for name, given in self._base.species.items()
        }

    def _applies(self, path: str) -> bool:
        """A reloaded class may have another parent, and so have lost a setting."""
        match path.split("."):
            case ["species", name, setting]:
                return setting in ("count", "density", setting_named(find_species(name), setting))
        return True

    def _value_in(self, settings: Settings, path: str) -> Any:
        match path.split("."):
            case ["species", name, "count"]:
                return settings.count_of(find_species(name))
            case ["species", name, setting]:
                return settings.life_of(find_species(name)).get(setting)
            case ["layers", name, setting]:
                usual = getattr(layer_named(name), setting)
                return settings.layers.get(name, {}).get(setting, usual)
        return getattr(settings, path, None)


def _sentence(path: str, reason: str) -> str:
    """The schema names a setting as a file does: "Shark.gestation must be…"."""
    name = path.removeprefix("species.").removeprefix("layers.")
    if reason.startswith(f"{name} "):
        species, _, setting = name.rpartition(".")
        owner = f" of {species}" if species else ""
        reason = f"The {setting.replace('_', ' ')}{owner}{reason.removeprefix(name)}"
    return reason.replace(", not ''", ", not empty") + "."


def _size_of(settings: Settings) -> str:
    if settings.rows == settings.cols:
        return str(settings.rows)
    return f"{settings.rows}x{settings.cols}"


def _living_settings(frame: Frame) -> dict[str, Any]:
    owners: dict[Any, Any] = {shown.layer: shown.settings for shown in frame.layers.values()}
    life = {
        path_to(owner, setting): value
        for owner, settings in (owners | dict(frame.life)).items()
        for setting, value in settings.items()
    }
    return life | {"wrap": frame.wrap, "moves_only": frame.moves_only}
