"""The recipe for an ocean: the one schema behind the panel, the options and the scenario files."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ValidationError,
    field_validator,
    model_validator,
)

from wator.model.fish import Fish
from wator.model.layout import Layout, SingleFish
from wator.model.limits import Count, Life, Order, Seed, Side, Threads, checked, explain
from wator.model.ocean import Ocean
from wator.model.species import default_life, find_species

DEFAULT_SIDE = 64
DEFAULT_DENSITY = {"Tuna": 0.30, "Shark": 0.05}


class SettingsError(ValueError):
    """Bad settings. `reasons` has a line for each bad field, by a path like "species.Tuna.count"."""

    def __init__(self, reasons: dict[str, str]) -> None:
        super().__init__(reasons)
        self.reasons = reasons

    def __str__(self) -> str:
        return next(iter(self.reasons.values()))


class Stock(Life):
    """How many of one species to scatter, and how it lives. No count means its default density."""

    count: Count | None = None

    def life(self) -> dict[str, Any]:
        """Only the life settings that were given."""
        return self.model_dump(exclude_unset=True, exclude={"count"})


def _blank_as_none(value: object) -> object:
    return None if isinstance(value, str) and not value.strip() else value


class Settings(Layout):
    """Everything that New needs. `Settings()` is the default game."""

    title: str = ""
    caption: str = ""
    rows: Side = DEFAULT_SIDE
    cols: Side = DEFAULT_SIDE
    wrap: bool = True
    order: Order = "fair"
    seed: Annotated[Seed | None, BeforeValidator(_blank_as_none)] = None
    threads: Threads | None = None
    plain: bool = False
    moves_only: bool = False
    species: dict[str, Stock] = {name: Stock() for name in DEFAULT_DENSITY}  # noqa: RUF012

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> Self:
        """Settings from nested values or text. `size` ("200" or "14x32") sets rows and cols."""
        try:
            return cls.model_validate(_with_size_spelled_out(fields))
        except ValidationError as error:
            reasons = _reasons(error)
        if "size" in fields:
            reasons = {_SIZE_OF.get(path, path): reason for path, reason in reasons.items()}
        raise SettingsError(reasons)

    @classmethod
    def describing(cls, ocean: Ocean) -> Self:
        """A recipe for an ocean like this one: its size, seed, counts and life, with no layout."""
        stocks = {
            kind.__name__: {"count": ocean.count(kind), **ocean.life(kind)}
            for kind in ocean.species
        }
        shared = ("rows", "cols", "wrap", "order", "seed", "plain", "moves_only")
        return cls.of({name: getattr(ocean, name) for name in shared} | {"species": stocks})

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with changes by path, such as {"size": "14x32", "species.Tuna.count": "200"}."""
        fields = self.model_dump(exclude_unset=True)
        fields["species"] = {
            name: stock.model_dump(exclude_unset=True) for name, stock in self.species.items()
        }
        if "size" in changes:
            fields = {name: value for name, value in fields.items() if name not in _SIZE_OF}
        for path, value in changes.items():
            if path.startswith("species."):
                _, name, setting = path.split(".", maxsplit=2)
                fields["species"].setdefault(find_species(name).__name__, {})[setting] = value
            else:
                fields[path] = value
        return self.of(fields)

    def without_layout(self) -> Self:
        """A copy with no picture, single fish or rocks, and so free to take another size."""
        return self.changed({"picture": None, "legend": {}, "fish": (), "rocks": ()})

    def count_of(self, kind: type[Fish]) -> int:
        """How many are scattered. Beside a layout, only the counts that were given are."""
        stock = self.species.get(kind.__name__, Stock(count=0))
        if stock.count is not None:
            return stock.count
        density = 0 if self.has_layout else DEFAULT_DENSITY.get(kind.__name__, 0)
        return round(density * self.rows * self.cols)

    def life_of(self, kind: type[Fish]) -> dict[str, Any]:
        """Every life setting that applies to this species, given or default."""
        return default_life(kind) | self.species.get(kind.__name__, Stock()).life()

    def build(self) -> Ocean:
        """A new ocean at step 0. The order in which the species were listed makes no difference."""
        ocean = Ocean(
            self.rows,
            self.cols,
            wrap=self.wrap,
            order=self.order,
            seed=self.seed,
            threads=self.threads,
            plain=self.plain,
        )
        ocean.moves_only = self.moves_only
        kinds = [find_species(name) for name in sorted(self.species)]
        for kind in kinds:
            ocean.configure(kind, **self.species[kind.__name__].life())
        self.draw_on(ocean)
        for kind in kinds:
            ocean.populate(kind, self.count_of(kind))
        return ocean

    @field_validator("species")
    @classmethod
    def _by_proper_name(cls, stocks: dict[str, Stock]) -> dict[str, Stock]:
        proper: dict[str, Stock] = {}
        for name, stock in stocks.items():
            try:
                kind = find_species(name)
            except ValueError as error:
                raise SettingsError({f"species.{name}": str(error)}) from None
            if kind.__name__ in proper:
                raise ValueError(f"lists {kind.__name__} twice")
            _check_life_applies(kind, stock)
            proper[kind.__name__] = stock
        return proper

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        try:
            room = self.free_cells(self.rows, self.cols)
        except ValueError as error:
            raise SettingsError({"rows": str(error)}) from None
        counts = {name: self.count_of(find_species(name)) for name in self.species}
        if (total := sum(counts.values())) > room:
            listed = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
            reason = f"{total:,} fish ({listed}) do not fit in {room:,} empty cells"
            raise SettingsError(
                {f"species.{name}.count": reason for name in counts if counts[name]}
            )
        return self


