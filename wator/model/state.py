"""An ocean's exact state as plain data, and back again, with every value checked on the way in.

The header is ready for JSON. The arrays are `cells` (0 water, 255 rock, or 1 + a species' place in
the header), then one entry for each fish in reading order in each of `Details`' arrays, and one for
each fish of a species in `memory/<species>/<name>`.
"""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from wator.errors import UserError
from wator.model import placement
from wator.model.engine.grid import DIRECTION_MASK, KINDS, ROCK, WATER, packed, unpacked
from wator.model.engine.memory import memory_of
from wator.model.limits import MAX_SPECIES, MAX_WAIT, Count, Life, Order, Seed, Side, Steps, checked
from wator.model.location import REACH, code_for
from wator.model.ocean import Ocean
from wator.model.species import find_species, is_built_in
from wator.model.species.catalog import LOAD_FIRST

Arrays = dict[str, NDArray[Any]]

# Each of a fish's details: its type, its least value and its greatest.
DETAILS = {
    "direction": (np.uint8, 0, DIRECTION_MASK),
    "age": (np.uint16, 0, MAX_WAIT),
    "hunger": (np.uint16, 0, MAX_WAIT),
    "moved_rows": (np.int8, -REACH, REACH),
    "moved_cols": (np.int8, -REACH, REACH),
}


