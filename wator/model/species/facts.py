"""The one pass over a species' code. It lists each use of a name, and the rules read that list."""

import ast
import inspect
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from wator.compiler.assumptions import MISSING
from wator.compiler.sources import definition_of, mangled, source_text, tree_of, value_named
from wator.errors import place
from wator.model.fish import Fish
from wator.model.fish.registry import is_built_in
from wator.model.species.catalog import BUILT_IN
from wator.model.species.contents import objects_in
from wator.model.species.random_module import is_random_function
from wator.model.species.user_code import (
    functions_of,
    globals_named_in,
    instructions_in,
    is_about_a_global,
    is_users,
    own_classes,
    own_members,
)

SELF = object()  # `self`, in a fish's method
HELPER = object()  # `self`, in a method of any other class


class Use(NamedTuple):
    """A name, an attribute, a `def` or an import, at one place in the code."""

    name: str
    node: ast.Name | ast.Attribute | ast.FunctionDef | ast.Import | ast.ImportFrom
    around: tuple[ast.AST, ...]  # the nodes that it is inside, the nearest first
    owner: object  # whose attribute it is, if that is known before the code runs
    value: object  # what it stands for, if that is known too
    filename: str
    function: FunctionType | None

    @property
    def where(self) -> str:
        return place(self.filename, self.node.lineno)

    @property
    def is_attribute(self) -> bool:
        return isinstance(self.node, ast.Attribute)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_assigned(self) -> bool:
        is_stored = isinstance(getattr(self.node, "ctx", None), ast.Store)
        return is_stored or isinstance(self.node, ast.FunctionDef)

    @property
    def is_a_member(self) -> bool:
        """Is it given its value in the body of a class?"""
        scopes = (node for node in self.around if isinstance(node, ast.ClassDef | ast.FunctionDef))
        return self.is_assigned and isinstance(next(scopes, None), ast.ClassDef)

    @property
    def is_read(self) -> bool:
        return not self.is_assigned or isinstance(self.around[0], ast.AugAssign)

    @property
    def may_be_of_a_fish(self) -> bool:
        return self.is_attribute and (self.owner is None or self.owner is SELF)

    @property
    def call(self) -> ast.Call | None:
        """The call, if it is called here."""
        outer = self.around[0]
        return outer if isinstance(outer, ast.Call) and outer.func is self.node else None


class Facts(NamedTuple):
    """About all the code that runs in a species' turn, but for the vocabulary."""

    uses: tuple[Use, ...]  # in the user's own code
    named: tuple[Any, ...]  # the objects that it and its class bodies name, and all inside them
    assigned: frozenset[str]  # on what may be a fish
    set_in_init: frozenset[str]
    set_on_classes: frozenset[str]
    words: frozenset[str]  # the attributes that are read or called


def uses_in(
    tree: ast.AST,
    filename: str,
    look_up: Callable[[str], object] = lambda name: None,
    function: FunctionType | None = None,
) -> list[Use]:
    """In the order of the lines. `look_up` gives what a name stands for, or None."""
    uses = []
    waiting: list[tuple[ast.AST, tuple[ast.AST, ...]]] = [(tree, ())]
    for node, around in waiting:  # the list grows
        waiting += [(inner, (node, *around)) for inner in ast.iter_child_nodes(node)]
        owner = value = None
        match node:
            case ast.Name(name):
                names = [name]
                value = meaning_of(node, look_up)
            case ast.Attribute(before, name):
                names = [mangled(function, name) if function else name]
                owner, value = meaning_of(before, look_up), meaning_of(node, look_up)
            case ast.FunctionDef(name):
                names = [name]
            case ast.Import(aliases):
                names = [alias.name for alias in aliases]
            case ast.ImportFrom(module):
                names = [module or "."]
            case _:
                continue
        uses += [Use(name, node, around, owner, value, filename, function) for name in names]
    return sorted(uses, key=lambda use: use.node.lineno)


def meaning_of(node: ast.AST, look_up: Callable[[str], object]) -> object:
    """What a name, or a chain of names such as `math.pi`, stands for. None if that is not known."""
    match node:
        case ast.Name(name):
            return look_up(name)
        case ast.Call(ast.Name("type"), [ast.Name("self")]) | ast.Attribute(
            ast.Name("self"), "__class__"
        ):
            return look_up("type(self)")
        case ast.Attribute(before, name):
            owner = meaning_of(before, look_up)
            return getattr(owner, name, None) if isinstance(owner, type | ModuleType) else None
    return None


def look_up_in(
    function: FunctionType, owner: type | None = None, instance: object = SELF
) -> Callable[[str], object]:
    """For the names in a function. If it has an owner, it is a method, and `self` is `instance`."""
    code = function.__code__
    outside = {*globals_named_in(code), *code.co_freevars}
    known: dict[str, object] = {}
    member = vars(owner).get(function.__name__) if owner else None
    if owner and code.co_argcount and not isinstance(member, staticmethod):
        first = owner if isinstance(member, classmethod) else instance
        known = {code.co_varnames[0]: first, "type(self)": owner}

    def look_up(name: str) -> object:
        value = value_named(function, name) if name in outside else known.get(name)
        return None if value is MISSING else value

    return look_up


def uses_by(function: FunctionType, owner: type | None, instance: object = SELF) -> list[Use]:
    definition = definition_of(function, verify=not is_built_in(function))
    body: Any = definition.body if definition else _outline_of(function)
    tree = ast.Module(body, []) if isinstance(body, list) else ast.Return(body)
    look_up = look_up_in(function, owner, instance)
    return uses_in(tree, function.__code__.co_filename, look_up, function)


