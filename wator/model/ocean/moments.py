"""A small ocean that can be put back to any moment, so that all its futures can be tried."""

from typing import Any, NamedTuple

import numpy as np

from wator.engine.grid import WATER, packed
from wator.model.ocean import placement
from wator.model.ocean.one_turn import Shared
from wator.model.ocean.placement import Cells
from wator.model.ocean.state import OceanState
from wator.model.species.traits import BIRTH, Traits
from wator.model.species.undecided import Dice, Operations, is_placeholder, place_of, placeholder


class Moment(NamedTuple):
    """All that is in the ocean. Futures that come to equal moments go on as one."""

    kinds: bytes
    states: bytes
    other_arrays: tuple[bytes, ...]
    shared: Shared
    draws: tuple[range, ...]  # those that fish remember, as far as they are decided
    remembered: tuple[tuple[int, Operations], ...]  # what each placeholder in memory stands for

    def look(self) -> object:
        """The part that is the same whether its numbers are undecided or not."""
        return self.kinds, self.states


class Moments:
    """Good once the ocean has admitted all its species."""

    def __init__(self, state: OceanState) -> None:
        self._state, self._arrays = state, state.grid.arrays
        others = [name for name in self._arrays if name not in ("kinds", "states", "counts")]
        self._bytes: list[Any] = [
            self._arrays[name].reshape(-1).view(np.uint8).data
            for name in ("kinds", "states", *others)
        ]

    def save(self, shared: Shared, dice: Dice | None = None) -> Moment:
        """`dice` are those of the try that has just ended."""
        is_fish = self._arrays["kinds"] != WATER  # what a fish has left behind means nothing
        self._arrays["states"] *= is_fish
        memory = self._arrays["memory"]
        if memory.size:
            memory[~is_fish] = 0
        draws, remembered = self._renumbered(dice) if dice and dice.remembered else ((), ())
        kinds, states, *others = map(bytes, self._bytes)
        return Moment(kinds, states, tuple(others), shared, draws, remembered)

    def _renumbered(self, dice: Dice) -> tuple[Any, Any]:
        """Forgets the draws that no fish remembers, and numbers the rest in reading order."""
        memory = self._arrays["memory"].reshape(-1)
        new_draws: dict[int, int] = {}
        remembered = []
        for place, slot in enumerate(np.flatnonzero(is_placeholder(memory))):
            draw, operations = dice.remembered[place_of(memory[slot])]
            remembered.append((new_draws.setdefault(draw, len(new_draws)), operations))
            memory[slot] = placeholder(place)
        return tuple(map(dice.possible, new_draws)), tuple(remembered)

    def restore(self, moment: Moment, dice: Dice | None = None) -> None:
        """All but what is shared. `dice` are those of the try that is about to begin."""
        saved = moment.kinds, moment.states, *moment.other_arrays
        for array, contents in zip(self._bytes, saved, strict=True):
            array[:] = contents
        if dice:
            for numbers in moment.draws:
                dice.new_draw(numbers)
            dice.remembered += moment.remembered

    def put_fish(self, traits: Traits, cells: Cells, directions: Any) -> None:
        """As they are before the first step, and before their `__init__`."""
        grid, table = self._state.grid, self._state.table
        grid.kinds[cells] = table.kinds[traits.species.__name__]
        grid.states[cells] = packed(directions, 0, 0, 0, 0, 0)
        placement.write_memory(grid, cells, traits, table.starting_memory(traits) | {BIRTH: 0})
