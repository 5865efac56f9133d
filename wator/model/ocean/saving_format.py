"""The shape of an ocean's state as plain data, and the checks of that shape.

The header is ready for JSON. The arrays are `cells` (0 water, 255 rock, or 1 + a species' place in
the header), one entry for each fish in reading order in each of the `DETAILS`, one for each
fish of a species in `memory/<species>/<name>`, and one for each cell in `layers/<name>`. `shared`
holds the text that `species/shared_format.py` writes.
"""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from wator.engine.grid import DIRECTION_MASK, ROCK, WATER
from wator.engine.offsets import REACH
from wator.errors import UserError
from wator.model.fish.layer import MAX_LAYERS
from wator.validation import MAX_SPECIES, MAX_WAIT, Count, Order, Seed, Side, Steps, checked

MAX_SHARED_BYTES = 256 * 2**20

Arrays = dict[str, NDArray[Any]]

# Each of a fish's details: its type, its least value and its greatest.
DETAILS = {
    "direction": (np.uint8, 0, DIRECTION_MASK),
    "age": (np.uint16, 0, MAX_WAIT),
    "hunger": (np.uint16, 0, MAX_WAIT),
    "moved_rows": (np.int8, -REACH, REACH),
    "moved_cols": (np.int8, -REACH, REACH),
}


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class SpeciesHeader(_Strict):
    """Format 1 has no more than the first five."""

    name: str
    own: bool = False  # a student's class, even if it has a built-in's name
    count: Count
    life: dict[str, Any]
    memory: list[str]
    kinds: dict[str, str] = {}  # how each memory is stored
    symbols: dict[str, list[str]] = {}  # what each holds besides numbers
    given: list[str] = []  # the memories that its own code never assigns
    shared: dict[str, str | None] = {}  # format 2's: the variables that its fish have changed
    code: Annotated[int, Field(gt=WATER, lt=ROCK)] | None = None  # its number in `to_array`


class _LayerHeader(_Strict):
    name: str
    color: tuple[int, int, int]
    settings: dict[str, Any]


class Header(_Strict):
    rows: Side
    cols: Side
    wrap: bool
    order: Order
    moves_only: bool
    seed: Seed
    steps: Steps
    species: Annotated[list[SpeciesHeader], Field(max_length=MAX_SPECIES)]
    layers: Annotated[list[_LayerHeader], Field(max_length=MAX_LAYERS)] = []
    shared_bytes: Annotated[int, Field(ge=0, le=MAX_SHARED_BYTES)] = 0


def checked_header(header: object) -> Header:
    parsed: Header = checked("", Header, header)
    if sum(species.count for species in parsed.species) > parsed.rows * parsed.cols:
        raise UserError("there are more fish than cells")
    if len(
        {species.name.lower() if not species.own else species.name for species in parsed.species}
    ) < len(parsed.species):
        raise UserError("a species is listed twice")
    return parsed


def expected_arrays(header: object) -> dict[str, tuple[tuple[int, ...], np.dtype[Any]]]:
    """The shape and type of each array that goes with a header, before any is read."""
    parsed = checked_header(header)
    fish, shape, floats = (
        sum(each.count for each in parsed.species),
        (parsed.rows, parsed.cols),
        np.dtype(np.float64),
    )
    return {
        "cells": (shape, np.dtype(np.uint8)),
        **{name: ((fish,), np.dtype(kind)) for name, (kind, _, _) in DETAILS.items()},
        **{
            f"memory/{each.name}/{name}": ((each.count,), floats)
            for each in parsed.species
            for name in each.memory
        },
        **{f"layers/{layer.name}": (shape, floats) for layer in parsed.layers},
        "shared": ((parsed.shared_bytes,), np.dtype(np.uint8)),
    }


def check_arrays(header: object, arrays: Arrays) -> None:
    for name, (shape, kind) in expected_arrays(header).items():
        if name not in arrays or (arrays[name].shape, arrays[name].dtype) != (shape, kind):
            raise UserError(f"{name} is missing, or has the wrong size")
        if kind == np.float64 and np.isnan(arrays[name]).any():
            raise UserError(f"{name} holds something that is no number")
    for name, (_, low, high) in DETAILS.items():
        if arrays[name].size and not low <= arrays[name].min() <= arrays[name].max() <= high:
            raise UserError(f"a fish's {name} is not from {low} to {high:,}")