def _outline_of(function: FunctionType) -> list[ast.AST]:
    """Code that was typed at a prompt has no text. Its bytecode still shows its chains of names."""
    chains: list[Any] = []
    last: Any = ast.Constant(None)
    for step in instructions_in(function.__code__):
        line = step.positions and step.positions.lineno
        context = ast.Store() if "STORE" in step.opname else ast.Load()
        if "ATTR" in step.opname or "METHOD" in step.opname:
            last = ast.Attribute(last, step.argval, context, lineno=line or 0)
        elif is_about_a_global(step) or step.opname in ("LOAD_FAST", "LOAD_DEREF"):
            last = ast.Name(step.argval, context, lineno=line or 0)
        elif step.opname == "IMPORT_NAME":
            last = ast.Import([ast.alias(step.argval)], lineno=line or 0)
        else:
            last = ast.Constant(None)
        chains.append(last)
    return chains


def tree_of_file(species: Any) -> ast.Module:
    try:
        return tree_of(source_text(species._scope, species._defined_at[0]))
    except SyntaxError:  # a notebook's cell may have lines that are not Python
        return ast.Module([], [])


def uses_in_file(species: Any) -> list[Use]:
    """Those in all of the file that defines a species, whatever class they are in."""
    return [] if is_built_in(species) else _uses_in_tree(tree_of_file(species))


@cache
def _uses_in_tree(tree: ast.Module) -> list[Use]:
    return uses_in(tree, "")


@cache
def names_relied_on() -> frozenset[str]:
    """The attributes that Wator's own fish use. A student's class is free to take any other."""
    owners = {owner for species in BUILT_IN for owner in species.__mro__ if is_built_in(owner)}
    uses = [use for c in owners for method in functions_of(c) for use in uses_by(method, c)]
    hooks = {"born", "before_step", "__init__"}  # which are called only where they are methods
    return frozenset(use.name for use in uses if use.is_attribute) - hooks


@cache
def facts_of(species: type[Fish]) -> Facts:
    bodies = [value for name, value in own_members(species) if name[0] != "_" and name != "eats"]
    uses, named = _uses_reached(species, bodies)
    parents = [each for each in species.__mro__ if is_built_in(each) and Fish in each.__mro__[1:]]
    inherited = [use for c in parents for method in functions_of(c) for use in uses_by(method, c)]
    attributes = [use for use in (*inherited, *uses) if use.is_attribute]
    of_others = _attributes_of_other_fish(species)
    words = {use.name for use in attributes if use.is_read}
    words |= {use.name for use in of_others if use.name == "lifetime"}
    on_classes = {use.name for use in attributes if use.is_assigned and inspect.isclass(use.owner)}
    return Facts(
        uses=tuple(uses),
        named=tuple(named),
        assigned=_assigned_in([*attributes, *of_others]),
        set_in_init=_assigned_in(_uses_in_init(uses)),
        set_on_classes=frozenset(on_classes),
        words=frozenset(words),
    )


def _assigned_in(uses: Iterable[Use]) -> frozenset[str]:
    return frozenset(use.name for use in uses if use.is_assigned and use.may_be_of_a_fish)


def _uses_reached(species: type, bodies: list[Any]) -> tuple[list[Use], list[Any]]:
    """Goes through its methods, and then the helpers that they name, but no other species."""
    owners: dict[FunctionType, type | None] = {}
    for owner in own_classes(species):
        owners |= dict.fromkeys(functions_of(owner), owner)
    uses: list[Use] = []
    named: dict[int, Any] = {}
    waiting = list(owners)

    def meet(value: object) -> None:
        for each in () if id(value) in named else objects_in(value):
            named[id(each)] = each
            for helper, owner in _helpers_in(each):
                if helper not in owners:
                    owners[helper] = owner
                    waiting.append(helper)

    for value in bodies:
        meet(value)
    for function in waiting:  # the list grows
        instance = SELF if owners[function] in species.__mro__ else HELPER
        for use in uses_by(function, owners[function], instance):
            uses.append(use)
            if not is_random_function(use.value):  # in a turn, it stands for the ocean's dice
                meet(use.value)
    return uses, list(named.values())


def _helpers_in(value: object) -> Iterator[tuple[FunctionType, type | None]]:
    """The user's functions, each with its class."""
    if inspect.isfunction(value) and is_users(value):
        yield value, None
    elif inspect.isclass(value) and not issubclass(value, Fish):
        for owner in filter(is_users, value.__mro__):
            yield from ((method, owner) for method in functions_of(owner) if is_users(method))


def _uses_in_init(uses: list[Use]) -> list[Use]:
    """With those in all that __init__ may call."""
    names = {"__init__"}
    found = list[Use]()
    while True:
        within = [use for use in uses if use.function and use.function.__name__ in names]
        if len(within) == len(found):
            return found
        found = within
        names |= {use.name for use in found}


def _attributes_of_other_fish(species: Any) -> list[Use]:
    """What the classes in its file do to another fish, as in `self.fish_at(there).sick = True`."""

    def classes_around(use: Use) -> set[ast.ClassDef]:
        return {node for node in use.around if isinstance(node, ast.ClassDef)}

    attributes = [use for use in uses_in_file(species) if use.is_attribute]
    if not attributes:
        return []
    meeting = set[ast.ClassDef]()
    not_fish = {"self", "cls", *species._scope}
    for use in attributes:
        not_fish |= {node.name for node in classes_around(use)}
        if use.name in ("fish_at", "spawn"):
            meeting |= classes_around(use)
    return [
        use
        for use in attributes
        if classes_around(use) & meeting and _name_before(use) not in not_fish
    ]


def _name_before(use: Use) -> str | None:
    match use.node:
        case ast.Attribute(ast.Name(name)):
            return name
    return None
