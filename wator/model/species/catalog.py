"""The species that are known now, and the facts about each."""

import inspect
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from wator.compiler.sources import source_text
from wator.errors import UserError
from wator.model import fish
from wator.model.fish import Fish
from wator.model.fish.registry import is_built_in, known_classes

LOAD_FIRST = "load that species first (--fish, or Load fish)"
IMPORTABLE = frozenset({*fish.__all__, "Direction", "Layer", "Location", "Setting"})  # from wator
BUILT_IN = tuple(species for species in known_classes().values() if is_built_in(species))
_RANKS = {species.__name__: rank for rank, species in enumerate(BUILT_IN)}


def in_tree_order(species: Iterable[type[Fish]]) -> list[type[Fish]]:
    """Each after its parent: the built-in ones in their order, then the others by name."""

    def path(one: type) -> list[tuple[int, str]]:
        names = [c.__name__ for c in reversed(one.__mro__) if issubclass(c, Fish) and c is not Fish]
        return [(_RANKS.get(name, len(_RANKS)), name) for name in dict.fromkeys(names)]

    return sorted(species, key=path)


def all_species() -> list[type[Fish]]:
    """Every class that can swim, built in or not."""
    return in_tree_order(c for c in known_classes().values() if not inspect.isabstract(c))


def find_species(name: str) -> type[Fish]:
    """The species with a name, in any letter case."""
    exact: dict[str, type[Fish]] = known_classes()
    known = {key.lower(): value for key, value in exact.items()}
    found = exact.get(name) or known.get(name.lower())
    if found:
        return found
    close = get_close_matches(name.lower()[:80], known, n=1, cutoff=0.75)
    guess = f" (did you mean {known[close[0]].__name__}?)" if close else ""
    raise UserError(f"unknown species {name!r:.80}{guess}: {LOAD_FIRST}")


def find_own_species(name: str) -> type[Fish]:
    """For a file that was saved with a student's class, which may have a built-in's name."""
    species = find_species(name)
    if is_built_in(species):
        raise UserError(f"its {name} is not the built-in one: {LOAD_FIRST}")
    return species


def summary_of(species: type[Fish]) -> str:
    """The first line of its own docstring."""
    return inspect.cleandoc(species.__doc__ or "").partition("\n")[0]


def source_of(species: Any) -> tuple[str, str]:
    """The text and the name of the file that defined a species."""
    filename = species._defined_at[0]
    return source_text(species._scope, filename), filename
