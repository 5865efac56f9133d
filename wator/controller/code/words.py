"""The words that may stand at a place in a student's code, with their meanings and examples.

After a dot they follow the type of what is before it, which is read from annotations. None of the
student's code is run, and it need not be whole.
"""

import ast
import inspect
import math
import random
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from textwrap import dedent
from types import ModuleType, UnionType
from typing import Any, get_args, get_origin

from wator.compiler.sources import parsing
from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.fish.direction import Direction
from wator.model.fish.location import Location
from wator.model.fish.marks import Role, marks_of
from wator.model.fish.setting import Setting
from wator.model.species import find_species, is_built_in
from wator.model.species.catalog import IMPORTABLE
from wator.widgets.editor.completion import Word
from wator.widgets.editor.text import without_strings

# What a first fish needs most. The others follow in the order of the alphabet.
LIKELIEST = (
    *("ahead", "move", "is_empty", "turn_left", "turn_right", "chance", "location", "neighbors"),
    *("empty_neighbors", "choose", "left", "right", "behind", "direction", "is_shark", "is_rock"),
    *("is_fish", "is_prey", "is_kin", "holds"),
    *("reverse", "nearest", "age", "color", "gestation", "sprite", "eats", "append"),
    *("sqrt", "pi", "sin", "cos", "floor", "choice", "randint", "shuffle", *Direction.__members__),
)
OVERRIDDEN = ("act", "next_location", "find_move_locs", "ok_to_move", "__init__", "born", "move")
CLASS_EXAMPLES = {
    "color": 'color = "orchid"',
    "sprite": 'sprite = "puffer.png"',
    "eats": "eats = (Tuna,)",
}
# For the puzzles: Python's words, and those of a fish whose docstrings assume too much.
PLAIN_WORDS = {
    "move": ("self.move(there)", "Swim to an empty cell, such as self.ahead()."),
    "ahead": ("self.ahead()", "The cell in front of the fish."),
    "is_rock": ("self.is_rock(there)", "True when that cell is a rock or a wall."),
    "is_empty": ("self.is_empty(there)", "True when that cell is open water."),
    "is_prey": ("self.is_prey(there)", "True when that cell holds something to eat."),
    "is_shark": ("self.is_shark(there)", "True when that cell holds a shark."),
    "build_rock": ("self.build_rock(there)", "Put a rock in an empty cell."),
    "born": ("def born(self, parent):", "Runs once on each newborn."),
    "find_move_locs": ("def find_move_locs(self):", "Returns the list of cells to pick from."),
    "choose": ("self.choose(choices)", "One thing from a list, at random."),
    "append": ("cells.append(there)", "Add one thing to the end of a list."),
    "if": ("if ...:", "Run the lines under it only when this is true."),
    "else": ("else:", "Run the lines under it when the if was not true."),
    "elif": ("elif ...:", "Another if, for when those above were not true."),
    "not": ("not ...", "True when this is false."),
    "and": ("... and ...", "True when both are true."),
    "or": ("... or ...", "True when either is true."),
    "while": ("while ...:", "Run the lines under it for as long as this is true."),
    "for": ("for there in ...:", "Run the lines under it once for each thing in a list."),
    "in": ("... in ...", "In a for, names the list. In an if, true when the list holds this."),
    "return": ("return ...", "End the def here, with this as its answer."),
    "break": ("break", "Leave the loop."),
    "def": ("def name(self):", "Give a name to the lines under it."),
    "class": ("class Name(Parent):", "A new species, which starts as a copy of its parent."),
    "super": ("super().act()", "Do what the parent class does."),
    "__init__": ("def __init__(self):", "Runs once, when a fish is made. Start its memory here."),
    "len": ("len(...)", "How many things a list holds."),
    "range": ("range(3)", "The numbers 0, 1 and 2."),
    "min": ("min(...)", "The least of some things."),
    "max": ("max(...)", "The greatest of some things."),
    "None": ("None", "Nothing at all."),
    "True": ("True", "Yes."),
    "False": ("False", "No."),
    "=": ("name = ...", "Keep a value under a name."),
    "+=": ("name += 1", "Add to the number that is kept under a name."),
    "==": ("... == ...", "True when the two are the same."),
    "!=": ("... != ...", "True when the two differ."),
    "<": ("... < ...", "True when the first is less."),
    ">": ("... > ...", "True when the first is greater."),
    "%": ("... % ...", "What is left over after dividing."),
}
USUAL_NAMES = {"math": math, "random": random, "Direction": Direction, "there": Location}
GIVE_A_FISH = ("fish_at", "spawn")
GIVE_AN_ITEM = ("choose", "choose_or", "choice")
MOST_NAMES_FOLLOWED = 8  # from a variable to the one that it was made from

