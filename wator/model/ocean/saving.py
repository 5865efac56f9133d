"""An ocean's exact state as plain data, and back again, with every value checked on the way in.

The header is ready for JSON. The arrays are `cells` (0 water, 255 rock, or 1 + a species' place in
the header), one entry for each fish in reading order in each of the `DETAILS`, one for each
fish of a species in `memory/<species>/<name>`, and one for each cell in `layers/<name>`. `shared`
holds the text that `shared_format.py` writes.
"""

from collections.abc import Mapping
from enum import Enum
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from wator.engine.grid import DIRECTION_MASK, KINDS, ROCK, WATER, packed
from wator.engine.offsets import FAR, SHORT_MOVE, far_move_for, move_for
from wator.errors import UserError, notices
from wator.model.fish import Fish
from wator.model.fish.layer import MAX_LAYERS, Layer, checked_layer_settings, known_layers
from wator.model.ocean import shared_format
from wator.model.ocean.species_table import BUILT_IN_CODES
from wator.model.ocean.state import Memories, OceanState, symbol_for
from wator.model.ocean.wiring import Setup
from wator.model.species import check_species, find_species, is_built_in
from wator.model.species.catalog import find_own_species
from wator.model.species.codecs import text_of
from wator.model.species.traits import BIRTH, checked_settings
from wator.validation import MAX_SPECIES, MAX_WAIT, Count, Order, Seed, Side, Steps, checked

MAX_SHARED_BYTES = 256 * 2**20

Arrays = dict[str, NDArray[Any]]

FURTHEST = 127  # cells, of a move that is saved. A jump that went further is saved as none.

# Each of a fish's details: its type, its least value and its greatest.
DETAILS = {
    "direction": (np.uint8, 0, DIRECTION_MASK),
    "age": (np.uint16, 0, MAX_WAIT),
    "hunger": (np.uint16, 0, MAX_WAIT),
    "moved_rows": (np.int8, -FURTHEST, FURTHEST),
    "moved_cols": (np.int8, -FURTHEST, FURTHEST),
}


# The format.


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
    file: str | None = None  # the name of the user's file that defines it


class _LayerHeader(_Strict):
    name: str
    color: tuple[int, int, int]
    most_layer: str | None = None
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
    names = {each.name if each.own else each.name.lower() for each in parsed.species}
    if len(names) < len(parsed.species):
        raise UserError("a species is listed twice")
    return parsed


def expected_arrays(header: object) -> dict[str, tuple[tuple[int, ...], np.dtype[Any]]]:
    """The shape and type of each array that goes with a header, before any is read."""
    parsed = checked_header(header)
    fish = sum(each.count for each in parsed.species)
    shape = (parsed.rows, parsed.cols)
    floats = np.dtype(np.float64)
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


# Saving.


def translated(cells: NDArray[np.uint8], changes: dict[int, int]) -> NDArray[np.uint8]:
    table = bytes(changes.get(kind, kind) for kind in range(KINDS))
    return np.frombuffer(bytearray(cells.tobytes()).translate(table), np.uint8).reshape(cells.shape)


def _fish_in(kinds: NDArray[np.uint8]) -> NDArray[np.intp]:
    return np.flatnonzero((kinds != WATER) & (kinds != ROCK))


def describe(state: OceanState, is_for_comparing: bool = False) -> tuple[dict[str, Any], Arrays]:
    setup = state.setup
    grid = state.grid
    header: dict[str, Any] = {
        "rows": grid.rows,
        "cols": grid.cols,
        "wrap": setup.wrap,
        "order": "reading" if setup.reading else "fair",
        "moves_only": setup.moves_only,
        "seed": setup.seed,
        "species": [_species_header(state, species) for species in state.table.species()],
    }
    arrays: Arrays = {}
    for save in (_save_clock, _save_counts, _save_kinds, _save_states, _save_memory, _save_layers):
        arrays |= save(state, header)
    shared = shared_format.as_json(state.shared, _living_first(state), is_for_comparing)
    header["shared_bytes"] = len(shared)
    return header, arrays | {"shared": np.frombuffer(shared, np.uint8)}


def _living_first(state: OceanState) -> list[type[Fish]]:
    """The user's species. One that has died out need not be loaded when a snapshot is opened."""
    counts = state.grid.counts
    kinds = state.table.kinds
    return sorted(state.table.own_species(), key=lambda each: not counts[kinds[each.__name__]])


