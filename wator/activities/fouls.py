"""What an entrant's file may not say. It is read before any of it runs."""

import ast
from collections.abc import Iterator

from wator.errors import SpeciesError, place
from wator.model.fish import BasicFish, Shark

LIFE = ("age", "hunger", "gestation", "starvation", "breed_chance", "death_chance")
# The arena's own words. `move` uses them, and an entrant uses `move`.
ARENAS = ("spawn", "become", "die", "swap", "swim_to", "eat", "breed", "take_turn")
# With another meaning, these would change what `move` and the arena do.
RELIED_ON = ("is_empty", "is_elsewhere", "is_fish", "is_prey", "is_shark", "chance", "random")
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
FISH_WORDS = frozenset({*dir(BasicFish), *dir(Shark)}) - {"direction", "color"}


def refuse_fouls(text: str, filename: str) -> None:
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return  # the loader says what is wrong with it
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    imported = {each.asname or each.name for node in imports for each in node.names}
    fouls = [foul for node in ast.walk(tree) for foul in _fouls_in(node, imported)]
    if fouls:
        line, reason = min(fouls)
        raise SpeciesError(f"{place(filename, line)}: an entrant may not {reason}")


def _fouls_in(node: ast.AST, imported: set[str]) -> Iterator[tuple[int, str]]:
    match node:
        case ast.Import(names=names):
            yield from ((node.lineno, f"import {n.name}") for n in names if n.name not in LIBRARIES)
        case ast.ImportFrom(module=module) if module not in LIBRARIES:
            yield node.lineno, f"import {module or 'other files'}"
        case ast.ImportFrom(names=names):
            yield from ((node.lineno, f"use {n.name}") for n in names if n.name in INDIRECT)
        case ast.Name(id=name, ctx=ast.Load()) if name in INDIRECT:
            yield node.lineno, f"use {name}"
        case ast.Attribute() if reason := _foul_with(node, imported):
            yield node.lineno, reason
        case ast.ClassDef(body=body):
            for statement in body:
                names_here = filter(_is_reserved, _defined_by(statement))
                yield from ((statement.lineno, f"have its own {name}") for name in names_here)


def _foul_with(node: ast.Attribute, imported: set[str]) -> str | None:
    name, owner = node.attr, getattr(node.value, "id", None)
    if not isinstance(node.ctx, ast.Load):
        if name in (*LIFE, *DIET):
            return f"set {name}: the arena decides who is born and who dies"
        if name in FISH_WORDS or owner in imported or isinstance(node.value, ast.Call):
            return f"change {ast.unparse(node):.60}: it may change only its heading and memory"
    if name in ARENAS:
        return f"use {name}: it senses, remembers, turns and moves, and the arena does the rest"
    is_own = owner == "self" and name not in FISH_WORDS and not name.endswith("__")
    if name.startswith("_") and not (is_own or name in HARMLESS_SPECIALS):
        return f"use {name}"
    if owner == "wator" and (name in INDIRECT or name.islower()):
        return f"use wator.{name}"
    return None


def _is_reserved(name: str) -> bool:
    is_special = name.endswith("__") and name not in HARMLESS_SPECIALS
    return is_special or name in (*ARENAS, *RELIED_ON, *DIET)


def _defined_by(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef):
        return [statement.name]
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return [node.id for node in names if isinstance(node.ctx, ast.Store)]
