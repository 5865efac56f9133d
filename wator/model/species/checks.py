"""The rules on a student's class: what it is refused for, and what gets a notice."""

import ast
import inspect
import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import chain, pairwise
from types import FunctionType, ModuleType
from typing import Any

from wator.compiler.sources import definition_of
from wator.errors import SpeciesError, UserError, notices, place
from wator.model.fish import Fish
from wator.model.fish.body import Body
from wator.model.fish.direction import Direction
from wator.model.fish.location import Location
from wator.model.fish.registry import is_built_in
from wator.model.species.advice import parentheses_for
from wator.model.species.catalog import BUILT_IN
from wator.model.species.codecs import CAN_REMEMBER
from wator.model.species.facts import (
    SELF,
    Use,
    facts_of,
    names_relied_on,
    tree_of_file,
    uses_in_file,
)
from wator.model.species.looks import color_of, sprite_of
from wator.model.species.mistakes import SUSPECTS, mistake_in, place_of
from wator.model.species.random_module import is_random_function
from wator.model.species.runner import ONE_OBJECT, View
from wator.model.species.traits import (
    default_life,
    diet_of,
    eats_fish,
    has_before_step,
    settings_of,
)
from wator.model.species.user_code import (
    built_in_parent,
    functions_of,
    note_package_of,
    own_classes,
    own_members,
)
from wator.model.species.variables import NOT_DATA
from wator.validation import MAX_WAIT

