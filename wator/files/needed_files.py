"""Which files some species need on another computer: their code, their helpers and their sprites.

Nothing else in their folder is taken, since it may be private, as a teacher's solution.py is.
"""

import ast
import io
import sys
import tokenize
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from wator.compiler.sources import tree_of
from wator.errors import UserError, notices
from wator.model.fish import Fish
from wator.model.fish.registry import known_classes
from wator.model.species.loader import HELPERS_PACKAGE, is_helper, text_of
from wator.model.species.looks import sprite_file_of
from wator.model.species.shared import lock
from wator.model.species.user_code import Scope, is_library_file
from wator.model.species.variables import Reach

Files = dict[PurePosixPath, bytes]  # by their names, from the folder that they will share

OWN_FILE = 'put it in a .py file of its own, and load that with load_species("my_fish.py")'
MAIN_TESTS = ("__name__ == '__main__'", "'__main__' == __name__")


def file_name_of(species: Any) -> PurePosixPath | None:
    """From the folder that it was loaded from. None if loading a file would not define it."""
    scope = species._scope
    is_in_a_function = "<locals>" in species.__qualname__
    if is_in_a_function and not any(value is species for value in scope.values()):
        return None
    return _name_of(scope)


def _name_of(scope: Scope) -> PurePosixPath | None:
    file = Path(scope.get("__file__") or "")
    if scope.get("__name__") == "__main__" or file.suffix.lower() != ".py":
        return None
    packages = (scope.get("__package__") or "").split(".")
    folders = [name for name in packages if not name.startswith(HELPERS_PACKAGE)]
    return PurePosixPath(*folders, file.name)


def files_for_species(species: list[type[Fish]]) -> Files:
    """With their code as it ran, even if a file has been edited since."""
    places = {}
    for each in species:
        name = file_name_of(each)
        if name is None:
            fault = f"{each.__name__} is defined in a script, a notebook or a function"
            raise UserError(f"{fault}, which a zip cannot carry: {OWN_FILE}")
        file = Path(vars(each)["_scope"]["__file__"])
        places[file.parents[len(name.parts) - 1], name] = each
    with lock:
        reached = Reach(species).scopes()
    scopes = [vars(each)["_scope"] for each in species] + reached
    code = _Code(_texts_as_run(scopes))
    for folder, name in places:
        code.add(folder, name)
    for scope in scopes:
        _refuse_if_left_behind(scope, code)
    for (_, name), each in places.items():
        if len(name.parts) > 1 and name not in code.imported:
            raise UserError(f"{each.__name__} is in the package {name.parent}: {OWN_FILE}")
    return code.files()


def files_for_scenario(folder: Path, fish_files: Iterable[str]) -> Files:
    code = _Code({})
    for name in fish_files:
        if not stays_inside(name):
            raise UserError(f"{name} is outside the scenario's folder: move it there, to share it")
        code.add(folder, PurePosixPath(name))
    return code.files()


def not_imported(files: list[Path]) -> list[Path]:
    """Less those that another of them imports, which would define their species a second time."""
    kept = list(files)
    for file in files:
        if file in kept:
            code = _Code({})
            try:
                code.add(file.parent, PurePosixPath(file.name))
            except UserError:
                continue  # loading it will say what is wrong
            kept = [each for each in kept if each == file or each not in code.paths.values()]
    return kept


def stays_inside(name: str) -> bool:
    """Whether a path is inside the folder that it starts from, on every system."""
    path = PureWindowsPath(name)
    return not path.anchor and ".." not in path.parts


def _texts_as_run(scopes: list[Scope]) -> dict[Path, str]:
    texts: dict[Path, str] = {}
    for scope in scopes:
        for filename, text in scope.get("__wator_sources__", {}).items():
            file = Path(filename)
            if texts.setdefault(file, text) != text:
                way_out = "load it again, and make the ocean from the new classes"
                raise UserError(f"this ocean has fish from two versions of {file.name}: {way_out}")
    return texts


def _refuse_if_left_behind(scope: Scope, code: "_Code") -> None:
    file = scope.get("__file__")
    if _name_of(scope) is None:
        raise UserError(f"these fish use code from a script or a notebook: {OWN_FILE}")
    if Path(str(file)) not in code.paths.values() and not is_library_file(file):
        way_out = "put it beside your fish's file, and import it there"
        raise UserError(f"these fish use {file}, which a zip cannot carry from there: {way_out}")


