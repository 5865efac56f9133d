"""What many fish of one species remember, as the values that they assigned."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wator.model.fish.body import UNSET
from wator.model.fish.setting import NEVER
from wator.model.ocean.placement import read_stored
from wator.model.ocean.state import OceanState
from wator.model.species.codecs import Codec
from wator.model.species.traits import BIRTH, Traits


def memories_of(traits: Traits) -> dict[str, Codec]:
    """By the names that a user knows."""
    return {"lifetime" if name == BIRTH else name: codec for name, codec in traits.memory.items()}


class Remembered:
    """One memory, of the fish at any NumPy index."""

    def __init__(self, state: OceanState, cells: Any, traits: Traits, codec: Codec) -> None:
        grid = state.grid
        stored = read_stored(grid, cells, traits, codec)
        if codec.name in traits.given:
            usual = state.table.usual_memory(traits)[codec.name]
            stored = np.where(stored == UNSET, usual, stored)
        self._codec, self._stored = codec, grid.steps - stored if codec.name == BIRTH else stored

    def numbers(self) -> NDArray[np.float64]:
        """NaN for what is no number, and infinity for never."""
        codec, stored = self._codec, self._stored
        is_as_stored = codec.kind != "any" and not codec.is_symbol_code(stored).any()
        numbers = stored if is_as_stored else codec.numbers(stored)
        return np.where(numbers == NEVER, np.inf, numbers) if codec.kind == "wait" else numbers

    def values(self) -> NDArray[Any]:
        """Numbers if the values are numbers or None, and otherwise the objects themselves."""
        codec = self._codec
        if codec.kind == "flag":
            return np.asarray(self._stored != 0)
        if codec.kind == "color" or any(each is not None for each in codec.symbols.values()):
            return self._objects()
        numbers = self.numbers()
        is_whole = not (codec.kind == "float" or codec.has_floats) and np.isfinite(numbers).all()
        return numbers.astype(np.int64) if is_whole else numbers

    def places(self, place_of_code: dict[float, int]) -> NDArray[np.float64]:
        """For a memory with few values, by how each is stored. NaN for any other."""
        codes, places = np.array(sorted(place_of_code.items())).T
        found = np.searchsorted(codes, self._stored).clip(max=len(codes) - 1)
        return np.where(codes[found] == self._stored, places[found], np.nan)

    def _objects(self) -> NDArray[Any]:
        """Each different value is decoded once."""
        codec, stored = self._codec, self._stored
        codes = np.union1d(list(codec.symbols), stored[~codec.is_symbol_code(stored)])
        values = np.fromiter([*map(codec.decode, codes.tolist()), None], object)
        places = np.searchsorted(codes, stored)  # with no value yet, it is past them all
        return np.asarray(values.take(places))
