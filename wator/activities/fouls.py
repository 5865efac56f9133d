"""What an entrant's file may not say. It is read before any of it runs."""

import ast

from wator.errors import SpeciesError
from wator.model.fish.marks import Mark, Role, marks_of
from wator.model.species import settings_of
from wator.model.species.catalog import BUILT_IN
from wator.model.species.facts import Use, names_relied_on, uses_in
from wator.model.species.traits import traits_of

DIET = ("eats", "is_predator")
LIBRARIES = (
    *("wator", "math", "random", "enum", "typing", "itertools", "functools", "collections"),
    *("dataclasses", "statistics", "__future__"),
)
# These reach names that the text does not show, or reach outside the ocean.
INDIRECT = (
    *("getattr", "setattr", "delattr", "vars", "globals", "locals", "exec", "eval", "compile"),
    *("open", "input", "breakpoint", "__import__", "__builtins__", "Layer", "Ocean"),
)
HARMLESS_SPECIALS = ("__init__", "__name__", "__repr__", "__str__")


def refuse_fouls(text: str, filename: str) -> None:
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return  # the loader says what is wrong with it
    uses = uses_in(tree, filename)
    rules = Rules(uses)
    for use in uses:
        foul = rules.foul_in(use)
        if foul:
            raise SpeciesError(f"{use.where}: an entrant may not {foul}")


def _is_allowed(mark: Mark | None) -> bool:
    """A word with no mark is barred, so one that was forgotten lets nobody cheat."""
    return mark is not None and mark.role is not Role.ARENA


class Rules:
    """For the names in one file. What a word may do comes from its mark."""

    def __init__(self, uses: list[Use]) -> None:
        self._marks: dict[str, Mark | None] = {}
        self._life = set(DIET)
        self._words: set[str] = set()  # all that a fish has, but for what it may assign
        for species in BUILT_IN:
            self._marks |= marks_of(species)
            self._life |= set(settings_of(species))
            assignable = {"color", *traits_of(species).memory}
            for name, mark in marks_of(species, assigning=True).items():
                if _is_allowed(mark):
                    assignable.add(name)
                elif mark:
                    self._life.add(name)
            self._words |= set(dir(species)) - assignable
        # A method or a memory of its own may have the name of a word that no turn needs.
        defined = {use.name for use in uses if use.is_a_member}
        defined |= {use.name for use in uses if use.is_attribute and use.is_assigned}
        for name in defined - names_relied_on():
            mark = self._marks.get(name)
            if mark and not mark.is_relied_on:
                del self._marks[name]
                self._words.remove(name)
        aliases = [alias for use in uses for alias in getattr(use.node, "names", ())]
        self._imported = {alias.asname or alias.name for alias in aliases}

    def foul_in(self, use: Use) -> str | None:
        match use.node:
            case ast.Import() | ast.ImportFrom() if use.name not in LIBRARIES:
                return f"import {'other files' if use.name == '.' else use.name}"
            case ast.ImportFrom(names=aliases):
                return next((f"use {each.name}" for each in aliases if each.name in INDIRECT), None)
            case ast.Name() if use.is_read and use.name in INDIRECT:
                return f"use {use.name}"
            case ast.Name() | ast.FunctionDef() if use.is_a_member and self._is_reserved(use.name):
                return f"have its own {use.name}"
            case ast.Attribute():
                return self._foul_with(use.node)
        return None

    def _foul_with(self, node: ast.Attribute) -> str | None:
        name, owner = node.attr, getattr(node.value, "id", None)
        if not isinstance(node.ctx, ast.Load):
            if name in self._life:
                return f"set {name}: the arena decides who is born and who dies"
            if name in self._words or owner in self._imported or isinstance(node.value, ast.Call):
                return f"change {ast.unparse(node):.60}: it may change only its heading and memory"
        if name in self._marks and not _is_allowed(self._marks[name]):
            return f"use {name}: it senses, remembers, turns and moves, and the arena does the rest"
        is_own = owner == "self" and name not in self._words and not name.endswith("__")
        if name.startswith("_") and not (is_own or name in HARMLESS_SPECIALS):
            return f"use {name}"
        if owner == "wator" and (name in INDIRECT or name.islower()):
            return f"use wator.{name}"
        return None

    def _is_reserved(self, name: str) -> bool:
        if name in self._marks:
            mark = self._marks[name]
            return mark is None or mark.is_relied_on
        return name in DIET or (name.endswith("__") and name not in HARMLESS_SPECIALS)
