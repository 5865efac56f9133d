"""What an entrant's file may not say. It is read before any of it runs.

Only code that can run in a contest counts, so a student's own tests may do as they like.
"""

import ast
import sys
import warnings
from collections.abc import Collection

from wator.compiler.sources import parsed
from wator.errors import SpeciesError
from wator.model.fish.marks import Mark, Role, marks_of
from wator.model.species import settings_of
from wator.model.species.catalog import BUILT_IN
from wator.model.species.checks import is_private
from wator.model.species.facts import Use, names_relied_on, uses_in
from wator.model.species.traits import traits_of
from wator.model.species.user_code import instructions_in

DIET = ("eats", "is_predator")
LIBRARIES = (
    *("wator", "math", "cmath", "random", "statistics", "fractions", "decimal", "numbers", "numpy"),
    *("enum", "typing", "abc", "dataclasses", "collections", "collections.abc", "__future__"),
    *("itertools", "functools", "operator", "heapq", "bisect", "copy", "string", "pprint"),
)
# Importing one of these is no foul until it is used. A student's own file would run unread.
HARMLESS_IF_UNUSED = {*sys.stdlib_module_names, "wator", "numpy", "pygame", "pytest"}
# These reach names that the text does not show, or reach outside the ocean.
INDIRECT_BUILT_INS = (
    *("getattr", "setattr", "delattr", "vars", "globals", "locals", "exec", "eval", "compile"),
    *("open", "input", "breakpoint", "__import__", "__builtins__"),
)
INDIRECT_IN_LIBRARIES = ("Layer", "Ocean", "attrgetter", "methodcaller")
INDIRECT = (*INDIRECT_BUILT_INS, *INDIRECT_IN_LIBRARIES)
HARMLESS_SPECIALS = ("__init__", "__name__", "__qualname__", "__doc__", "__repr__", "__str__")
OF_A_NAMED_TUPLE = ("_replace", "_asdict", "_fields", "_make")
HELPERS_BASES = ("object", "Enum", "IntEnum", "StrEnum", "Flag", "NamedTuple", "Exception")
AT_BIRTH = ("__init__", "born")


