"""Every species by name. Defining a class is what puts it here."""

import inspect
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType, FunctionType
from typing import Any
from weakref import WeakSet

from wator.compiler.sources import note_source
from wator.errors import notices, place

registry: dict[str, Any] = {}
replaceable: WeakSet[Any] = WeakSet()  # their files are closed, so their names are free again
_held_back: ContextVar[dict[str, Any] | None] = ContextVar("held back", default=None)

# The frames that stand between a class statement and `note_definition`.
CLASS_MACHINERY = ("note_definition", "__init_subclass__", "__new__")


def is_built_in(thing: type | FunctionType) -> bool:
    """Is this class or function Wator's own?"""
    return (thing.__module__ or "").startswith(("wator.model.", "wator.engine."))


def _class_statement() -> FrameType:
    frame = inspect.currentframe()
    assert frame
    frame = frame.f_back
    while frame and frame.f_code.co_name in CLASS_MACHINERY:
        frame = frame.f_back
    assert frame
    return frame


def note_definition(species: Any) -> None:
    """Notes where a new class was written, and registers it."""
    if "_is_runner" in vars(species):
        return
    frame = _class_statement()
    species._defined_at = frame.f_code.co_filename, frame.f_lineno
    species._scope = frame.f_globals
    if not is_built_in(species):
        note_source(frame.f_globals, frame.f_code.co_filename)
    register([species])


def register(classes: Iterable[Any]) -> None:
    """Makes each class the one that its name stands for."""
    for species in classes:
        if (held_back := _held_back.get()) is not None:
            held_back[species.__name__] = species
            continue
        replaced = registry.get(species.__name__)
        where = place(*species._defined_at)
        name = species.__name__
        if replaced and is_built_in(replaced):
            notices.warning("%s: your %s replaces the built-in one.", where, name)
        elif replaced and replaced not in replaceable and _are_from_two_files(replaced, species):
            other = replaced._defined_at[0]
            notices.warning(
                "%s: this %s replaces the one in %s. Rename one to use both.", where, name, other
            )
        registry[species.__name__] = species


def _are_from_two_files(*classes: Any) -> bool:
    """A notebook's cells have names of their own too, but running one again is no slip."""
    return len({c._defined_at[0] for c in classes if "__wator_loaded__" in c._scope}) > 1


@contextmanager
def holding_back() -> Iterator[dict[str, Any]]:
    """Meanwhile, the classes that this thread defines go here, and other threads see none."""
    held_back: dict[str, Any] = {}
    token = _held_back.set(held_back)
    try:
        yield held_back
    finally:
        _held_back.reset(token)


def known_classes() -> dict[str, Any]:
    """Those that are registered, and those that this thread is holding back."""
    return registry | (_held_back.get() or {})