SEEDED = "draw inside a method, with self.chance(p), random.random() and their kin"
CLOCK = "count turns in the fish's memory, or use self.chance(p)"
UNREPEATABLE = {
    "random": SEEDED,
    "secrets": SEEDED,
    "uuid": SEEDED,
    "time": CLOCK,
    "datetime": CLOCK,
}
CHANGERS = (
    *("append", "extend", "insert", "remove", "pop", "clear", "sort", "reverse"),
    *("add", "discard", "update", "setdefault", "popitem"),
)
# A helper's class, such as a dataclass, compares types in these.
ABOUT_OTHER_OBJECTS = (
    *("__eq__", "__lt__", "__le__", "__gt__", "__ge__"),
    *("__repr__", "__setattr__", "__delattr__"),
)
TAKE_A_SPECIES = ("holds", "count_near", "count_around", "nearest", "spawn", "become")
OVERRIDDEN = (
    *SUSPECTS,
    "act",
    "move",
    "born",
    "before_step",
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
READ_ONLY = ("row", "col", "location", "lifetime", "ocean", "eats", "sprite")
GIVE_A_DIRECTION = ("direction", "direction_to", "direction_of", "random_direction")
DIRECTION_WORDS = {word: way for way in Direction for word in (way.name, way.name[0])}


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
    note_package_of(species)
    parent = built_in_parent(species)
    for name, value in own_members(species):
        if clash := _clash_of(name, value, species, parent):
            raise mistake_in(species, clash, name)
    for owner in own_classes(species):
        for method in functions_of(owner):
            _check_method(species, parent, method)
    _check_uses(species)
    color_of(species)
    sprite_of(species)
    try:
        default_life(species)
        diet_of(species)
    except UserError as error:
        raise _mistake_in_a_value(species, parent, str(error)) from None
    point_out_slips(species, parent)


def _mistake_in_a_value(species: type[Fish], parent: type[Fish], message: str) -> SpeciesError:
    """The message starts with the name that has the bad value, as `eats` or `Mine.gestation`."""
    name = re.split(r"\W", message.removeprefix(f"{species.__name__}."))[0]
    if setting := settings_of(parent).get(name):
        never = ", or None for never" if setting.may_be_never else ""
        message += f": write a number, as in `{name} = {getattr(parent, name)}`{never}"
    return mistake_in(species, message, name)


def _refuse_abstract(species: type[Fish]) -> None:
    if species is Fish:
        raise UserError("Fish is abstract: use a species, such as Tuna or BasicFish")
    missing = min(species.__abstractmethods__)
    way_out = "add it, or extend BasicFish" if missing == "ok_to_move" else "add it"
    raise mistake_in(species, f"{species.__name__} has no {missing} method: {way_out}")


@cache
def _relied_on() -> set[str]:
    """With every private name that a fish has."""
    used = names_relied_on()
    members = {*dir(Fish), *Body.__annotations__, *View._parts}
    return {*used} | {name for name in members if name[0] == "_" and name[1] != "_"}


def is_private(name: str) -> bool:
    return name in _relied_on() and name.startswith("_") and not name.startswith("__")


def _clash_of(name: str, value: object, species: type[Fish], parent: type[Fish]) -> str | None:
    """Why a name in the student's class would break the fish that it extends."""
    is_others_life = not hasattr(parent, name) and any(name in settings_of(c) for c in BUILT_IN)
    inherited = inspect.getattr_static(parent, name, None)
    is_spoiled = isinstance(inherited, property) or (
        inspect.isfunction(inherited) and not callable(value)
    )
    if name == "__doc__" and not isinstance(value, str | None):
        return "a docstring must be text"
    if name in settings_of(parent) and isinstance(value, str):
        return f"{name} is a number: write it without quotes"
    if is_others_life and name not in facts_of(species).words:
        way_out = f"use self.{name} in a method, or take this line out"
        return f"{name} has no effect on a {parent.__name__} by itself: {way_out}"
    if name in NOT_DATA or (name in ("hunger", "age") and value == 0):  # every fish starts so
        return None
    if is_private(name) or (name in _relied_on() and is_spoiled):
        return f"every fish already has a {name}: pick another name"
    return None


def _check_method(species: type[Fish], parent: type, method: FunctionType) -> None:
    hooks = ["before_step"] if has_before_step(species) else []
    complaint = _complaint_about(method, getattr(parent, method.__name__, None), hooks)
    if complaint:
        code = method.__code__
        if code.co_filename.startswith("<"):  # made by a decorator, such as @dataclass
            raise mistake_in(species, complaint)
        raise SpeciesError(f"{place(code.co_filename, code.co_firstlineno)}: {complaint}")


def _complaint_about(method: FunctionType, inherited: object, hooks: list[str]) -> str | None:
    name = method.__name__
    if inspect.isfunction(inherited) and name in ("born", "__init__", *_relied_on(), *hooks):
        parameters = inspect.signature(inherited).parameters.values()
        needed = [each.name for each in parameters if each.default is each.empty]
        try:
            inspect.signature(method).bind(*needed)
        except TypeError:
            way_out = (
                "it is given nothing else"
                if name == "__init__"
                else f"write `def {name}({', '.join(needed)}):`, or pick another name"
            )
            return f"every fish has a {name}({', '.join(needed)}): {way_out}"
    definition = definition_of(method)
    if name in SUSPECTS and isinstance(definition, ast.FunctionDef):
        endings = ast.Return | ast.Yield | ast.YieldFrom | ast.Raise | ast.While
        if not any(isinstance(node, endings) for node in ast.walk(definition)):
            return f"{name} gives no answer: is a `return` missing?"
    return None


def _check_uses(species: type[Fish]) -> None:
    facts = facts_of(species)
    values: dict[ast.AST, object] = {use.node: use.value for use in facts.uses}
    cached = [each.__wrapped__ for each in facts.named if hasattr(type(each), "cache_info")]
    for use in facts.uses:
        if use.owner is SELF and is_private(use.name):
            complaint = f"{use.name} is a part of Wator itself: pick another name"
        elif _changes_a_collection(species, use):
            way_out = f"each fish can remember only {CAN_REMEMBER}"
            complaint = f"{use.name} would be shared by every fish of the species: {way_out}"
        elif use.value is id and use.call and SELF in map(values.get, use.call.args):
            complaint = ONE_OBJECT
        elif is_random_function(use.value) and use.function in cached:
            complaint = "@cache would give one ocean's dice to another: draw outside this function"
        elif _relies_on_a_type(use, values):
            way_out = "use self.is_kin(there), self.holds(there, Tuna) or isinstance(other, Tuna)"
            complaint = f"`type` cannot tell one species from another: {way_out}"
        else:
            continue
        raise SpeciesError(f"{use.where}: {complaint}")
    refuse_unrepeatable(facts.uses)
    for value in facts.named:
        module = None if _is_seeded(value) else _unrepeatable_in(_home_of(value))
        if module and (module == "random" or callable(value)):  # a date in a table is only data
            raise mistake_in(species, _cannot_be_replayed(module))


def _changes_a_collection(species: type, use: Use) -> bool:
    """`self.seen.append(...)` looks like each fish's own list, but would be one for them all."""
    if use.owner is not SELF or not isinstance(getattr(species, use.name, None), list | set | dict):
        return False
    inner: ast.AST = use.node
    for outer in use.around:
        if isinstance(outer, ast.AugAssign):
            return outer.target is inner
        if isinstance(outer, ast.Attribute):
            return outer.attr in CHANGERS
        if not (isinstance(outer, ast.Subscript) and outer.value is inner):
            return False
        if not isinstance(outer.ctx, ast.Load):
            return True
        inner = outer
    return False


def _relies_on_a_type(use: Use, values: dict[ast.AST, object]) -> bool:
    """A fish's type is a stand-in for its species, so only the uses that cannot tell are let by."""
    if use.function and use.function.__name__ in ABOUT_OTHER_OBJECTS:
        return False
    if use.name == "__class__" and use.is_attribute:
        node = use.node
        outer = use.around[0]
    elif use.value is type and use.call and len(use.call.args) == 1:
        node, outer = use.call, use.around[1]  # type: ignore[assignment]
    else:
        return use.value is type and not use.call
    match outer:
        case ast.Attribute() | ast.FormattedValue() | ast.Call(ast.Name("print" | "issubclass")):
            return False
        case ast.Call(ast.Attribute(_, word)):
            return word not in TAKE_A_SPECIES
        case ast.Compare(left, _, [right]):
            other = right if left is node else left
            kinds = [values.get(each) for each in getattr(other, "elts", [other])]
            return not all(inspect.isclass(kind) and not issubclass(kind, Fish) for kind in kinds)
    return True


def refuse_unrepeatable(uses: Iterable[Use], is_in_a_turn: bool = True) -> None:
    """Randomness and clocks would make a run impossible to replay."""
    for use in uses:
        if use.is_import:
            module = _unrepeatable_in(use.name) if is_in_a_turn and use.name != "random" else None
        else:
            module = _unrepeatable_in(_home_of(use.value))
        is_allowed = _is_seeded(use.value) if is_in_a_turn else module != "random"
        if module and not is_allowed:
            raise SpeciesError(f"{use.where}: {_cannot_be_replayed(module)}")


def _is_seeded(value: object) -> bool:
    is_module = isinstance(value, ModuleType) and value.__name__ == "random"
    return is_module or is_random_function(value)


def _home_of(value: object) -> str:
    """The name of the module that a value is, or comes from."""
    if isinstance(value, ModuleType):
        return value.__name__
    owner = getattr(value, "__self__", value)  # random.random is a method of a hidden object
    return str(getattr(value, "__module__", None) or type(owner).__module__)


def _unrepeatable_in(path: str) -> str | None:
    return next((module for module in path.split(".") if module in UNREPEATABLE), None)


def _cannot_be_replayed(module: str) -> str:
    return f"`{module}` would make a run impossible to replay: {UNREPEATABLE[module]}"


def refuse_unreachable_ages(species: type[Fish], gestation: int | None) -> None:
    """`age` stops at gestation, so a fish that waits for a greater one would wait forever."""
    uses = facts_of(species).uses
    assigned = {use.name for use in uses if use.is_assigned and use.is_attribute}
    if assigned & {"age", "gestation"}:
        return
    oldest = max(gestation or MAX_WAIT, species.gestation or MAX_WAIT)
    for use in uses:
        if use.owner is SELF and use.name == "age" and _age_waited_for(species, use) > oldest:
            cause = f"age stops at {oldest}, as it is only the time toward the next birth"
            way_out = "use self.lifetime for a whole life"
            raise SpeciesError(f"{use.where}: {species.__name__}'s {cause}: {way_out}")


def _age_waited_for(species: type[Fish], age: Use) -> float:
    """The least age that a test of it against a number can tell from a smaller one, or 0."""
    test = age.around[0]
    ages = [0.0]
    if isinstance(test, ast.Compare):
        sides = [test.left, *test.comparators]
        for sign, left, right in zip(test.ops, sides, sides[1:], strict=False):
            if left is age.node:
                ages.append(_number_in(species, right) + isinstance(sign, ast.Gt | ast.LtE))
            if right is age.node:
                ages.append(_number_in(species, left) + isinstance(sign, ast.Lt | ast.GtE))
    return max(ages)


def _number_in(species: type[Fish], node: ast.expr) -> float:
    """What a constant stands for, or 0 for anything else."""
    facts = facts_of(species)
    number = node.value if isinstance(node, ast.Constant) else None
    for use in facts.uses:
        if use.node is node and use.owner is not SELF:
            number = use.value  # type: ignore[assignment]
        elif use.node is node and use.name not in ("gestation", *facts.assigned):
            number = getattr(species, use.name, None)
    return number if isinstance(number, int | float) else 0


# Slips: code that Python accepts, but that cannot do what the student meant.


def point_out_slips(species: Any, parent: Any) -> None:
    uses = facts_of(species).uses
    used = {use.name for use in (*uses, *uses_in_file(species)) if use.is_read}
    slips = chain(
        _unused_members(species, parent, used), _unindented(species, used), _written_twice(species)
    )
    for where, message in slips:
        notices.warning("%s: %s", where, message)
    by_line: dict[str, str] = {}
    for use in uses:
        for rule in SLIPS:
            if slip := rule(species, use):
                by_line.setdefault(use.where, slip)
    for where, slip in by_line.items():
        notices.warning("%s: %s", where, slip)


@cache
def point_out_diet(species: type[Fish]) -> None:
    """For one with no diet, which has tried to eat. One with its own `ok_to_eat` has decided."""
    if species.ok_to_eat is Fish.ok_to_eat:
        meals = (use.where for use in facts_of(species).uses if use.name == "eat")
        way_out = "To let it, list that species in the class body, as in `eats = (Tuna,)`."
        message = f"{species.__name__} tried to eat a fish that is not in its diet. {way_out}"
        notices.warning("%s: %s", next(meals, place_of(species)), message)


def _unused_members(species: Any, parent: Any, used: set[Any]) -> Iterator[tuple[str, str]]:
    hooks = {_squeezed(name): name for name in (*OVERRIDDEN, *settings_of(parent))} | OTHER_NAMES
    for name, value in own_members(species):
        is_method = inspect.isfunction(value)
        if name == "lifetime" and name not in used:
            way_out = "To end a life, write `if self.lifetime >= 6: self.die()` in act instead."
            yield place_of(species, name), f"nothing uses lifetime: Wator counts it. {way_out}"
        if name in used or hasattr(parent, name) or (name[:2] == "__" and not is_method):
            continue
        for meant in get_close_matches(_squeezed(name), hooks, n=1, cutoff=0.85):
            message = f"nothing {'calls' if is_method else 'uses'} {name}."
            yield place_of(species, name), f"{message} Did you mean {hooks[meant]}?"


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


def _written_twice(species: Any) -> Iterator[tuple[str, str]]:
    lines: dict[str, int] = {}
    for use in uses_in_file(species):
        match use.node, use.around[0]:
            case ast.FunctionDef(decorator_list=[]), ast.ClassDef(species.__name__) as owner:
                earlier = lines.get(use.name, 0)
                lines[use.name] = use.node.lineno
                if earlier > owner.lineno:
                    message = f"this {use.name} replaces the one on line {earlier}. Join the two."
                    yield place(species._defined_at[0], use.node.lineno), message


def _is_tested(node: ast.AST, around: tuple[ast.AST, ...]) -> bool:
    """Is it taken as true or false, by an `if`, a `while` or a `not`?"""
    match around[0]:
        case ast.If(test) | ast.While(test) | ast.IfExp(test):
            return test is node
        case ast.BoolOp():
            return _is_tested(around[0], around[1:])
        case ast.UnaryOp(ast.Not()):
            return True
    return False


def _not_called(species: type, use: Use) -> str | None:
    match use.node:
        case ast.Attribute(ast.Call(ast.Name("super"))):
            written = f"super().{use.name}"
        case _ if use.owner is SELF and use.name not in facts_of(species).assigned:
            written = f"self.{use.name}"
        case _:
            return None
    is_unused = isinstance(use.around[0], ast.Expr) or _is_tested(use.node, use.around)
    method = getattr(species, use.name, None)
    if is_unused and inspect.isfunction(method):
        call = written + parentheses_for(method)
        return f"`{written}` does nothing without its parentheses: write `{call}`."
    return None


def _gives_a_cell(species: type, use: Use) -> bool:
    """Is it a call of one of our own words, such as `self.ahead()`?"""
    word = getattr(species, use.name, None)
    is_ours = use.owner is SELF and inspect.isfunction(word) and is_built_in(word)
    return bool(is_ours and use.call and word.__annotations__.get("return") is Location)


def _cell_misused(species: type, use: Use) -> str | None:
    if not (use.call and _gives_a_cell(species, use)):
        return None
    cell = ast.unparse(use.call)
    match use.around[1]:
        case ast.Expr() if use.name in ("left", "right"):
            return f"`{cell}` only names a cell. To turn, write self.turn_{use.name}()."
        case ast.Expr():
            return f"`{cell}` only names a cell. To go there, write self.move({cell})."
        case ast.Return() if use.function and use.function.__name__ == "act":
            return f"nothing uses what act returns. To go there, write self.move({cell})."
        case ast.Compare(_, [ast.Eq() | ast.NotEq() | ast.Is() | ast.IsNot()], [other]):
            kinds = (each.value for each in facts_of(species).uses if each.node is other)
            if isinstance(other, ast.Constant) and other.value is not None:
                return f"a cell never equals {other.value!r}: ask, as in self.is_rock({cell})."
            if inspect.isclass(next(kinds, None)):
                return f"a cell is never a species: write self.holds({cell}, {ast.unparse(other)})."
    if _is_tested(use.call, use.around[1:]):
        return f"a cell always counts as true: ask about it, as in self.is_empty({cell})."
    return None


def _result_dropped(species: type, use: Use) -> str | None:
    match use.around:
        case ast.Compare(use.node, [ast.Eq()]), ast.Expr(), *_:
            return "== only compares. To give it a value, write a single =."
        case ast.Attribute(_, "left" | "right" | "reverse" as way), ast.Call(), ast.Expr(), *_:
            turn = way if way == "reverse" else f"turn_{way}"
            if use.owner is SELF and use.name == "direction":
                return f"this only names a direction. To turn, write self.{turn}()."
    return None


def _always_true(species: type, use: Use) -> str | None:
    match use.around:
        case ast.Compare(use.node, [ast.Eq()]) as test, ast.BoolOp(ast.Or(), [*_, last]), *_:
            is_value = isinstance(last, ast.Constant) and not isinstance(last.value, bool)
            is_direction = ast.unparse(last).startswith("Direction.") and isinstance(
                last, ast.Attribute
            )
            if (is_value or is_direction) and _is_tested(test, use.around[1:]):
                other = ast.unparse(last)
                way_out = f"write `or {ast.unparse(use.node)} == {other}`"
                return f"`or {other}` compares nothing: {way_out}."
    return None


def _chance_in_percent(species: type, use: Use) -> str | None:
    if use.owner is not SELF or use.name != "chance":
        return None
    match use.call:
        case ast.Call(_, [ast.Constant(int() | float() as number)]) if 1 < number <= 100:
            return f"a chance is from 0 to 1: for {number}%, write {number / 100:g}."
    return None


def _never_read(species: type, use: Use) -> str | None:
    """A name inside a method that nothing reads, where the fish's own was meant."""
    is_local = isinstance(use.node, ast.Name | ast.FunctionDef) and use.is_assigned
    if not (is_local and use.function and hasattr(species, use.name) and not use.is_a_member):
        return None
    others = (each for each in facts_of(species).uses if each.function is use.function)
    if any(each.name == use.name and each.is_read and not each.is_attribute for each in others):
        return None
    if isinstance(use.node, ast.FunctionDef):
        way_out = f"Line its `def` up with that of {use.function.__name__}."
        return f"nothing calls this {use.name}, since it is inside another method. {way_out}"
    is_own_local = use.name in use.function.__code__.co_varnames
    is_a_value = not callable(getattr(species, use.name)) and use.name not in READ_ONLY
    if isinstance(use.around[0], ast.Assign) and is_own_local and is_a_value:
        return f"this {use.name} is forgotten when the method ends: write self.{use.name}."
    return None


def _after_return(species: type, use: Use) -> str | None:
    if any(inner in _statements_after_return(outer) for inner, outer in pairwise(use.around)):
        return "this line never runs: move it above the `return`, or indent it less."
    return None


@lru_cache(maxsize=256)
def _statements_after_return(node: ast.AST) -> set[ast.AST]:
    blocks = getattr(node, "body", None), getattr(node, "orelse", None)
    pairs = (pair for block in blocks if isinstance(block, list) for pair in pairwise(block))
    return {statement for before, statement in pairs if isinstance(before, ast.Return)}


def _direction_as_text(species: type, use: Use) -> str | None:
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


SLIPS = (
    _after_return,
    _not_called,
    _cell_misused,
    _result_dropped,
    _always_true,
    _chance_in_percent,
    _never_read,
    _direction_as_text,
    _counted_too,
)