def refuse_fouls(text: str, filename: str, allowed: Collection[str] = ()) -> None:
    """A goal may allow some of the words that are barred."""
    with warnings.catch_warnings(action="ignore"):
        try:
            compile(text, filename, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return  # the loader says what is wrong with it
        try:
            _refuse_fouls_in(parsed(text), filename, allowed)
        except RecursionError:
            raise SpeciesError(f"{filename} has an expression too long to be checked") from None


def _refuse_fouls_in(tree: ast.Module, filename: str, allowed: Collection[str]) -> None:
    _cut_what_never_runs(tree)
    uses = uses_in(tree, filename)
    rules = Rules(tree, uses, allowed)
    for use in uses:
        foul = rules.foul_in(use)
        if foul:
            raise SpeciesError(f"{use.where}: an entrant may not {foul}")


def _cut_what_never_runs(tree: ast.Module) -> None:
    """That is all under `if __name__ == "__main__":`, and the functions that only it names."""
    uses = uses_in(tree, "")
    keeps_its_name = not any(use.name == "__name__" and use.is_assigned for use in uses)
    for node in tree.body:
        if isinstance(node, ast.If) and _asks_if_main(node.test) and keeps_its_name:
            _empty(node)
    tree.body = [node for node in tree.body if not _is_a_test_class(node, uses)]
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    unreached = {function: function.body for function in functions if not function.decorator_list}
    for function in unreached:
        _empty(function)
    named = _names_read(tree)
    while reached := [function for function in unreached if function.name in named]:
        for function in reached:
            function.body = unreached.pop(function)
            named |= _names_read(function)


def _asks_if_main(test: ast.expr) -> bool:
    return ast.unparse(test) in ("__name__ == '__main__'", "'__main__' == __name__")


def _is_a_test_class(node: ast.stmt, uses: list[Use]) -> bool:
    """It has only methods, and nothing names it, so defining it runs none of the student's code."""
    if not isinstance(node, ast.ClassDef) or node.decorator_list or node.keywords:
        return False
    bases = [ast.unparse(base) for base in node.bases]
    is_test = bases == ["unittest.TestCase"] or (not bases and node.name.startswith("Test"))
    members = node.body[1:] if ast.get_docstring(node) else node.body
    is_plain = all(map(_is_plain_method, members))
    return is_test and is_plain and not any(use.name == node.name for use in uses)


def _is_plain_method(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef(decorator_list=[], returns=None):
            return ast.unparse(node.args) == "self"
    return False


def _empty(node: ast.If | ast.FunctionDef) -> None:
    node.body = [ast.copy_location(ast.Pass(), node)]


def _names_read(tree: ast.AST) -> set[str]:
    return {use.name for use in uses_in(tree, "") if isinstance(use.node, ast.Name) and use.is_read}


def _is_allowed(mark: Mark | None) -> bool:
    """A word with no mark is barred, so one that was forgotten lets nobody cheat."""
    return mark is not None and mark.role is not Role.ARENA


class Rules:
    """For the names in one file. What a word may do comes from its mark."""

    def __init__(self, tree: ast.Module, uses: list[Use], allowed: Collection[str]) -> None:
        self._allowed = allowed
        self._read = _names_read(tree)
        self._pythons_own = _built_ins_read(tree)
        self._helpers = _helper_classes(tree)
        self._defined = {use.name for use in uses if use.is_a_member}
        self._defined |= {use.name for use in uses if use.is_attribute and use.is_assigned}
        aliases = [alias for use in uses for alias in getattr(use.node, "names", ())]
        self._imported = {_name_given(alias) for alias in aliases}
        self._can_be_born_again = any(map(_calls_for_a_birth, uses))
        self._marks: dict[str, Mark | None] = {}
        self._life = set(DIET)
        self._words: set[str] = set()  # all that a fish has, but for what it may assign
        for species in BUILT_IN:
            self._learn_the_words_of(species)
        # A method or a memory of its own may have the name of a word that no turn needs.
        for name in self._defined - names_relied_on():
            mark = self._marks.get(name)
            if mark and not mark.is_relied_on:
                del self._marks[name]
                self._words.remove(name)

    def _learn_the_words_of(self, species: type) -> None:
        self._marks |= marks_of(species)
        self._life |= set(settings_of(species))
        assignable = {"color", *traits_of(species).memory}
        for name, mark in marks_of(species, assigning=True).items():
            if _is_allowed(mark):
                assignable.add(name)
            elif mark:
                self._life.add(name)
        self._words |= set(dir(species)) - assignable

    def foul_in(self, use: Use) -> str | None:
        if use.name in self._allowed and not isinstance(use.node, ast.ImportFrom):
            return None
        match use.node:
            case ast.Import(aliases):
                return self._foul_in_import(use.name, [a for a in aliases if a.name == use.name])
            case ast.ImportFrom(names=aliases, level=level):
                return "import other files" if level else self._foul_in_import(use.name, aliases)
            case ast.Name() if (use.name, use.node.lineno) in self._pythons_own and use.is_read:
                return self._foul_with_indirect(use)
            case ast.Name() | ast.FunctionDef() if use.is_a_member and self._is_reserved(use):
                return f"have its own {use.name}"
            case ast.Attribute() if not self._only_starts_at_zero(use):
                return self._foul_with(use.node, use.around[0])
        return None

    def _foul_in_import(self, library: str, aliases: list[ast.alias]) -> str | None:
        used = [each.name for each in aliases if _name_given(each) in {"*", *self._read}]
        is_harmless = not used and library.partition(".")[0] in HARMLESS_IF_UNUSED
        if library not in LIBRARIES and not is_harmless:
            return f"import {library}"
        barred = [name for name in used if name in INDIRECT and name not in self._allowed]
        return f"use {barred[0]}" if barred else None

    def _foul_with_indirect(self, use: Use) -> str | None:
        """`getattr(other, "fear", 0)` is judged as `other.fear` would be."""
        match use.call:
            case ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name)), *_]):
                return self._foul_with(ast.Attribute(owner, name, ast.Load()), use.call)
            case ast.Call(ast.Name("setattr"), [owner, ast.Constant(str(name)), _]):
                return self._foul_with(ast.Attribute(owner, name, ast.Store()), use.call)
        return f"use {use.name}"

    def _only_starts_at_zero(self, use: Use) -> bool:
        """Students write `self.age = 0` in __init__, where it changes nothing."""
        match use.around:
            case (ast.Assign([_], ast.Constant(0)), ast.FunctionDef(name, decorator_list=[]), *_):
                is_at_birth = name in AT_BIRTH and not self._can_be_born_again
                return is_at_birth and ast.unparse(use.node) in ("self.age", "self.hunger")
        return False

    def _foul_with(self, node: ast.Attribute, outer: ast.AST) -> str | None:
        name = node.attr
        owner = ast.unparse(node.value)
        is_of_a_fish = owner not in self._helpers
        if not isinstance(node.ctx, ast.Load):
            if name in self._life:
                return f"set {name}: the arena decides who is born and who dies"
            is_anothers = isinstance(node.value, ast.Call) and owner != "type(self)"
            if name in self._words or owner in self._imported or is_anothers:
                return f"change {ast.unparse(node):.60}: it may change only its heading and memory"
        if name in self._marks and not _is_allowed(self._marks[name]) and is_of_a_fish:
            return f"use {name}: it senses, remembers, turns and moves, and the arena does the rest"
        if name.startswith("_") and not self._may_use_private(name, owner, outer):
            return f"use {name}"
        if name in INDIRECT_IN_LIBRARIES or (owner == "wator" and name.islower()):
            return f"use {owner:.60}.{name}"
        return None

    def _may_use_private(self, name: str, owner: str, outer: ast.AST) -> bool:
        if name in (*HARMLESS_SPECIALS, *OF_A_NAMED_TUPLE):
            return True
        if name == "__class__":
            return isinstance(outer, ast.Attribute)  # whose name is judged in its turn
        if name.endswith("__") or name in self._words or is_private(name):
            return False
        return owner == "self" or (name in self._defined and owner not in self._imported)

    def _is_reserved(self, use: Use) -> bool:
        name = use.name
        owner = next(node for node in use.around if isinstance(node, ast.ClassDef))
        if owner.name in self._helpers:
            return False
        if name in self._marks:
            mark = self._marks[name]
            return mark is None or mark.is_relied_on
        return name in DIET or (name.endswith("__") and name not in HARMLESS_SPECIALS)