_CLASS = re.compile(r"^class +(\w+) *(?:\(([^)]*)\))?", re.MULTILINE)
_OWN_WORD = re.compile(r"^    def (\w+)\((?:self,? *)?([^)]*)\)|(?:^    |self\.)(\w+) *=[^=]", re.M)
_ASKS = re.compile(r"\b(if|elif|while|not|and|or) +self\.$")


def words_at(text: str, position: int) -> list[Word]:
    """For a word that starts there, the likeliest first."""
    before = without_strings(text[:position])
    line = before.rpartition("\n")[2]
    classes = list(_CLASS.finditer(before))
    parent = _parent_of_last(classes)
    if re.fullmatch(r"\s+def +", line):
        return _methods_to_override(parent)
    if re.fullmatch(r"from wator import [\w, ]*", line) and text[position : position + 1].isalpha():
        return [Word(name, "", "One of Wator's own classes.") for name in sorted(IMPORTABLE)]
    if classes and line in ("    ", "\t") and text[position : position + 1].isalpha():
        return _class_variables(parent)
    if not line.endswith("."):
        return []
    owner = _Types(before, parent).of_text(_last_expression(line[:-1]))
    words = _words_of(owner) if isinstance(owner, type | ModuleType) else []
    if get_origin(owner) is list:
        words = _words_of(list)
    if line.endswith("super()."):
        return _first(words, re.findall(r"def (\w+)", before)[-1:])
    if line.endswith("Direction."):
        return _first(words, list(Direction.__members__))
    if _ASKS.search(line):
        words = sorted(words, key=lambda word: _type_of_member(parent, word.name) is not bool)
    if owner is parent and classes:
        body = _CLASS.split(text[classes[-1].end() :], maxsplit=1)[0]
        inherited = {word.name for word in words}
        own = {word.name: word for word in _own_words(body) if word.name not in inherited}
        return [*own.values(), *words]
    return words


def words_among(names: Sequence[str], text: str, position: int) -> list[Word]:
    """As `words_at`, but of Wator's own words for a fish, only those that are named."""
    unmet = {word.name for word in _words_of(Fish)} - set(names)
    return [word for word in words_at(text, position) if word.name not in unmet]


def explained(name: str) -> Word:
    """One of a fish's words or of Python's. Its example is how it is written."""
    if name in PLAIN_WORDS:
        example, meaning = PLAIN_WORDS[name]
        return Word(name, "", meaning, example)
    for owner, start in ((Fish, "self."), (Location, "there."), (Direction, "Direction.")):
        for word in _words_of(owner):
            if word.name == name:
                is_set = name in CLASS_EXAMPLES or _is_setting(owner, name)
                needed = re.sub(r"(, )?\w+=[^,)]+", "", word.parameters)
                example = f"{name} = ..." if is_set else start + name + needed
                return word._replace(example=example)
    return Word(name, "", "", name)


def _parent_of_last(classes: list[re.Match[str]]) -> type[Fish]:
    """The nearest ancestor that is known. A parent in the same file may not have been loaded."""
    wanted = {classes[-1][1]} if classes else set()
    for found in reversed(classes):
        for parent in re.findall(r"\w+", found[2] or "") if found[1] in wanted else ():
            try:
                return find_species(parent)
            except UserError:
                wanted.add(parent)
    return Fish