_SIZE_OF = {"rows": "size", "cols": "size"}


def _with_size_spelled_out(fields: Mapping[str, Any]) -> dict[str, Any]:
    spelled = dict(fields)
    if "size" not in spelled:
        return spelled
    if _SIZE_OF.keys() & spelled.keys():
        raise SettingsError({"size": "give either size, or rows and cols"})
    size = spelled.pop("size")
    sides = re.split("[xX×]", size, maxsplit=1) if isinstance(size, str) else [size]
    try:
        rows, cols = (checked("size", Side, side) for side in (sides[0], sides[-1]))
    except ValueError as error:
        raise SettingsError({"size": str(error)}) from None
    return spelled | {"rows": rows, "cols": cols}


def _check_life_applies(kind: type[Fish], stock: Stock) -> None:
    name, applies = kind.__name__, default_life(kind)
    reasons = {
        f"species.{name}.{setting}": f"{name} has no {setting}; it has {', '.join(applies)}"
        for setting in stock.life()
        if setting not in applies
    }
    if reasons:
        raise SettingsError(reasons)


def _reasons(error: ValidationError) -> dict[str, str]:
    reasons: dict[str, str] = {}
    for fault in error.errors():
        cause = fault.get("ctx", {}).get("error")
        if isinstance(cause, SettingsError):
            reasons |= cause.reasons
            continue
        place = fault["loc"]
        reason = explain(ValidationError.from_exception_data("", [fault]))  # type: ignore[list-item]
        if fault["type"] == "extra_forbidden":
            reason += _suggestion(place)
        reasons[".".join(map(str, place))] = reason.removeprefix("species.")
    return reasons


def _suggestion(place: tuple[int | str, ...]) -> str:
    tables: dict[int | str, type[BaseModel]] = {"species": Stock, "fish": SingleFish}
    known = list(tables[place[0]].model_fields) if place[1:] else ["size", *Settings.model_fields]
    close = get_close_matches(str(place[-1]).lower(), known, n=1)
    return f"; did you mean {close[0]}?" if close else f"; there are {', '.join(known)}"