class _Code:
    """Some .py files, and those beside them that they import. Finding them runs nothing."""

    def __init__(self, texts_as_run: dict[Path, str]) -> None:
        self.paths: dict[PurePosixPath, Path] = {}
        self.imported: set[PurePosixPath] = set()
        self._texts = dict(texts_as_run)
        self._folders: dict[PurePosixPath, Path] = {}
        self._nodes: list[tuple[PurePosixPath, ast.AST]] = []  # all the code that may run
        self._words: set[str] = set()  # the names in that code
        self._uncalled: list[tuple[PurePosixPath, ast.FunctionDef]] = []

    def add(self, folder: Path, name: PurePosixPath) -> None:
        if not self._claim(name, folder / name):
            return
        self._folders[name] = folder
        path = folder / name
        if path not in self._texts:
            self._texts[path] = text_of(path)
        try:
            statements = tree_of(self._texts[path]).body
        except (SyntaxError, ValueError, RecursionError):
            statements = []  # a starter may be unfinished on purpose
        for statement in statements:
            if isinstance(statement, ast.FunctionDef) and not statement.decorator_list:
                self._uncalled.append((name, statement))
            elif isinstance(statement, ast.If) and ast.unparse(statement.test) in MAIN_TESTS:
                self._read(name, ast.Module(statement.orelse, []))
            else:
                self._read(name, statement)
        while called := [each for each in self._uncalled if each[1].name in self._words]:
            self._uncalled = [each for each in self._uncalled if each not in called]
            for owner, function in called:
                self._read(owner, function)

    def files(self) -> Files:
        files = {name: _encoded(self._texts[path]) for name, path in self.paths.items()}
        for owner, sprite in list(self._sprites()):
            name = self._name_of_sprite(owner, sprite)
            if self._claim(name, sprite):
                files[name] = sprite.read_bytes()
        self._point_out_data()
        return files

    def _claim(self, name: PurePosixPath, path: Path) -> bool:
        """False if the file is here already. Many disks take a.py and A.py for one name."""
        for other_name, other in self.paths.items():
            if str(other_name).lower() == str(name).lower():
                if other != path:
                    raise UserError(f"{path} and {other} would have one name in a zip: rename one")
                return False
        self.paths[name] = path
        return True

    def _read(self, name: PurePosixPath, tree: ast.AST) -> None:
        for node in ast.walk(tree):
            self._nodes.append((name, node))
            match node:
                case ast.Name(word) | ast.Attribute(_, word) | ast.alias(word):
                    self._words.add(word)
                case ast.Import(aliases):
                    for alias in aliases:
                        self._import(name, alias.name.split("."), level=0)
                case ast.ImportFrom(module, aliases, level):
                    package = module.split(".") if module else []
                    for alias in aliases:
                        self._import(name, [*package, alias.name], level)

    def _import(self, importer: PurePosixPath, parts: list[str], level: int) -> None:
        folder = self._folders[importer]
        if level:
            start = PurePosixPath(*importer.parts[:-level])
        elif _is_beside(parts[0], folder / self._top_of(importer)):
            start = self._top_of(importer)
        else:
            return
        for part in parts:
            start = start / part
            candidates = (start / "__init__.py", start.with_name(f"{part}.py"))
            found = [each for each in candidates if self._has(folder / each)]
            if found:
                self.imported.add(found[0])
                self.add(folder, found[0])

    def _top_of(self, name: PurePosixPath) -> PurePosixPath:
        """The folder in which its imports look: that of the file that was loaded."""
        loaded = [each.parent for each in self._folders if each not in self.imported]
        return next((each for each in loaded if name.is_relative_to(each)), PurePosixPath())

    def _has(self, path: Path) -> bool:
        return path in self._texts or path.is_file()

    def _sprites(self) -> Iterator[tuple[PurePosixPath, Path]]:
        """Of every class in these files, since a file does not load if one is missing."""
        names = {path: name for name, path in self.paths.items()}
        for species in known_classes().values():
            owner = names.get(Path(species._defined_at[0]))
            sprite = sprite_file_of(species) if owner else None
            if owner and sprite:
                yield owner, sprite
        for owner, node in self._nodes:  # a starter need not have been loaded
            match node:
                case ast.Assign([ast.Name("sprite")], ast.Constant(str(text))):
                    if text.lower().endswith(".png"):
                        yield owner, self.paths[owner].parent / text

    def _name_of_sprite(self, owner: PurePosixPath, sprite: Path) -> PurePosixPath:
        folder = self._folders[owner]
        is_spelled_out = any(
            folder.as_posix() in text.replace("\\", "/") for text in self._strings()
        )
        if sprite.is_relative_to(folder) and not is_spelled_out:
            name = sprite.relative_to(folder).as_posix()
            if stays_inside(name):
                return PurePosixPath(name)
        way_out = f'put it beside {owner.name}, and write sprite = "{sprite.name}"'
        raise UserError(f"a friend's computer would not find the sprite {sprite}: {way_out}")

    def _strings(self) -> Iterator[str]:
        for _, node in self._nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value

    def _point_out_data(self) -> None:
        """A file that the code names may be its data, or may be a private log."""
        beside = {file for folder in set(self._folders.values()) for file in folder.glob("*.*")}
        left = {file.name for file in beside - set(self.paths.values())}
        for name in sorted(left.intersection(self._strings())):
            notices.warning(
                "A zip holds only code and sprites. If it is needed, send %s too.", name
            )


def _is_beside(module: str, folder: Path) -> bool:
    """Whether an import finds it there. A script may have imported it in Python's usual way."""
    file = getattr(sys.modules.get(module), "__file__", None)
    is_imported_from_there = bool(file) and Path(str(file)).is_relative_to(folder)
    return (is_imported_from_there and not is_library_file(file)) or is_helper(module, folder)


def _encoded(text: str) -> bytes:
    """As its first lines say that it is."""
    encoding, _ = tokenize.detect_encoding(io.BytesIO(text.encode()).readline)
    return text.encode(encoding)