def _species_header(state: OceanState, species: type[Fish]) -> dict[str, Any]:
    life = state.table.life(species)
    return {
        "name": species.__name__,
        "own": not is_built_in(species),
        "life": {
            key: {"symbol": text_of(value)} if isinstance(value, Enum) else value
            for key, value in life.items()
        },
        "given": sorted(state.table.given.get(species.__name__, ())),
        "code": state.table.codes.get(species.__name__),
    }


# Each of these adds one of the grid's arrays to the header, or returns it as arrays to save.


def _save_clock(state: OceanState, header: dict[str, Any]) -> Arrays:
    header["steps"] = state.grid.steps
    return {}


def _save_counts(state: OceanState, header: dict[str, Any]) -> Arrays:
    for saved in header["species"]:
        saved["count"] = int(state.grid.counts[state.table.kinds[saved["name"]]])
    return {}


def _save_kinds(state: OceanState, header: dict[str, Any]) -> Arrays:
    places = {
        state.table.kinds[saved["name"]]: n for n, saved in enumerate(header["species"], start=1)
    }
    return {"cells": translated(state.grid.kinds, places)}


def _save_states(state: OceanState, header: dict[str, Any]) -> Arrays:
    grid = state.grid
    bands: dict[str, list[Any]] = {name: [] for name in DETAILS}
    for band in grid.bands():
        fish = _fish_in(grid.kinds[band])
        details = {name: each.ravel()[fish] for name, each in grid.details(band)._asdict().items()}
        if grid.has_far_moves:
            is_kept = np.maximum(abs(details["moved_rows"]), abs(details["moved_cols"])) <= FURTHEST
            details["moved_rows"] *= is_kept
            details["moved_cols"] *= is_kept
        for name, (kind, _, _) in DETAILS.items():
            bands[name].append(details[name].astype(kind))
    return {name: np.concatenate(parts) for name, parts in bands.items()}


def _save_memory(state: OceanState, header: dict[str, Any]) -> Arrays:
    arrays: Arrays = {}
    for saved in header["species"]:
        name = saved["name"]
        traits = state.table.traits[name]
        memories = state.memories(state.cells_of(name), traits) if traits.memory else {}
        saved["memory"] = sorted(memories)
        saved["kinds"] = {key: each.kind for key, each in memories.items()}
        saved["symbols"] = {key: each.symbols for key, each in memories.items() if each.symbols}
        arrays |= {f"memory/{name}/{key}": each.stored for key, each in memories.items()}
    return arrays


def _save_layers(state: OceanState, header: dict[str, Any]) -> Arrays:
    names = sorted(state.table.layers)
    header["layers"] = []
    for name in names:
        layer = state.table.layers[name]
        saved = {"name": name, "color": layer.color, "settings": state.table.layer_settings(name)}
        most = {"most_layer": layer.most_layer.name} if layer.most_layer else {}
        header["layers"].append(saved | most)
    return {f"layers/{name}": state.layer(name) for name in names}


def are_same(one: OceanState, other: OceanState) -> bool:
    header, arrays = describe(one, True)
    (other_header, other_arrays) = describe(other, True)
    for saved in (*header["species"], *other_header["species"]):
        del saved["code"]  # it tells only of what has been looked at
    if header != other_header:
        return False
    return all(np.array_equal(arrays[name], other_arrays[name]) for name in arrays)


# Opening.


def rebuild(
    header: object,
    arrays: Arrays,
    threads: int,
    plain: bool,
    classes: Mapping[str, type[Fish]] = {},
    layers: Mapping[str, Layer] = {},
) -> OceanState:
    """Species and layers are found by name, unless they are given."""
    check_arrays(header, arrays)
    parsed = checked_header(header)
    setup = Setup(
        parsed.wrap, parsed.order == "reading", parsed.moves_only, parsed.seed, threads, plain
    )
    state = OceanState(parsed.rows, parsed.cols, setup)
    state.grid.arrays["clock"][0] = parsed.steps
    found = [classes.get(saved.name) or _species_for(saved) for saved in parsed.species]
    for saved, species in zip(parsed.species, found, strict=True):
        if species:
            _admit(state, saved, species)
    kinds = [state.table.kinds[species.__name__] if species else WATER for species in found]
    _fill_cells(state, [saved.count for saved in parsed.species], kinds, arrays)
    for each in sorted(parsed.layers, key=lambda each: bool(each.most_layer)):
        known = state.table.layers.get(each.name) or layers.get(each.name)
        most = state.table.layers.get(each.most_layer or "", 1)
        state.admit_layer(
            known or known_layers.get(each.name) or Layer(each.name, most=most, color=each.color)
        )
        state.configure_layer(each.name, checked_layer_settings(each.name, each.settings))
        state.layer(each.name)[:] = arrays[f"layers/{each.name}"]
    for saved, species in zip(parsed.species, found, strict=True):
        if species and saved.count:
            _fill_memory(state, saved, species, arrays)
    if parsed.shared_bytes:
        text = arrays["shared"].tobytes()
        for name in shared_format.take_json(state.shared, _living_first(state), text):
            notices.warning("`%s`, which the fish share, starts afresh.", name)
    return state


