"""Every species by name. Defining a class is what puts it here."""

import inspect
from types import FrameType
from typing import Any

from wator.model.mistakes import is_built_in, notices, place
from wator.model.sources import note_source

registry: dict[str, Any] = {}

# The frames that stand between a class statement and its registration.
CLASS_MACHINERY = ("register", "__init_subclass__", "__new__")


def _class_statement() -> FrameType:
    frame = inspect.currentframe()
    assert frame
    frame = frame.f_back
    while frame and frame.f_code.co_name in CLASS_MACHINERY:
        frame = frame.f_back
    assert frame
    return frame


def register(species: Any) -> None:
    """Adds a class, in place of any with its name, and notes where it was written."""
    if "_is_runner" in vars(species):
        return
    frame = _class_statement()
    species._defined_at = frame.f_code.co_filename, frame.f_lineno
    species._scope = frame.f_globals
    if not is_built_in(species):
        note_source(frame.f_globals, frame.f_code.co_filename)
    replaced = registry.get(species.__name__)
    if replaced and is_built_in(replaced):
        where = place(*species._defined_at)
        notices.warning("%s: your %s replaces the built-in one.", where, species.__name__)
    registry[species.__name__] = species
