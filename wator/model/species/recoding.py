"""Carries memories over to a new version of a class, from a living ocean or from a snapshot."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from wator.model.fish.body import UNSET
from wator.model.species.codecs import CODECS, Codec, Stored, text_of
from wator.model.species.traits import Traits, enums_of

CONSTANTS = {text_of(each): each for each in (None, True, False)}


class Memories(NamedTuple):
    """One name's values for many fish, with all that it takes to read them."""

    stored: Stored
    kind: str | None  # of its codec; None for plain numbers, as format 1 has them
    symbols: list[str]

    @classmethod
    def of(cls, codec: Codec, stored: Stored) -> "Memories":
        codes = np.unique(stored[codec.is_symbol_code(stored)]).tolist()
        return cls(
            stored, codec.kind, [text_of(codec.symbols[code]) for code in codes if code != UNSET]
        )


def recoded(old: dict[str, Memories], traits: Traits) -> dict[str, Stored]:
    """Those that the species still remembers and can hold, as it stores them."""
    kept = {}
    for name in old.keys() & traits.memory.keys():
        with suppress(ValueError, KeyError):
            kept[name] = _recoded(old[name], traits.memory[name], traits)
    return kept


def _recoded(old: Memories, new: Codec, traits: Traits) -> Stored:
    reader = CODECS[old.kind or ("float" if new.kind == "float" else "int")](new.name)
    symbols = [symbol_for(text, traits) for text in old.symbols]
    codes = [UNSET, *map(reader._code_of, symbols)]
    is_symbol = reader.is_symbol_code(old.stored)
    if not (reader.accept(old.stored[~is_symbol]) and np.isin(old.stored[is_symbol], codes).all()):
        raise ValueError
    if reader.kind == new.kind:
        new.accept(old.stored[~is_symbol])
        for symbol in symbols:
            new._code_of(symbol)
        return old.stored
    values, places = np.unique(old.stored, return_inverse=True)
    if UNSET in values:
        raise ValueError
    recoded: Stored = np.array([new.encode(reader.decode(each)) for each in values.tolist()])[
        places
    ]
    return recoded


def symbol_for(text: str, traits: Traits) -> Any:
    if text.startswith("'"):
        return text[1:]
    members = {
        text_of(member): member for kind in enums_of(traits.species)[::-1] for member in kind
    }
    return (members | CONSTANTS)[text]
