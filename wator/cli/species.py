"""`wator species`: the class tree."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from typing import Any

from wator.cli.output import table_output
from wator.model.fish import Fish
from wator.model.species import all_species, load_species, summary_of

INDENT = "  "


def execute(options: Namespace) -> None:
    with table_output() as write:
        for path in options.fish:
            load_species(path)
        rows = list(_rows(Fish, all_species()))
        width = max(len(label) for label, _ in rows)
        for label, summary in rows:
            write(f"{label:{width}}  {summary}".rstrip().encode() + b"\n")


def _rows(kind: Any, species: Sequence[type[Fish]]) -> Iterator[tuple[str, str]]:
    """The indented name and the summary of this class and of each one below it."""
    yield kind.__name__, summary_of(kind)
    for child in species:
        if _parent(child, species) is kind:
            yield from ((INDENT + label, summary) for label, summary in _rows(child, species))


def _parent(kind: type[Fish], species: Sequence[type[Fish]]) -> type[Fish]:
    return next((base for base in kind.__mro__[1:] if base in species), Fish)
