"""The settings for a new ocean: one schema for the panel, the options and the scenario files."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import partial
from itertools import islice
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    field_validator,
    model_validator,
)

from wator.errors import UserError
from wator.files.handout import Goal, Handout
from wator.files.scenario_layout import Layout, SingleFish, amounts_in, draw_layer, picture_size
from wator.model.fish import Fish
from wator.model.fish.layer import checked_layer_settings, known_layers, layer_named
from wator.model.fish.registry import known_classes
from wator.model.ocean.ocean import Ocean
from wator.model.species import all_species, default_life, find_species
from wator.model.species.catalog import BUILT_IN, find_own_species
from wator.model.species.traits import checked_settings, setting_named, settings_of
from wator.validation import MAX_SPECIES, Count, Order, Seed, Share, Side, Threads, explain

DEFAULT_SIDE = 64
DEFAULT_DENSITY = {"Tuna": 0.30, "Shark": 0.05}
OTHER_AMOUNT = {"count": "density", "density": "count"}
PEARLS_LAYER = "pearls"  # a fish that has a layer of this name finds 1 in it at each pearl
MAX_REASONS = 100  # more than a panel shows; the wrong file may hold a million faults


class SettingsError(UserError):
    """`reasons` has a line for each bad field, by a path such as "species.Tuna.count"."""

    def __init__(self, reasons: dict[str, str]) -> None:
        super().__init__(reasons)
        self.reasons = reasons

    def __str__(self) -> str:
        return next(iter(self.reasons.values()))


class SpeciesSettings(BaseModel):
    """How many of one species to scatter, and then any of the settings that its class declares."""

    model_config = ConfigDict(extra="allow", frozen=True, defer_build=True)

    count: Count | None = None  # with neither this nor the next, its default density
    density: Share | None = None  # the share of the ocean's cells
    own: bool = False  # it must be the user's class, even if a built-in has the name

    @model_validator(mode="after")
    def _has_one_amount(self) -> Self:
        if self.count is not None and self.density is not None:
            raise UserError("has both a count and a density; give one")
        return self

    def life(self) -> dict[str, Any]:
        """Only the settings that were given."""
        return dict(self.model_extra or {})


def _blank_as_none(value: object) -> object:
    return None if isinstance(value, str) and not value.strip() else value


class Settings(Layout, Handout):
    """Everything that New needs. `Settings()` is the default game."""

    model_config = Layout.model_config

    rows: Side = DEFAULT_SIDE
    cols: Side = DEFAULT_SIDE
    wrap: bool = True
    order: Order = "fair"
    seed: Annotated[Seed | None, BeforeValidator(_blank_as_none)] = None
    threads: Threads | None = None
    plain: bool = False
    moves_only: bool = False
    finish: Count | None = None  # the column of a race's finish line
    species: dict[str, SpeciesSettings] = {name: SpeciesSettings() for name in DEFAULT_DENSITY}  # noqa: RUF012
    layers: dict[str, dict[str, Any]] = {}  # noqa: RUF012

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> Self:
        """Settings from nested values or text. `size` ("200" or "14x32") sets rows and cols."""
        try:
            return cls.model_validate(_with_size_spelled_out(fields))
        except ValidationError as error:
            raise SettingsError(_reasons_for(error, _SIZE_OF if "size" in fields else {})) from None

    @classmethod
    def describing(cls, ocean: Ocean) -> Self:
        """Settings for an ocean like this one: its size, seed, counts and life, but no layout."""
        listed = {
            kind.__name__: {"count": ocean.count(kind), **ocean.life(kind)}
            for kind in ocean.species
        }
        layers = {layer.name: ocean.life(layer) for layer in ocean.layers}
        shared = ("rows", "cols", "wrap", "order", "seed", "plain", "moves_only")
        return cls.of(
            {name: getattr(ocean, name) for name in shared} | {"species": listed, "layers": layers}
        )

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with changes by path, such as {"size": "14x32", "species.Tuna.count": "200"}."""
        fields = {name: getattr(self, name) for name in self.model_fields_set}
        fields["species"] = {
            name: given.model_dump(exclude_unset=True) for name, given in self.species.items()
        }
        fields["layers"] = {name: dict(settings) for name, settings in self.layers.items()}
        if "size" in changes:
            fields = {name: value for name, value in fields.items() if name not in _SIZE_OF}
        for path, value in changes.items():
            if path.startswith("species."):
                _, name, setting = path.split(".", maxsplit=2)
                given = fields["species"].setdefault(find_species(name).__name__, {"count": 0})
                given.pop(OTHER_AMOUNT.get(setting), None)
                given[setting] = value
            elif path.startswith("layers."):
                _, name, setting = path.split(".", maxsplit=2)
                fields["layers"].setdefault(name, {})[setting] = value
            else:
                fields[path] = value
        return self.of(fields)

    def without_goal(self) -> Self:
        return self.changed({"goal": None, "oceans": ()}) if self.goal else self

    def without_layout(self) -> Self:
        """A copy with no picture, single fish or rocks, and so free to take another size."""
        return self.changed(
            {"picture": None, "legend": {}, "fish": (), "rocks": (), "finish": None}
        )

    @property
    def kinds(self) -> list[type[Fish]]:
        """The listed species, in order of name."""
        return [find_species(name) for name in sorted(self.species)]

    def count_of(self, kind: type[Fish]) -> int:
        """How many are scattered. Beside a layout, only the counts that were given are."""
        given = self.species.get(kind.__name__, SpeciesSettings(count=0))
        if given.count is not None:
            return given.count
        usual = 0 if self.has_layout else DEFAULT_DENSITY.get(kind.__name__, 0)
        return round((usual if given.density is None else given.density) * self.rows * self.cols)

    def life_of(self, kind: type[Fish]) -> dict[str, Any]:
        """Every life setting that applies to this species, given or default."""
        return default_life(kind) | self.species.get(kind.__name__, SpeciesSettings()).life()

    def build(self) -> Ocean:
        """A new ocean at step 0. The order in which the species were listed makes no difference."""
        ocean = Ocean(
            self.rows,
            self.cols,
            wrap=self.wrap,
            order=self.order,
            seed=self.seed,
            plain=self.plain,
        )
        self.configure(ocean)
        self.draw_on(ocean)
        for name, given in self.layers.items():
            if "picture" in given:
                draw_layer(ocean, name, given["picture"])
        for kind in self.kinds:
            if count := self.count_of(kind):
                ocean.populate(kind, count)
        if any(layer.name == PEARLS_LAYER for layer in ocean.layers):
            for cell in self.pearls:
                ocean.layer(PEARLS_LAYER)[cell] = 1
        self.refuse_hidden(kind for kind, count in ocean.counts().items() if count)
        return ocean

    def configure(self, ocean: Ocean) -> None:
        """Gives an ocean the settings that can change while it lives."""
        ocean.wrap = self.wrap
        ocean.moves_only = self.moves_only
        ocean.threads = self.threads
        for kind in self.kinds:
            ocean.configure(kind, **self.species[kind.__name__].life())
        for name, given in self.layers.items():
            settings = {key: value for key, value in given.items() if key != "picture"}
            ocean.configure(layer_named(name), **settings)

    @field_validator("species")
    @classmethod
    def _by_proper_name(cls, listed: dict[str, SpeciesSettings]) -> dict[str, SpeciesSettings]:
        if len(listed) > MAX_SPECIES:
            raise UserError(f"lists {len(listed):,}, and one ocean holds at most {MAX_SPECIES}")
        proper: dict[str, SpeciesSettings] = {}
        reasons: dict[str, str] = {}
        for name, given in listed.items():
            try:
                kind = (find_own_species if given.own else find_species)(name)
                life = _each_checked(
                    f"species.{kind.__name__}", given.life(), partial(checked_settings, kind)
                )
            except UserError as error:
                reasons |= getattr(error, "reasons", {f"species.{name}": str(error)})
                continue
            if kind.__name__ in proper:
                raise UserError(f"lists {kind.__name__} twice")
            own_fields = given.model_dump(
                exclude_unset=True, include=set(SpeciesSettings.model_fields)
            )
            proper[kind.__name__] = SpeciesSettings(**own_fields, **life)
        if reasons:
            raise SettingsError(reasons)
        return proper

    @field_validator("layers")
    @classmethod
    def _known_layers(cls, listed: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
        try:
            names = {name: layer_named(name).name for name in listed}
        except UserError as error:
            raise SettingsError({"layers": str(error)}) from None
        return {
            name: _each_checked(f"layers.{name}", listed[written], partial(_checked_layer, name))
            for written, name in names.items()
        }

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if self.finish is not None and self.finish >= self.cols:
            raise SettingsError({"cols": f"finish must be a column, from 0 to {self.cols - 1}"})
        try:
            for name in self.goal.species_names if self.goal else ():
                find_species(name)
        except UserError as error:
            raise SettingsError({"goal": f"goal: {error}"}) from None
        wanted = sum(self.goal.on_pearls.values()) if self.goal else 0
        if wanted and wanted > len(self.pearls):
            reason = f"on_pearls needs {wanted:,} *, and the picture has {len(self.pearls):,}"
            raise SettingsError({"goal": f"goal: {reason}"})
        return self

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        try:
            room = self.free_cells(self.rows, self.cols)
        except ValueError as error:
            raise SettingsError({"rows": str(error)}) from None
        counts = {name: self.count_of(find_species(name)) for name in self.species}
        total = sum(counts.values())
        if total > room:
            listed = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
            reason = f"{total:,} fish ({listed}) do not fit in {room:,} empty cells"
            raise SettingsError(
                {f"species.{name}.count": reason for name in counts if counts[name]}
            )
        return self


@dataclass(frozen=True)
class Opened:
    """A starting point: settings, or a snapshot's ocean together with settings that describe it."""

    settings: Settings
    ocean: Ocean | None = None
    centered: bool = False  # whether the view should start on the fish, not on the whole sea

    def changed(self, changes: Mapping[str, Any]) -> "Opened":
        """With changes by path, as in `Settings.changed`. A snapshot keeps its size and fish."""
        if self.ocean is not None:
            for path in changes:
                _check_changeable(self.ocean, path)
        return replace(self, settings=self.settings.changed(changes))

    def build(self) -> Ocean:
        """A new ocean, ready to step."""
        if self.ocean is None:
            return self.settings.build()
        settings = self.settings
        ocean = self.ocean.copy(seed=settings.seed, order=settings.order, plain=settings.plain)
        self.settings.configure(ocean)
        for kind in self.settings.kinds:
            if added := self.settings.count_of(kind) - ocean.count(kind):
                ocean.populate(kind, added)
        return ocean


def _check_changeable(snapshot: Ocean, path: str) -> None:
    match path.split("."):
        case ["size" | "rows" | "cols"]:
            raise UserError(f"a snapshot's size is fixed, at {snapshot.rows}x{snapshot.cols}")
        case ["species", name, "count" | "density"]:
            if count := snapshot.count(find_species(name)):
                raise UserError(f"the snapshot's count of {name} is fixed, at {count:,}")


def path_of(setting: str) -> str:
    """The path of a setting as people name it: "tuna.gestation" is "species.Tuna.gestation"."""
    owner, dot, name = setting.rpartition(".")
    if not dot:
        return name.lower()
    is_species = owner in known_classes() or owner.lower() not in map(str.lower, known_layers)
    if not is_species:
        return f"layers.{layer_named(owner).name}.{name.lower()}"
    species = find_species(owner)
    return f"species.{species.__name__}.{setting_named(species, name) or name.lower()}"


_KEYS = ("size", *Settings.model_fields)  # those that go above a scenario's first table
_SIZE_OF = {"rows": "size", "cols": "size"}


def _with_size_spelled_out(fields: Mapping[str, Any]) -> dict[str, Any]:
    spelled = dict(fields)
    picture = fields.get("picture")
    has_size = any(key in fields for key in ("size", *_SIZE_OF))
    if isinstance(picture, str) and not has_size:
        spelled["rows"], spelled["cols"] = picture_size(picture)
    if "size" not in spelled:
        return spelled
    if _SIZE_OF.keys() & spelled.keys():
        raise SettingsError({"size": "give either size, or rows and cols"})
    size = spelled.pop("size")
    sides = re.split("[xX×]", size, maxsplit=1) if isinstance(size, str) else [size]
    return spelled | {"rows": sides[0], "cols": sides[-1]}


# Why settings are refused: a line for each bad field, with what may have been meant.


def _checked_layer(name: str, given: dict[str, Any]) -> dict[str, Any]:
    if "picture" in given:
        amounts_in(given["picture"], name)
        return given
    return checked_layer_settings(name, given)


def _each_checked(path: str, given: Mapping[str, Any], check: Callable[..., Any]) -> dict[str, Any]:
    """So that a panel can mark every bad field at once."""
    proper = dict[str, Any]()
    reasons = {}
    for key, value in islice(given.items(), MAX_REASONS * MAX_REASONS):
        try:
            proper |= check({key: value})
        except UserError as error:
            is_misplaced = "has no setting" in str(error) and key.lower() in _KEYS
            reasons[f"{path}.{key}"] = (
                f"{key} is not a setting here; move it above the first [table]"
                if is_misplaced
                else str(error)
            )
    if reasons:
        raise SettingsError(reasons)
    return proper


def _reasons_for(error: ValidationError, renamed: Mapping[str, str]) -> dict[str, str]:
    """A line for each bad field. A mistyped key comes first, as it explains a missing one."""
    reasons: dict[str, str] = {}
    faults = sorted(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    for fault in faults[:MAX_REASONS]:
        cause = fault.get("ctx", {}).get("error")
        if isinstance(cause, SettingsError):
            reasons |= {renamed.get(path, path): line for path, line in cause.reasons.items()}
            continue
        path = ".".join(map(str, fault["loc"]))
        path = renamed.get(path, path)
        alone: Any = {**fault, "loc": (path.removeprefix("species."),)}
        reasons[path] = explain(ValidationError.from_exception_data("", [alone]))
        if fault["type"] == "extra_forbidden":
            reasons[path] += _suggestion(fault["loc"])
    return reasons


def _suggestion(place: tuple[int | str, ...]) -> str:
    is_in_table = len(place) > 1
    table = Goal if place[0] == "goal" else SingleFish
    known = list(table.model_fields) if is_in_table else list(_KEYS)
    key = str(place[-1]).lower()
    if is_in_table and key in _KEYS and key not in known:
        return " here; move it above the first [table]"
    if not is_in_table:
        life = {name for each in BUILT_IN for name in settings_of(each)}
        if key in {"count", "density", *life}:
            return f" here; {key} belongs to a species, such as Shark"
        names = [each.__name__ for each in all_species() if each.__name__.lower() == key]
        if names:
            return f"; did you mean species.{names[0]}?"
    close = get_close_matches(key, known, n=1, cutoff=0.5)
    return f"; did you mean {close[0]}?" if close else f"; there are {', '.join(known)}"
