"""Code that Python accepts, but that cannot do what the student meant."""

import ast
import inspect
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import chain
from typing import Any

from wator.model.direction import Direction
from wator.model.errors import SUSPECTS, notices, own_members, place
from wator.model.limits import MAX_WAIT
from wator.model.species.facts import SELF, Use, facts_of, tree_of_file, uses_in_file
from wator.model.species.traits import eats_fish, settings_of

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
GIVE_A_DIRECTION = ("direction", "direction_to", "direction_of", "random_direction")
DIRECTION_WORDS = {word: way for way in Direction for word in (way.name, way.name[0])}


def point_out_slips(species: Any, parent: Any) -> None:
    uses = facts_of(species).uses
    used = {use.name for use in (*uses, *uses_in_file(species)) if use.is_read}
    slips = chain(_unused_members(species, parent, used), _unindented(species, used))
    for where, message in slips:
        notices.warning("%s: %s", where, message)
    for use in uses:
        slip = _not_called(species, use) or _direction_as_text(use) or _counted_too(species, use)
        if slip:
            notices.warning("%s: %s", use.where, slip)


def _unused_members(species: Any, parent: Any, used: set[Any]) -> Iterator[tuple[str, str]]:
    hooks = {_squeezed(name): name for name in (*OVERRIDDEN, *settings_of(parent))} | OTHER_NAMES
    for name, value in own_members(species):
        is_method = inspect.isfunction(value)
        if name == "lifetime" and name not in used:
            way_out = "To end a life, write `if self.lifetime >= 6: self.die()` in act instead."
            yield place(*species._defined_at), f"nothing uses lifetime: Wator counts it. {way_out}"
        if name in used or hasattr(parent, name) or (name[:2] == "__" and not is_method):
            continue
        for meant in get_close_matches(_squeezed(name), hooks, n=1, cutoff=0.85):
            line = value.__code__.co_firstlineno if is_method else species._defined_at[1]
            message = f"nothing {'calls' if is_method else 'uses'} {name}."
            yield place(species._defined_at[0], line), f"{message} Did you mean {hooks[meant]}?"


def _squeezed(name: str) -> str:
    return name.lower().replace("_", "")


def _unindented(species: Any, used: set[Any]) -> Iterator[tuple[str, str]]:
    """Functions that take `self`, and follow the class without being in it."""
    last_class = None
    for node in tree_of_file(species).body:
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


def _not_called(species: type, use: Use) -> str | None:
    if use.owner is not SELF or not inspect.isfunction(getattr(species, use.name, None)):
        return None
    match use.around[0]:
        case ast.Expr() | ast.If() | ast.While() | ast.UnaryOp(ast.Not()):
            way_out = f"write `self.{use.name}(...)`"
            return f"`self.{use.name}` does nothing without its parentheses: {way_out}."
    return None


def _direction_as_text(use: Use) -> str | None:
    if not (use.is_attribute and use.name in GIVE_A_DIRECTION):
        return None
    test = use.around[1] if use.call else use.around[0]
    for part in ast.walk(test) if isinstance(test, ast.Compare) else ():
        if isinstance(part, ast.Constant) and str(part.value).upper() in DIRECTION_WORDS:
            way = DIRECTION_WORDS[str(part.value).upper()]
            return f"a direction never equals {part.value!r}: write {way!r}."
    return None


def _counted_too(species: Any, use: Use) -> str | None:
    """For a student who takes `age` or `hunger` for a memory of their own."""
    if not (use.owner is SELF and use.is_assigned and use.name in ("age", "hunger")):
        return None
    match use.around[0]:
        case ast.Assign(value=ast.Constant(0)):
            return None
        case ast.AugAssign(op=ast.Add()) if use.name == "hunger" and not species.is_predator:
            return None  # only a shark's grows by itself
    if use.function and use.function.__name__ == "take_turn":
        return None  # which is where the counting is done
    if use.name == "age":
        counting = "adds 1 to it in each turn, and makes it 0 at a birth"
    elif species.is_predator:
        counting = "adds 1 to it in each turn, and makes it 0 at a meal"
    elif eats_fish(species) or "eat" in facts_of(species).words:
        counting = "makes it 0 at a meal"
    else:
        counting = f"keeps it from 0 to {MAX_WAIT:,}"
    way_out = "For a number of your own, pick another name."
    return f"Wator counts {use.name} too: it {counting}. {way_out}"
