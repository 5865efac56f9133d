"""One thing about every fish at once, as rows × columns: for pictures and charts."""

from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wator.engine.grid import AGE_SHIFT, HUNGER_MASK, HUNGER_SHIFT
from wator.model.ocean.memories import Remembered, memories_of
from wator.model.ocean.state import OceanState
from wator.model.species import eats_fish
from wator.model.species.codecs import Codec
from wator.model.species.traits import Traits

HAS_COLOR = np.uint32(0xFF000000)


class Reading(NamedTuple):
    """NaN where no fish has a value. With `labels`, a value is a place among them."""

    values: NDArray[np.float32]
    labels: tuple[str, ...] = ()


class Readings:
    """Reads the ocean as it is now. Every array that it gives is a new one."""

    def __init__(self, state: OceanState) -> None:
        self._state, self._grid = state, state.grid
        table = state.table
        self._traits = {table.kinds[name]: traits for name, traits in table.traits.items()}

    def names(self) -> tuple[str, ...]:
        """What `of` can read here."""
        own = {name for traits in self._traits.values() for name in _memories(traits)}
        return "age", "hunger", *sorted(own)

    def colors(self, cells: Any = ...) -> NDArray[np.uint32] | None:
        """0xFFRRGGBB for a fish with a color of its own, and else 0. None if there is none."""
        kinds = [kind for kind, traits in self._living() if "color" in traits.memory]
        if not kinds:
            return None
        colors: NDArray[np.uint32] = (
            self._grid.memory[..., 0][cells].view(np.uint64).astype(np.uint32)
        )
        colors |= HAS_COLOR
        colors *= self._holding(kinds, cells)
        return colors

    def of(self, name: str) -> Reading:
        """Age, hunger, lifetime or a memory. One that holds any number is read as numbers."""
        states, living = self._grid.states, self._living()
        if name == "age":
            return Reading(self._only([kind for kind, _ in living], states >> AGE_SHIFT))
        if name == "hunger":
            kinds = [kind for kind, traits in living if eats_fish(traits.species)]
            return Reading(self._only(kinds, states >> HUNGER_SHIFT & HUNGER_MASK))
        owners = [(kind, traits) for kind, traits in living if name in _memories(traits)]
        symbols = _symbols([_memories(traits)[name] for _, traits in owners])
        labels = tuple(sorted({_label(each) for each in symbols}))
        values = np.full(states.shape, np.nan, np.float32)
        for kind, traits in owners:
            cells, codec = self._grid.kinds == kind, _memories(traits)[name]
            remembered = Remembered(self._state, cells, traits, codec)
            read = remembered.places(_places(codec, labels)) if labels else remembered.numbers()
            values[cells] = np.where(np.isinf(read), np.nan, read)
        return Reading(values, labels)

    def _living(self) -> list[tuple[int, Traits]]:
        return [(kind, traits) for kind, traits in self._traits.items() if self._grid.counts[kind]]

    def _holding(self, kinds: list[int], cells: Any = ...) -> NDArray[np.bool_]:
        held = self._grid.kinds[cells]
        holding = np.zeros(held.shape, bool)
        for kind in kinds:
            holding |= held == kind
        return holding

    def _only(self, kinds: list[int], numbers: NDArray[Any]) -> NDArray[np.float32]:
        """A sum, since choosing cell by cell is several times slower."""
        blanks = np.array([np.nan, 0], np.float32).take(self._holding(kinds).view(np.uint8))
        return numbers.astype(np.float32) + blanks


def _memories(traits: Traits) -> dict[str, Codec]:
    named = memories_of(traits)
    return {name: codec for name, codec in named.items() if name[0] != "_" and name != "color"}


def _codes(codec: Codec) -> dict[float, Any]:
    """All that it can hold, by how it is stored; nothing if that includes numbers."""
    if codec.kind in ("flag", "direction"):
        return {code: codec.decode(code) for code in range(2 if codec.kind == "flag" else 4)}
    return {} if codec.has_ints or codec.has_floats else dict(codec.symbols)


def _symbols(codecs: list[Codec]) -> list[Any]:
    codes = [_codes(codec) for codec in codecs]
    return [symbol for each in codes for symbol in each.values()] if all(codes) else []


def _label(symbol: object) -> str:
    return str(symbol.name if isinstance(symbol, Enum) else symbol)


def _places(codec: Codec, labels: tuple[str, ...]) -> dict[float, int]:
    place_of = {label: place for place, label in enumerate(labels)}
    return {code: place_of[_label(symbol)] for code, symbol in _codes(codec).items()}
