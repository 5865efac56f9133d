"""Fills in the fields of the fish, for one ocean as it is set up now."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wator.engine.grid import KINDS, Grid
from wator.engine.offsets import STEPS_IN_SIGHT, rings_of
from wator.model.fish.body import PREY, SHARK, family_place, layer_field
from wator.model.fish.setting import NEVER
from wator.model.fish.vocabulary import key_of, key_of_name
from wator.model.ocean.species_table import SpeciesTable
from wator.model.species.runner import TURN, Constants, Contents, runner_of
from wator.model.species.traits import Traits, diet_of, settings_of


class Setup(NamedTuple):
    """All that stepping depends on, besides the cells and the species."""

    wrap: bool
    reading: bool
    moves_only: bool
    seed: int
    threads: int
    plain: bool


class Wiring:
    def __init__(self, grid: Grid, table: SpeciesTable, setup: Setup) -> None:
        self.grid = grid
        self.table = table
        self.setup = setup
        self._traits = tuple(table.traits[name] for name in sorted(table.traits))
        self._contents = Contents(self._traits, tuple(table.layers))
        self._common = _about_the_grid(grid, setup) | self._about_the_species(grid.memory.shape[2])
        for name, amounts in zip(table.layers, grid.whole_layers, strict=False):
            self._common[layer_field(self._contents.layers, name)] = amounts

    def runner(self, traits: Traits, entry_point: str = TURN) -> Any:
        return runner_of(traits, self._contents, entry_point, self._constants(traits))

    def _constants(self, traits: Traits) -> Constants:
        """What seldom changes, and takes code out of every turn. A change needs a new compile."""
        constants = {name: self._common[name] for name in ("_moves_only", "_is_tiny")}
        if traits.slots:
            constants["_memory_width"] = self._common["_memory_width"]
        settings = settings_of(traits.species)
        for name, value in self._settings(traits).items():
            if settings[name].is_life and value in (0, NEVER) and name not in traits.given:
                constants[name] = value
        return tuple(constants.items())

    def values(self, traits: Traits) -> dict[str, Any]:
        return self._common | self._settings(traits) | {"_kind": self._kind(traits)}

    def _kind(self, traits: Traits) -> int:
        return self.table.kinds[traits.species.__name__]

    def _settings(self, traits: Traits) -> dict[str, Any]:
        life = self.table.life(traits.species)
        settings = settings_of(traits.species)
        return {
            name: settings[name].in_turn(life[name], self.setup.moves_only)
            for name, _ in traits.settings
        }

    def _about_the_species(self, slots: int) -> dict[str, Any]:
        kinds = [self._kind(traits) for traits in self._traits]
        width = max((len(traits.settings) for traits in self._traits), default=0)
        memory = np.zeros((KINDS, slots))
        settings = np.zeros((KINDS, width))
        flags, places = np.zeros((2, KINDS), np.uint8)
        for kind, traits in zip(kinds, self._traits, strict=True):
            starts = self.table.starting_memory(traits)
            flags[kind] = sum(
                int(starts[codec.name]) << bit for bit, codec in enumerate(traits.flags)
            )
            memory[kind, : len(traits.slots)] = [starts[codec.name] for codec in traits.slots]
            settings[kind, : len(traits.settings)] = list(self._settings(traits).values())
        places[kinds] = range(len(kinds))
        families = self._families()
        return {
            "_relations": self._relations(families),
            **_family_table(families),
            "_view_places": places,
            "_view_kinds": np.array(kinds, np.uint8),
            "_start_flags": flags,
            "_start_memory": memory,
            "_settings": settings,
            "_settings_width": width,
        }

    def _families(self) -> dict[int, NDArray[np.uint8]]:
        """For each class, by its key, whether each kind is one."""
        families: dict[int, NDArray[np.uint8]] = {}
        for traits in self._traits:
            for owner in traits.species.__mro__:
                members = families.setdefault(key_of(owner), np.zeros(KINDS, np.uint8))
                members[self._kind(traits)] = 1
        return families

    def _relations(self, families: dict[int, NDArray[np.uint8]]) -> NDArray[np.uint8]:
        relations = np.zeros((KINDS, KINDS), np.uint8)
        usual = np.zeros(KINDS, np.uint8)
        for traits in self._traits:
            usual[self._kind(traits)] = SHARK if traits.species.is_predator else PREY
        for traits in self._traits:
            row: Any = usual
            diet = diet_of(traits.species)
            if diet is not None:
                row = usual & SHARK
                for name in diet:
                    row = row | PREY * families.get(key_of_name(name), np.uint8(0))
            relations[self._kind(traits)] = row & SHARK if self.setup.moves_only else row
        return relations


def _family_table(families: dict[int, NDArray[np.uint8]]) -> dict[str, Any]:
    """A hash table with no collisions, so that a turn finds a class with no loop."""
    size, places = _family_places(tuple(families))
    keys = np.zeros(size, np.int64)
    members = np.zeros((size + 1, KINDS), np.uint8)
    for place, key in zip(places, families, strict=True):
        keys[place] = key
        members[place] = families[key]
    return {"_family_keys": keys, "_family_places": size, "_families": members}


@lru_cache(maxsize=16)
def _family_places(keys: tuple[int, ...]) -> tuple[int, list[int]]:
    size = 1
    while True:
        places = [family_place(key, size) for key in keys]
        if len(set(places)) == len(keys):
            return size, places
        size += 1 + size // 16


def _about_the_grid(grid: Grid, setup: Setup) -> dict[str, Any]:
    return _geometry(grid.rows, grid.cols, grid.stride, setup.wrap) | {
        "_offsets": grid.edges(setup.wrap).offsets,
        "_tile_table": np.zeros(1, np.int64),  # for turns that are not listed by the tile
        "_kinds": grid.arrays["kinds"],
        "_states": grid.arrays["states"],
        "_memory": grid.arrays["memory"],
        "_far_moves": grid.far_moves,
        "_memory_width": grid.memory.shape[2],
        "_moves_only": setup.moves_only,
    }


@lru_cache(maxsize=16)
def _geometry(rows: int, cols: int, stride: int, wrap: bool) -> dict[str, Any]:
    down = _steps_in_sight(rows, wrap)
    across = _steps_in_sight(cols, wrap)
    rings, ends = rings_of(down, across)
    return {
        "_rows": rows,
        "_cols": cols,
        "_stride": stride,
        "_wrap": wrap,
        "_is_tiny": min(len(down), len(across)) < len(STEPS_IN_SIGHT),
        "_rings": np.array([*rings, 0], np.int32),
        "_ring_ends": np.array(ends, np.int32),
    }


def _steps_in_sight(side: int, wrap: bool) -> list[int]:
    """On a small torus, each cell counts once, by the shortest way to it."""
    return [n for n in STEPS_IN_SIGHT if not wrap or -side < 2 * n <= side]
