"""Code that Python accepts, but that cannot do what the student meant."""

import ast
import inspect
import operator
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from itertools import chain
from types import FunctionType
from typing import Any

from wator.compiler.frames import value_named
from wator.compiler.sources import definition_of, source_text, tree_of
from wator.model.direction import Direction
from wator.model.errors import SUSPECTS, SpeciesError, notices, own_members, place
from wator.model.limits import MAX_WAIT
from wator.model.species.bytecode import assigned_in, functions_reached, mentions_of
from wator.model.species.codecs import CAN_REMEMBER
from wator.model.species.traits import code_of, settings_of

OVERRIDDEN = (
    *SUSPECTS,
    "act",
    "move",
    "born",
    "breed",
    "take_turn",
    "__init__",
    "color",
    "eats",
    "sprite",
    "empty_neighbors",
)
# What students bring from the Java case study and from other programs.
OTHER_NAMES = {
    "generatechild": "born(self, parent)",
    "changelocation": "move",
    "step": "act",
    "update": "act",
    "colour": "color",
    "image": "sprite, which is a text picture or the name of a PNG",
    "probofbreeding": "breed_chance",
    "probofdying": "death_chance",
}
CHANGERS = (
    "append extend insert remove pop clear sort reverse add discard update setdefault popitem"
)
DIRECTION_WORDS = {word: way for way in Direction for word in (way.name, way.name[0])}


def _nodes_of(species: type) -> Iterator[tuple[Any, FunctionType, str]]:
    """Each piece of the student's code, with its function and its place."""
    for function in functions_reached(species):
        for node in ast.walk(definition_of(function) or ast.Pass()):
            yield node, function, place(function.__code__.co_filename, getattr(node, "lineno", 0))


def _own_attribute(node: ast.AST) -> str | None:
    match node:
        case ast.Attribute(ast.Name("self"), name):
            return name
    return None


def refuse_changed_collections(species: type) -> None:
    """`self.seen.append(...)` looks like each fish's own list, but would be one for them all."""
    for node, _, where in _nodes_of(species):
        match node:
            case ast.Call(ast.Attribute(changed, method)) if method in CHANGERS.split():
                pass
            case ast.Subscript(changed, _, ast.Store() | ast.Del()) | ast.AugAssign(changed):
                pass
            case _:
                continue
        while isinstance(changed, ast.Subscript):
            changed = changed.value
        name = _own_attribute(changed)
        if name and isinstance(getattr(species, name, None), list | set | dict):
            way_out = f"each fish can remember only {CAN_REMEMBER}"
            raise SpeciesError(
                f"{where}: {name} would be shared by every fish of the species: {way_out}"
            )


def point_out_slips(species: Any, parent: Any) -> None:
    try:
        tree = tree_of(source_text(species._scope, species._defined_at[0]))
    except SyntaxError:
        tree = ast.Module([], [])
    loads = [node for node in ast.walk(tree) if isinstance(getattr(node, "ctx", None), ast.Load)]
    used = {getattr(node, "attr", None) or getattr(node, "id", None) for node in loads}
    used |= {m.name for m in mentions_of(species) if "LOAD" in m.operation and type(m.name) is str}
    slips = _unused_members(species, parent, used), _unindented(species, tree, used)
    for where, message in chain(*slips, _odd_expressions(species)):
        notices.warning("%s: %s", where, message)


def _unused_members(species: Any, parent: Any, used: set[Any]) -> Iterator[tuple[str, str]]:
    hooks = {_squeezed(name): name for name in (*OVERRIDDEN, *settings_of(parent))} | OTHER_NAMES
    for name, value in own_members(species):
        is_method = inspect.isfunction(value)
        if name in used or hasattr(parent, name) or (name[:2] == "__" and not is_method):
            continue
        for meant in get_close_matches(_squeezed(name), hooks, n=1, cutoff=0.85):
            line = value.__code__.co_firstlineno if is_method else species._defined_at[1]
            message = f"nothing {'calls' if is_method else 'uses'} {name}."
            yield place(species._defined_at[0], line), f"{message} Did you mean {hooks[meant]}?"


def _squeezed(name: str) -> str:
    return name.lower().replace("_", "")


def _unindented(species: Any, tree: ast.Module, used: set[Any]) -> Iterator[tuple[str, str]]:
    """Functions that take `self`, and follow the class without being in it."""
    last_class = None
    for node in tree.body:
        match node:
            case ast.ClassDef():
                last_class = node.name
            case ast.FunctionDef(args=ast.arguments(args=[ast.arg("self"), *_])):
                name = node.name
                is_taken_in = species._scope.get(name) in vars(species).values()
                is_unused = (hasattr(species, name) or name not in used) and not is_taken_in
                if last_class == species.__name__ and is_unused:
                    message = f"nothing calls {name}. Did you mean to indent it into {last_class}?"
                    yield place(species._defined_at[0], node.lineno), message


def _odd_expressions(species: type) -> Iterator[tuple[str, str]]:
    for node, _, where in _nodes_of(species):
        match node:
            case ast.Expr(bare) | ast.If(bare) | ast.While(bare) | ast.UnaryOp(ast.Not(), bare):
                name = _own_attribute(bare)
                if name and inspect.isfunction(getattr(species, name, None)):
                    way_out = f"write `self.{name}(...)`"
                    yield where, f"`self.{name}` does nothing without its parentheses: {way_out}."
            case ast.Compare(left, _, [right]) if _is_direction(left) or _is_direction(right):
                words = [each.value for each in ast.walk(node) if isinstance(each, ast.Constant)]
                for word in [w for w in words if str(w).upper() in DIRECTION_WORDS][:1]:
                    way = DIRECTION_WORDS[str(word).upper()]
                    yield where, f"a direction never equals {word!r}: write {way!r}."


def _is_direction(node: ast.expr) -> bool:
    called = node.func if isinstance(node, ast.Call) else node
    return getattr(called, "attr", "") in (
        "direction",
        "direction_to",
        "direction_of",
        "random_direction",
    )


@cache
def _ages_waited_for(species: type) -> list[tuple[float, str]]:
    """The least age that each test of `self.age` against a number can tell from a smaller one."""
    found = []
    for node, function, where in _nodes_of(species):
        sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
        for sign, left, right in zip(getattr(node, "ops", ()), sides, sides[1:], strict=False):
            if "age" not in (_own_attribute(left), _own_attribute(right)):
                continue
            other, beyond = (
                (right, ast.Gt | ast.LtE)
                if _own_attribute(left) == "age"
                else (left, ast.Lt | ast.GtE)
            )
            number = getattr(other, "value", None)
            if isinstance(other, ast.Name) and other.id not in function.__code__.co_varnames:
                number = value_named(function, other.id)
            elif (
                (name := _own_attribute(other))
                and name != "gestation"
                and name not in code_of(species).assigned
            ):
                number = getattr(species, name, None)
            if type(number) in (int, float):
                found.append((operator.add(number, isinstance(sign, beyond)), where))
    return found


def refuse_unreachable_ages(species: Any, gestation: int | None) -> None:
    """`age` stops at gestation, so a fish that waits for a greater one would wait forever."""
    waited_for = _ages_waited_for(species)
    if not waited_for or {"age", "gestation"} & assigned_in(mentions_of(species)):
        return
    oldest = max(gestation or MAX_WAIT, species.gestation or MAX_WAIT)
    for age, where in waited_for:
        if age > oldest:
            cause = f"age stops at {oldest}, as it is only the time toward the next birth"
            raise SpeciesError(
                f"{where}: {species.__name__}'s {cause}: use self.lifetime for a whole life"
            )