class _SpeciesHeader(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    name: str
    own: bool = False  # a student's class, even if it has a built-in's name
    count: Count
    life: Life
    memory: list[str]


class _Header(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    rows: Side
    cols: Side
    wrap: bool
    order: Order
    moves_only: bool
    seed: Seed
    steps: Steps
    species: Annotated[list[_SpeciesHeader], Field(max_length=MAX_SPECIES)]


def _translated(cells: NDArray[np.uint8], changes: dict[int, int]) -> NDArray[np.uint8]:
    table = bytes(changes.get(kind, kind) for kind in range(KINDS))
    return np.frombuffer(cells.tobytes().translate(table), np.uint8).reshape(cells.shape)


def _fish_in(kinds: NDArray[np.uint8]) -> NDArray[np.intp]:
    return np.flatnonzero((kinds != WATER) & (kinds != ROCK))


def describe(ocean: Ocean) -> tuple[dict[str, Any], Arrays]:
    grid, species = ocean._grid, ocean.species
    shared = ("rows", "cols", "wrap", "order", "moves_only", "seed", "steps")
    header = {name: getattr(ocean, name) for name in shared}
    header["species"] = [
        {
            "name": c.__name__,
            "own": not is_built_in(c),
            "count": ocean.count(c),
            "life": ocean.life(c),
            "memory": sorted(memory_of(c).starts),
        }
        for c in species
    ]
    bands = [grid.states[band].ravel()[_fish_in(grid.kinds[band])] for band in grid.bands()]
    arrays: Arrays = {
        "cells": _translated(grid.kinds, {ocean.kind_of(c): i + 1 for i, c in enumerate(species)}),
        **dict(
            zip(DETAILS, map(np.concatenate, zip(*map(unpacked, bands), strict=True)), strict=True)
        ),
    }
    for c in (c for c in species if memory_of(c).starts):
        cells: Any = np.nonzero(grid.kinds == ocean.kind_of(c))
        for name, values in sorted(placement.read_memory(grid, cells, c).items()):
            arrays[f"memory/{c.__name__}/{name}"] = values.astype(np.float64)
    return header, arrays


def same_state(one: Ocean, other: Ocean) -> bool:
    (header, arrays), (other_header, other_arrays) = describe(one), describe(other)
    return header == other_header and all(
        np.array_equal(arrays[n], other_arrays[n]) for n in arrays
    )


def _checked_header(header: object) -> _Header:
    parsed: _Header = checked("", _Header, header)
    if sum(species.count for species in parsed.species) > parsed.rows * parsed.cols:
        raise UserError("there are more fish than cells")
    if len({find_species(species.name) for species in parsed.species}) < len(parsed.species):
        raise UserError("a species is listed twice")
    for saved in parsed.species:
        if saved.own and is_built_in(find_species(saved.name)):
            raise UserError(f"its {saved.name} is not the built-in one: {LOAD_FIRST}")
        for name in set(saved.memory) - memory_of(find_species(saved.name)).starts.keys():
            way_out = "load the species as it was when this was saved"
            raise UserError(f"{saved.name} no longer remembers {name!r:.40}: {way_out}")
    return parsed


def expected_arrays(header: object) -> dict[str, tuple[tuple[int, ...], np.dtype[Any]]]:
    """The shape and type of each array that goes with a header, before any is read."""
    parsed = _checked_header(header)
    fish = sum(species.count for species in parsed.species)
    return {
        "cells": ((parsed.rows, parsed.cols), np.dtype(np.uint8)),
        **{name: ((fish,), np.dtype(kind)) for name, (kind, _, _) in DETAILS.items()},
        **{
            f"memory/{species.name}/{name}": ((species.count,), np.dtype(np.float64))
            for species in parsed.species
            for name in species.memory
        },
    }


def _check_arrays(header: object, arrays: Arrays) -> None:
    for name, (shape, kind) in expected_arrays(header).items():
        if name not in arrays or (arrays[name].shape, arrays[name].dtype) != (shape, kind):
            raise UserError(f"{name} is missing, or has the wrong size")
    for name, (_, low, high) in DETAILS.items():
        if arrays[name].size and not low <= arrays[name].min() <= arrays[name].max() <= high:
            raise UserError(f"a fish's {name} is not from {low} to {high:,}")


def _fill_cells(ocean: Ocean, saved: list[_SpeciesHeader], arrays: Arrays) -> None:
    grid, cells = ocean._grid, arrays["cells"]
    found = sum(np.bincount(cells[band].ravel(), minlength=KINDS) for band in grid.bands())
    counts = [species.count for species in saved]
    if np.asarray(found)[1:ROCK].tolist() != counts + [0] * (ROCK - 1 - len(counts)):
        raise UserError("the cells do not match the counts of the species")
    kinds = [ocean.kind_of(find_species(species.name)) for species in saved]
    grid.kinds[:] = _translated(cells, dict(enumerate(kinds, start=1)))
    grid.counts[kinds] = counts
    done = 0
    for band in grid.bands():
        fish = _fish_in(cells[band])
        direction, age, hunger, down, across = (
            arrays[name][done : done + len(fish)].astype(np.uint32) for name in DETAILS
        )
        states = np.zeros(cells[band].size, np.uint32)
        move: Any = down, across
        states[fish] = packed(direction, code_for(*move), 0, hunger, age)
        grid.states[band] = states.reshape(-1, grid.cols)
        done += len(fish)


def rebuild(
    header: object, arrays: Arrays, *, threads: int | None = None, plain: bool = False
) -> Ocean:
    _check_arrays(header, arrays)
    parsed = _checked_header(header)
    shared = parsed.model_dump(include={"rows", "cols", "wrap", "order", "seed"})
    ocean = Ocean(**shared, threads=threads, plain=plain)
    ocean.moves_only, ocean._grid.clock[0] = parsed.moves_only, parsed.steps
    for saved in parsed.species:
        ocean.configure(find_species(saved.name), **saved.life.model_dump(exclude_unset=True))
    _fill_cells(ocean, parsed.species, arrays)
    for saved in parsed.species:
        species = find_species(saved.name)
        given = {name: arrays[f"memory/{saved.name}/{name}"] for name in saved.memory}
        if memory := placement.checked_memory(species, given):
            cells: Any = np.nonzero(ocean.kinds == ocean.kind_of(species))
            placement.write_memory(ocean._grid, cells, species, memory)
    return ocean
