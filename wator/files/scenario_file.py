"""The .toml scenario: the settings schema as a file that people type."""

import logging
import re
import tomllib
import unicodedata
from enum import Enum
from typing import Any, BinaryIO

import numpy as np
import tomli_w

from wator.errors import UserError
from wator.files.gallery import load_gallery_species
from wator.files.handout import Handout
from wator.files.scenario import Settings
from wator.model.fish import Fish
from wator.model.ocean.ocean import ROCK, Ocean
from wator.model.ocean.species_table import BUILT_IN_CODES
from wator.model.species import is_built_in, settings_of
from wator.model.species.codecs import text_of
from wator.validation import MAX_TEXT_BYTES, Count, checked

FORMAT = 1
SHAPE = ("picture", "size", "rows", "cols")
SMALL_PICTURE_CELLS = 256 * 256  # up to here, a picture is the easiest form to read and edit
BYTES_PER_CELL = 3  # in a picture, at least
BYTES_PER_SINGLE = 60  # in a list of single fish, about

# tomllib's memory grows with the square of a dotted key's length. Ours have three parts at most.
KEY_PART = r"""(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')"""
ENDLESS_KEY = re.compile(rf"(?:\.[ \t]*+{KEY_PART}[ \t]*+){{20}}[=\]]")
TOO_DEEP = "this is not a scenario: its values are nested too deeply"


def parse(text: str, ocean: int = 0) -> Settings:
    """The settings in a scenario. Those of a puzzle are for one of its oceans."""
    fields = fields_in(text)
    if not fields.get("oceans"):
        return Settings.of(fields)
    chosen = checked("", Handout, fields).oceans[ocean]
    own = chosen.model_extra or {}
    if own.keys() & SHAPE:
        fields = {key: value for key, value in fields.items() if key not in SHAPE}
    if chosen.finale:
        fields = {key: value for key, value in fields.items() if key not in ("goal", "oceans")}
    # It always has a seed, so that the player watches the very run that was judged.
    return Settings.of(_merged({"seed": ocean + 1} | fields, own))


def _merged(table: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A table within it keeps the keys that are not changed."""
    merged = dict(table)
    for key, value in changes.items():
        are_tables = isinstance(value, dict) and isinstance(table.get(key), dict)
        merged[key] = _merged(table[key], value) if are_tables else value
    return merged


def fields_in(text: str) -> dict[str, Any]:
    if ENDLESS_KEY.search(text):
        raise UserError(TOO_DEEP)
    try:
        fields = tomllib.loads(text)
    except ValueError as error:
        raise UserError(f"this is not valid TOML: {error}{_about_the_line(text, error)}") from None
    except RecursionError:
        raise UserError(TOO_DEEP) from None
    if "format" not in fields:
        raise UserError(f"a scenario must begin with the line: format = {FORMAT}")
    version = checked("format", Count, fields.pop("format"))
    if version != FORMAT:
        raise UserError(f"the scenario has format {version}; this Wator reads {FORMAT}")
    listed = fields.get("species")
    if isinstance(listed, dict):
        load_gallery_species(listed)
    return fields


def _about_the_line(text: str, error: Exception) -> str:
    """Shows it, and names a character in it that looks like another."""
    found = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(found[1]) - 1] if found else text.rstrip().rpartition("\n")[2]
    for character in line.partition("#")[0]:
        if not character.isascii() and not character.isalnum():
            name = unicodedata.name(character, "control character").lower()
            return f". It has a {name} (U+{ord(character):04X}); type it again: {line!a:.80}"
    return f". The line is: {line!r:.80}"


def write(file: BinaryIO, ocean: Ocean) -> None:
    """Writes where everything is and which way it faces, with each species' settings."""
    fields = {
        "format": FORMAT,
        "size": f"{ocean.rows}x{ocean.cols}",
        "wrap": ocean.wrap,
        "order": ocean.order,
        "seed": ocean.seed,
        "moves_only": ocean.moves_only,
        **_layout(ocean),
        "species": {kind.__name__: _species_table(ocean, kind) for kind in ocean.species},
    }
    if ocean.layers:
        fields["layers"] = {each.name: ocean.life(each) for each in ocean.layers}
    text = tomli_w.dumps(fields, multiline_strings=True).encode()
    _check_size(len(text))
    file.write(text)
    is_painted = any(
        (ocean.layer(each)[ocean.kinds != ROCK] != ocean.life(each)["start"]).any()
        for each in ocean.layers
    )
    if ocean.steps or is_painted or ocean.details(np.nonzero(ocean.kinds)).age.any():
        logging.getLogger("wator").warning(
            "A scenario keeps the layout, but no ages, hunger or memory, nor what a layer holds."
            " A .wator file keeps all."
        )


def _species_table(ocean: Ocean, species: type[Fish]) -> dict[str, Any]:
    def as_written(name: str, value: Any) -> Any:
        if value is None:
            return "never" if name in settings_of(species) else "none"
        return text_of(value) if isinstance(value, Enum) else value

    is_needed = not is_built_in(species) and species.__name__ in BUILT_IN_CODES
    life = {name: as_written(name, value) for name, value in ocean.life(species).items()}
    return {"count": 0} | ({"own": True} if is_needed else {}) | life


def _layout(ocean: Ocean) -> dict[str, Any]:
    """A picture; or, for a few things in a wide sea, a list of them."""
    cells = ocean.rows * ocean.cols
    as_picture = cells * BYTES_PER_CELL
    as_list = int(np.count_nonzero(ocean.kinds)) * BYTES_PER_SINGLE
    _check_size(min(as_picture, as_list))
    if cells <= SMALL_PICTURE_CELLS or as_picture <= as_list:
        legend = {mark: kind.__name__ for mark, kind in ocean.legend().items() if ocean.count(kind)}
        return {"picture": ocean.to_text().rstrip("\n") + "\n", "legend": legend}
    singles = [
        {"species": type(f).__name__, "row": f.row, "col": f.col, "direction": f.direction.name}
        for f in ocean
    ]
    return {"fish": singles, "rocks": np.argwhere(ocean.kinds == ROCK).tolist()}


def _check_size(size: int) -> None:
    if size > MAX_TEXT_BYTES:
        limit = MAX_TEXT_BYTES // 2**20
        raise UserError(f"a scenario is at most {limit} MB; save this ocean as .wator instead")
