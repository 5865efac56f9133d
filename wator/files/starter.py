"""The first text of a student's fish file: a starter, or a copy of a built-in species."""

import ast
import keyword
import re
from collections.abc import Iterator
from pathlib import Path

from wator.compiler.sources import parsed
from wator.errors import UserError
from wator.model.fish import BasicFish, Fish
from wator.model.species import is_built_in, source_of
from wator.model.species.catalog import IMPORTABLE

USUAL_NAME, USUAL_PARENT = "MyFish", BasicFish
LONGEST_NAME = 40

# Its lines are short enough for the editor in the smallest window.
STARTER = '''\
from wator import {parent}


class {name}({parent}):
    """Swims as its parent does, but rests."""

    # Change something, and save with Ctrl+S.
    # Your fish change while they swim.

    # Take away the # below to pick a color.
    # color = "orchid"

    gestation = {gestation}  # steps until it breeds

    def next_location(self):
        # The cell to go to in this turn.
        # Type self. to see what a fish can do,
        # or try print(self.age).
        if self.chance(0.2):
            return self.location
        return super().next_location()
'''


def class_name(words: str) -> str:
    """Both "my fish" and "my_fish" give MyFish."""
    name = "".join(word[:1].upper() + word[1:] for word in re.split(r"[\s_-]+", words))
    if not name.isidentifier() or keyword.iskeyword(name):
        raise UserError("A name starts with a letter, and has only letters and digits.")
    if len(name) > LONGEST_NAME:
        raise UserError(f"A name has at most {LONGEST_NAME} letters.")
    if name.lower() in (*map(str.lower, IMPORTABLE), "wator"):
        raise UserError(f"Wator already uses the name {name}. Try My{name}.")
    return name


def file_name(name: str) -> str:
    """MyFish is kept in my_fish.py."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower() + ".py"


def starter(name: str, parent: type[Fish] = USUAL_PARENT) -> str:
    return STARTER.format(name=name, parent=parent.__name__, gestation=parent.gestation)


def name_for_copy(species: type[Fish]) -> str:
    """MyTuna; or for a gallery's file, such as 09-plankton.py, MyPlankton."""
    if is_built_in(species):
        return f"My{species.__name__}"
    return class_name("my " + Path(source_of(species)[1]).stem.partition("-")[2])


def copy_of(name: str, species: type[Fish]) -> str:
    """One class from a built-in's file, with what it needs, a new name, and a color of its own.

    A gallery's file is copied whole, names and all, so that the copy takes over its fish.
    """
    source = source_of(species)[0]
    if not is_built_in(species):
        return source
    own = next(n for n in parsed(source).body if _defines(n) == [species.__name__])
    body = re.sub(rf"\b{species.__name__}\b", name, _text_of(own, source))
    body = re.sub(r"(?m)^    color = .*$", '    # color = "orchid"', body)
    parts = [*_needed_by(body, source), body]
    public = sorted(_words_in("\n".join(parts)) & IMPORTABLE)
    return f"from wator import {', '.join(public)}\n\n\n" + "\n\n\n".join(parts) + "\n"


def _needed_by(code: str, source: str) -> Iterator[str]:
    """The file's imports, constants and functions that the code uses, beyond those."""
    wanted = _words_in(code) - IMPORTABLE
    for statement in parsed(source).body:
        if wanted.intersection(_defines(statement)):
            yield _text_of(statement, source)


def _defines(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.ClassDef(name=name) | ast.FunctionDef(name=name):
            return [name]
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return [name]
        case ast.Import(names=names) | ast.ImportFrom(names=names):
            return [each.asname or each.name for each in names]
    return []


def _words_in(code: str) -> set[str]:
    return {node.id for node in ast.walk(parsed(code)) if isinstance(node, ast.Name)}


def _text_of(statement: ast.stmt, source: str) -> str:
    return "\n".join(source.splitlines()[statement.lineno - 1 : statement.end_lineno])
