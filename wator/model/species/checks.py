"""What a student's class is refused for before it ever swims, each time with the way out."""

import ast
import inspect
from collections.abc import Iterator
from functools import cache
from types import FunctionType

from wator.compiler.sources import definition_of
from wator.errors import UserError
from wator.model.errors import (
    SUSPECTS,
    SpeciesError,
    built_in_parent,
    functions_of,
    is_built_in,
    mistake_in,
    own_classes,
    own_members,
    place,
)
from wator.model.fish import Fish
from wator.model.species.bytecode import assigned_in, mentions_by, mentions_of, words_in
from wator.model.species.catalog import BUILT_IN
from wator.model.species.colors import color_of
from wator.model.species.repeatable import check_repeatable
from wator.model.species.slips import point_out_slips, refuse_changed_collections
from wator.model.species.sprite import sprite_of
from wator.model.species.traits import code_of, default_life, diet_of, settings_of, traits_of


def check_species(species: object) -> None:
    """Raises a UserError unless `species` is a class of fish that can swim."""
    if not (isinstance(species, type) and issubclass(species, Fish)):
        raise UserError(f"expected a species, such as Tuna, not {species!r:.80}")
    if inspect.isabstract(species):
        _refuse_abstract(species)
    if not is_built_in(species):
        _check_students(species)


@cache
def _check_students(species: type[Fish]) -> None:
    parent = built_in_parent(species)
    for message in _clashes(species, parent):
        raise mistake_in(species, message)
    for owner in own_classes(species):
        for method in functions_of(owner):
            _check_method(species, parent, method)
    _refuse_misuse_of_names(species)
    refuse_changed_collections(species)
    check_repeatable(species)
    color_of(species)
    sprite_of(species)
    try:
        default_life(species)
        diet_of(species)
    except UserError as error:
        raise mistake_in(species, str(error)) from None
    point_out_slips(species, parent)


def _refuse_abstract(species: type[Fish]) -> None:
    if species is Fish:
        raise UserError("Fish is abstract: use a species, such as Tuna or BasicFish")
    missing = min(species.__abstractmethods__)
    way_out = "add it, or extend BasicFish" if missing == "ok_to_move" else "add it"
    raise mistake_in(species, f"{species.__name__} has no {missing} method: {way_out}")


@cache
def _relied_on() -> set[str]:
    """The names that Wator's own fish use. A student's class is free to take any other."""
    owners = {owner for species in BUILT_IN for owner in species.__mro__ if is_built_in(owner)}
    mentions = [m for owner in owners for f in functions_of(owner) for m in mentions_by(f)]
    return (words_in(iter(mentions)) | assigned_in(iter(mentions))) - {"born", "__init__"}


def _is_private(name: str) -> bool:
    return name in _relied_on() and name.startswith("_") and not name.startswith("__")


def _clashes(species: type[Fish], parent: type) -> Iterator[str]:
    """Names in the student's classes that would break the fish that they extend."""
    others_life = {
        name for each in BUILT_IN for name in settings_of(each) if not hasattr(parent, name)
    }
    for name, value in own_members(species):
        inherited = inspect.getattr_static(parent, name, None)
        is_spoiled = isinstance(inherited, property) or (
            inspect.isfunction(inherited) and not callable(value)
        )
        if name == "__doc__" and not isinstance(value, str | None):
            yield "a docstring must be text"
        elif name in others_life and name not in code_of(species).words:
            yield f"{name} has no effect on a {parent.__name__}: pick another name"
        elif name in ("hunger", "age") and value == 0:
            continue  # every fish starts so already
        elif _is_private(name) or (name in _relied_on() and is_spoiled):
            yield f"every fish already has a {name}: pick another name"


def _check_method(species: type[Fish], parent: type, method: FunctionType) -> None:
    if complaint := _complaint_about(method, getattr(parent, method.__name__, None)):
        code = method.__code__
        if code.co_filename.startswith("<"):  # made by a decorator, such as @dataclass
            raise mistake_in(species, complaint)
        raise SpeciesError(f"{place(code.co_filename, code.co_firstlineno)}: {complaint}")


def _complaint_about(method: FunctionType, inherited: object) -> str | None:
    name = method.__name__
    if inspect.isfunction(inherited) and name in ("born", "__init__", *_relied_on()):
        parameters = inspect.signature(inherited).parameters.values()
        needed = [each.name for each in parameters if each.default is each.empty]
        try:
            inspect.signature(method).bind(*needed)
        except TypeError:
            way_out = (
                "it is given nothing else"
                if name == "__init__"
                else "match that, or pick another name"
            )
            return f"every fish has a {name}({', '.join(needed)}): {way_out}"
    if name in SUSPECTS and isinstance(definition := definition_of(method), ast.FunctionDef):
        endings = ast.Return | ast.Yield | ast.YieldFrom | ast.Raise | ast.While
        if not any(isinstance(node, endings) for node in ast.walk(definition)):
            return f"{name} gives no answer: is a `return` missing?"
    return None


def _refuse_misuse_of_names(species: type[Fish]) -> None:
    """A fish's type is the engine's own subclass, where each remembered name is a property."""
    steps = [each for each in mentions_of(species) if each.operation not in ("PRECALL", "COPY")]
    words = [each.name if isinstance(each.name, str) else each.operation for each in steps]
    for index, step in enumerate(steps):
        before, where = words[max(index - 3, 0) : index], place(step.filename, step.line)
        if "ATTR" not in step.operation and "METHOD" not in step.operation:
            continue
        if before[-1:] == ["self"] and _is_private(step.name):
            raise SpeciesError(f"{where}: {step.name} is a part of Wator itself: pick another name")
        is_on_type = before == ["type", "self", "CALL"] or before[-2:] == ["self", "__class__"]
        if is_on_type and step.name in traits_of(species).memory:
            ways = f"`self.{step.name}` for each fish's own, or `{species.__name__}.{step.name}`"
            raise SpeciesError(f"{where}: write {ways} to share one")