def _own_words(body: str) -> Iterator[Word]:
    for method, parameters, variable in _OWN_WORD.findall(body):
        if method and not method.startswith("__"):
            ending = "(|)" if parameters else "()"
            yield Word(method, f"({parameters})", "A method of your own.", ending=ending)
        elif variable:
            yield Word(variable, "", "A variable of your own.")


def _methods_to_override(parent: type[Fish]) -> list[Word]:
    methods = [word for word in (_word(parent, "__init__"), *_words_of(parent)) if word.parameters]
    return [
        word._replace(ending=f"(self, {word.parameters[1:]}:".replace(", )", ")"))
        for word in _first(methods, OVERRIDDEN)
    ]


def _class_variables(parent: type[Fish]) -> list[Word]:
    return [
        word._replace(
            example=CLASS_EXAMPLES.get(word.name) or f"{word.name} = {getattr(parent, word.name)}",
            ending=" = ",
        )
        for word in _words_of(parent)
        if word.name in CLASS_EXAMPLES or _is_setting(parent, word.name)
    ]


def _is_setting(species: type, name: str) -> bool:
    return any(isinstance(vars(owner).get(name), Setting) for owner in species.__mro__)


def _first(words: list[Word], names: list[str] | tuple[str, ...]) -> list[Word]:
    """Those with these names go first, in this order."""
    places = {name: place for place, name in enumerate(names)}
    return sorted(words, key=lambda word: places.get(word.name, len(places)))


# The type of what is before a dot.


def _last_expression(code: str) -> str:
    """Of `if self.fish_at(there)`, it is all but the `if`."""
    depth = 0
    for start in range(len(code), 0, -1):
        letter = code[start - 1]
        depth += (letter in ")]") - (letter in "([")
        if depth < 0 or (depth == 0 and not re.match(r"[\w.(\[]", letter)):
            return code[start:]
    return code


class _Types:
    """Each answer is a class, a module, a `list[...]`, or None if it is not known."""

    def __init__(self, before: str, fish: type[Fish]) -> None:
        self._method = before.rpartition("def ")[2]
        self._fish = fish
        self._names_followed = 0

    def of_text(self, code: str) -> Any:
        try:
            node = _parsed(re.sub(r"[\"']+", "''", code).strip())
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None
        return self._of(node)

    def _of(self, node: ast.AST) -> Any:
        match node:
            case ast.Name("self" | "parent") | ast.Call(ast.Name("super")):
                return self._fish
            case ast.Name(name):
                return self._of_variable(name) or USUAL_NAMES.get(name)
            case ast.Call(ast.Attribute(_, name)) if name in GIVE_A_FISH:
                return self._fish
            case ast.Call(ast.Attribute(_, name), [choices, *_]) if name in GIVE_AN_ITEM:
                return _item_of(self._of(choices))
            case ast.Call(ast.Attribute(owner, name)):
                return _type_of_member(self._of(owner), name)
            case ast.Attribute(owner, name):
                kind = self._of(owner)
                is_method = inspect.isfunction(inspect.getattr_static(kind, name, None))
                return None if is_method else _type_of_member(kind, name)
            case ast.Subscript(items, index):
                return (
                    self._of(items) if isinstance(index, ast.Slice) else _item_of(self._of(items))
                )
            case ast.List() | ast.ListComp():
                return list
        return None

    def _of_variable(self, name: str) -> Any:
        """From the last line of this method that gave it a value."""
        self._names_followed += 1
        pattern = rf"(?m)^\s*{name} *= *(?P<value>[^#\n]+)|\bfor {name} in (?P<items>\S+?)(?::|\s)"
        sources = list(re.finditer(pattern, self._method))
        if not sources or self._names_followed > MOST_NAMES_FOLLOWED:
            return None
        last = sources[-1]
        return (
            self.of_text(last["value"]) if last["value"] else _item_of(self.of_text(last["items"]))
        )