def _name_given(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _calls_for_a_birth(use: Use) -> bool:
    """Is this a use of __init__ or born, other than one of them calling its parent's?"""
    if use.name not in AT_BIRTH or isinstance(use.node, ast.FunctionDef):
        return False
    methods = [node.name for node in use.around if isinstance(node, ast.FunctionDef)]
    return not (use.call and methods == [use.name])


def _built_ins_read(tree: ast.Module) -> set[tuple[str, int]]:
    """Each INDIRECT name with its line, but not where the student's own variable has that name."""
    own_since = {}
    for node in reversed(tree.body):
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                own_since[name] = node.end_lineno or node.lineno
    read = set()
    for step in instructions_in(compile(tree, "", "exec", dont_inherit=True)):
        is_global = "GLOBAL" in step.opname or step.opname.endswith("_NAME")
        if (
            is_global
            and step.argval in INDIRECT
            and not step.opname.startswith(("STORE", "IMPORT"))
        ):
            line = (step.positions and step.positions.lineno) or 0
            if step.opname.startswith("DELETE") or line <= own_since.get(step.argval, line):
                read.add((step.argval, line))
    return read


def _helper_classes(tree: ast.Module) -> set[str]:
    """The names that can stand only for a class that is no fish, and no fish's parent."""
    helpers = []
    others = set()
    for node in ast.walk(tree):
        match node:
            case ast.ClassDef(name, bases):
                parents = {ast.unparse(base).rpartition(".")[2] for base in bases}
                others |= parents
                if parents <= set(HELPERS_BASES):
                    helpers.append(name)
                else:
                    others.add(name)
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.Assign(value=ast.Name(name)):
                others.add(name)
    return set(helpers) - others
