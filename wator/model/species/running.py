"""What surrounds a student's code while it runs as plain Python, and how its errors are told."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from wator.model.errors import SpeciesError, mistake_from
from wator.model.location import not_a_location
from wator.model.species.bytecode import functions_reached, mentions_of
from wator.model.species.random_module import is_random_function, seeded_by_the_ocean
from wator.model.species.shared import in_place


@cache
def _scopes_using_random(species: type) -> list[dict[str, Any]]:
    if not any(
        each.name == "random" or is_random_function(each.value) for each in mentions_of(species)
    ):
        return []
    return list({id(f.__globals__): f.__globals__ for f in functions_reached(species)}.values())


@contextmanager
def running_code_of(species: Iterable[type]) -> Iterator[None]:
    if scopes := [scope for each in species for scope in _scopes_using_random(each)]:
        with in_place, seeded_by_the_ocean(scopes):
            yield
    else:
        yield


def failure_of(fish: Any, error: BaseException) -> SpeciesError:
    """For an error in the turn that a runner was taking."""
    if isinstance(error, AttributeError) and error.name == "_code":
        error = not_a_location(error.obj).with_traceback(error.__traceback__)
    failure = mistake_from(error, type(fish).__bases__[0])
    failure.cell = divmod(getattr(fish, "_home", 0), fish._stride)
    if there := vars(fish).pop("_wanted", None):
        row, col = divmod(fish._cell_at(there), fish._stride)
        failure.wanted = (row, col) if row < fish._rows and col < fish._cols else None
    return failure