@lru_cache(maxsize=64)
def _parsed(expression: str) -> ast.expr:
    with parsing:
        return ast.parse(expression, mode="eval").body


def _item_of(kind: Any) -> Any:
    return get_args(kind)[0] if get_origin(kind) is list else None


def _type_of_member(owner: Any, name: str) -> Any:
    """What a property is, or what a method gives. `Location | None` counts as a Location."""
    member = inspect.getattr_static(owner, name, None)
    function = member.fget if isinstance(member, property) else member
    if isinstance(member, Direction):
        return Direction
    if not inspect.isfunction(function):
        return None
    if not is_built_in(function):  # a student's own version of one of our words
        return _type_of_member(Fish, name) if owner is not Fish else None
    kind = inspect.get_annotations(function, eval_str=True).get("return")
    return get_args(kind)[0] if isinstance(kind, UnionType) else kind


# The words of one type.


@lru_cache(maxsize=32)
def _words_of(owner: type | ModuleType) -> list[Word]:
    if owner is Direction:
        names = {*Direction.__members__, "left", "right", "reverse"}
    elif isinstance(owner, ModuleType):
        names = set(getattr(owner, "__all__", dir(owner)))
    elif is_built_in(owner) or issubclass(owner, Fish) or owner is list:
        names = {*dir(owner), *(n for each in owner.__mro__ for n in inspect.get_annotations(each))}
    else:
        return []  # a number's own words are of no use to a fish
    return _first([_word(owner, name) for name in sorted(names) if name[0] != "_"], LIKELIEST)


def _word(owner: type | ModuleType, name: str) -> Word:
    example = ""
    if isinstance(owner, ModuleType):
        member = getattr(owner, name)
        docstring = (inspect.getdoc(member) or "") if callable(member) else repr(member)
    else:
        member = inspect.getattr_static(owner, name, None)
        docstring = next(filter(None, (_docstring_in(each, name) for each in owner.__mro__)), "")
    meaning = " ".join(docstring.partition("\n\n")[0].replace("`", "").split())
    mark = marks_of(owner).get(name) if isinstance(owner, type) else None
    if mark:
        example = mark.example
        meaning += " Not in contests." if mark.role is Role.ARENA else ""
    if not (inspect.isroutine(member) and callable(member)):
        return Word(name, "", meaning, example)
    try:
        parameters = [p for p in inspect.signature(member).parameters.values() if p.name != "self"]
    except ValueError:  # some of Python's own functions do not tell
        return Word(name, "(…)", meaning, example, "(|)")
    listed = ", ".join(str(each.replace(annotation=each.empty)) for each in parameters)
    needs_some = any(each.default is each.empty for each in parameters)
    return Word(name, f"({listed})", meaning, example, "(|)" if needs_some else "()")


def _docstring_in(owner: type, name: str) -> str:
    member = vars(owner).get(name)
    if isinstance(member, Setting):
        return f"{member.help.rstrip('.')}." if member.help else ""
    if inspect.isroutine(member) or isinstance(member, property):
        return inspect.cleandoc(member.__doc__ or "")
    return _variable_docstrings(owner).get(name, "") if is_built_in(owner) else ""


@lru_cache(maxsize=64)
def _variable_docstrings(owner: type) -> dict[str, str]:
    """Python keeps no docstring for a variable, so the string under it is read from the source."""
    try:
        with parsing:  # `getsource` parses too
            [definition] = ast.parse(dedent(inspect.getsource(owner))).body
    except OSError:
        return {}
    found = {}
    for statement, after in pairwise(getattr(definition, "body", ())):
        match statement, after:
            case (
                ast.AnnAssign(target=ast.Name(id=name)) | ast.Assign(targets=[ast.Name(id=name)]),
                ast.Expr(value=ast.Constant(value=str(docstring))),
            ):
                found[name] = inspect.cleandoc(docstring)
    return found