def _species_for(saved: SpeciesHeader) -> type[Fish] | None:
    try:
        species = (find_own_species if saved.own else find_species)(saved.name)
    except UserError:
        if saved.count:
            raise
        notices.warning(
            "%s has no living fish here and is not loaded, so it is left out.", saved.name
        )
        return None
    check_species(species)
    return species


def _admit(state: OceanState, saved: SpeciesHeader, species: type[Fish]) -> None:
    traits = state.admit_with_memories(species, saved.given)
    name = species.__name__
    for key, value in saved.life.items():
        try:
            given = symbol_for(value["symbol"], traits) if isinstance(value, dict) else value
            state.configure(species, checked_settings(species, {key: given}))
        except (UserError, KeyError, AttributeError) as error:
            if not saved.own:
                raise UserError(str(error)) from None
            notices.warning(
                "%s.%s starts afresh, as the class no longer takes what was saved.", name, key
            )
    if saved.code and saved.code not in state.table.codes.values() and name not in BUILT_IN_CODES:
        state.table.codes[name] = saved.code
    texts = {label: text for label, text in saved.shared.items() if text is not None}
    lost = shared_format.take_literals(state.shared, species, texts) if texts else []
    for label in sorted({*lost, *(saved.shared.keys() - texts.keys())}):
        notices.warning("`%s`, which the fish of %s share, starts afresh.", label, name)


def _fill_cells(state: OceanState, counts: list[int], kinds: list[int], arrays: Arrays) -> None:
    grid = state.grid
    cells = arrays["cells"]
    found = sum(np.bincount(cells[band].ravel(), minlength=KINDS) for band in grid.bands())
    if np.asarray(found)[1:ROCK].tolist() != counts + [0] * (ROCK - 1 - len(counts)):
        raise UserError("the cells do not match the counts of the species")
    grid.kinds[:] = translated(cells, dict(enumerate(kinds, start=1)))
    np.add.at(grid.counts, np.array(kinds, int), np.array(counts, int))
    done = 0
    for band in grid.bands():
        fish = _fish_in(cells[band])
        saved: Any = [arrays[name][done : done + len(fish)].astype(np.int64) for name in DETAILS]
        direction, age, hunger, down, across = saved
        moves: Any = move_for(down, across)
        is_far = np.maximum(abs(down), abs(across)) > SHORT_MOVE
        if is_far.any():
            moves[is_far] = FAR
            rows, cols = np.divmod(fish, grid.cols)
            grid.far_moves[rows + band.start, cols] = far_move_for(down, across)
            grid.far_moves[0, grid.cols] = 1
        states = np.zeros(cells[band].size, np.uint32)
        states[fish] = packed(direction, grid.steps, 0, moves, hunger, age)
        grid.states[band] = states.reshape(-1, grid.cols)
        done += len(fish)


def _fill_memory(
    state: OceanState, saved: SpeciesHeader, species: type[Fish], arrays: Arrays
) -> None:
    name = species.__name__
    traits = state.table.traits[species.__name__]
    old = {
        key: Memories(
            arrays[f"memory/{saved.name}/{key}"], saved.kinds.get(key), saved.symbols.get(key, [])
        )
        for key in saved.memory
    }
    if not (old or traits.memory):
        return
    lost = state.hand_over(state.cells_of(name), traits, old)
    for key in sorted(lost - traits.memory.keys()):
        notices.warning("%s no longer remembers %s, so that is left out.", name, _shown(key))
    for key in sorted(traits.memory.keys() - (old.keys() - lost) - (traits.given - lost)):
        notices.warning("%s's memory %s starts afresh.", name, _shown(key))


def _shown(key: str) -> str:
    return "lifetime" if key == BIRTH else key
