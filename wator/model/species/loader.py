"""Runs a student's .py file, with the helpers that it imports, and returns its species.

Python would keep one `util` for the whole program, and never read it again. So each folder becomes
a package with a name of its own, and gets a new one once any of its helpers has been edited.
"""

import builtins
import inspect
import random
import sys
import threading
from collections.abc import Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source, find_spec
from itertools import count
from os import PathLike
from pathlib import Path
from time import perf_counter
from traceback import walk_stack, walk_tb
from types import ModuleType
from typing import Any

from wator.compiler.sources import remember_source, tree_of
from wator.engine.watchdog import Endless, watchdog
from wator.errors import SpeciesError, UserError, place
from wator.model.fish import Fish
from wator.model.fish.registry import holding_back, known_classes, register
from wator.model.species.checks import check_species, refuse_unrepeatable
from wator.model.species.facts import uses_in
from wator.model.species.mistakes import cause_of
from wator.validation import MAX_TEXT_BYTES

PATIENCE_SECONDS = 10.0  # for a file's own lines
IMPORTING_SECONDS = 30.0  # more, for the libraries that it imports
PYTHONS_IMPORTER = "<frozen importlib._bootstrap>"

HELPERS_PACKAGE = "wator_helpers_"  # and a number for each folder

_numbers = count()


def load_species(path: str | PathLike[str]) -> list[type[Fish]]:
    """Runs the file afresh, and makes its species known. A mistake in it changes nothing."""
    classes = read_species(path)
    register(classes)
    return classes


def read_species(
    path: str | PathLike[str], text: str | None = None, patience: float = PATIENCE_SECONDS
) -> list[type[Fish]]:
    """Runs the file afresh and checks its species, but leaves it to the caller to register them.

    A `text` runs in place of what the file holds. A file whose own lines run for `patience`
    seconds is taken to loop forever.
    """
    path = Path(path).absolute()
    text = text_of(path) if text is None else text
    folder = helper_folder(path.parent)
    with holding_back() as defined:
        register(folder.classes)  # a helper that has run already does not define them again
        _run(text, path, folder, patience)
        return _checked(list(defined.values()), path.name)


def text_of(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise UserError(f"a text file is at most {MAX_TEXT_BYTES // 2**20} MB")
        return decode_source(path.read_bytes())
    except OSError as error:
        raise SpeciesError(f"{path.name}: {error.strerror}") from None
    except (UnicodeError, SyntaxError):
        raise SpeciesError(f"{path.name} is not UTF-8 text. Save it as UTF-8") from None
    except ValueError as error:
        raise SpeciesError(f"{path.name} cannot be read as Python: {error}") from None


def _run(text: str, path: Path, folder: "HelperFolder", patience: float) -> None:
    # Not under the file's own name, which may be a library's: students write random.py.
    module = ModuleType(f"wator_species_{next(_numbers)}")
    sys.modules[module.__name__] = module
    random_state = random.getstate()
    progress = partial(_progress_of, threading.get_ident(), perf_counter() + IMPORTING_SECONDS)
    try:
        with watchdog(progress, patience):
            folder.run(module, text, str(path))
    except SyntaxError as error:
        where = place(error.filename or path.name, error.lineno or 1)
        raise SpeciesError(f"{where}: {cause_of(error)}") from error
    except (Exception, SystemExit, Endless) as error:
        lines = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
        own = [each for each in lines if Path(each[0]) in (path, *folder.sources)]
        where = place(*own[-1]) if own else place(path.name, 1)
        raise SpeciesError(f"{where}: {cause_of(error)}") from error
    if random.getstate() != random_state:  # a constant was drawn at random
        uses = uses_in(tree_of(text), str(path), vars(module).get)
        if not any(use.value is random.seed for use in uses):
            refuse_unrepeatable(uses, is_in_a_turn=False)


def _progress_of(thread: int, deadline: float) -> float | None:
    """It keeps changing while the thread imports a library, which is slow on some computers."""
    for frame, _ in walk_stack(sys._current_frames().get(thread)):
        if "__wator_loaded__" in frame.f_globals:
            break
        if frame.f_code.co_filename == PYTHONS_IMPORTER and perf_counter() < deadline:
            return perf_counter()
    return None


def _checked(defined: list[type[Fish]], filename: str) -> list[type[Fish]]:
    """The classes that can swim. An abstract one is a mistake unless another extends it."""
    parents = {parent for species in defined for parent in species.__mro__[1:]}
    swimmers = [c for c in defined if not (inspect.isabstract(c) and c in parents)]
    if not swimmers:
        way_out = "start one with `class MyFish(BasicFish):`"
        raise SpeciesError(f"{filename} defines no species: {way_out}")
    for species in swimmers:
        check_species(species)
    return swimmers


class HelperFolder:
    """Imports the helpers in one folder, each of them once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.sources: dict[Path, bytes] = {}  # each helper as it was when it ran
        self.classes: list[Any] = []  # the species that they define
        self._package = f"{HELPERS_PACKAGE}{next(_numbers)}"
        sys.modules[self._package] = package = ModuleType(self._package)
        package.__path__ = [str(path)]
        vars(package)["__wator_folder__"] = self

    def is_current(self) -> bool:
        return all(
            file.is_file() and file.read_bytes() == old for file, old in self.sources.items()
        )

    def run(self, module: ModuleType, text: str, filename: str) -> None:
        """Runs a file's text in a module whose `import` looks in this folder too."""
        names = vars(builtins) | {"__import__": self._import}
        vars(module).update(__file__=filename, __wator_loaded__=True, __builtins__=names)
        remember_source(vars(module), filename, text)
        exec(compile(text, filename, "exec", dont_inherit=True), vars(module))

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        if level == 0 and is_helper(name.partition(".")[0], self.path):
            return __import__(name, {"__package__": self._package}, None, fromlist, 1)
        return __import__(name, globals, locals, fromlist, level)


def is_helper(name: str, folder: Path) -> bool:
    """A library goes before a file of its name, since students do write random.py."""
    if not PathFinder.find_spec(name, [str(folder)]):
        return False
    if name in sys.modules:
        return False
    usual = find_spec(name)
    return usual is None or (usual.has_location and folder in Path(str(usual.origin)).parents)


class _Loader(SourceFileLoader):
    """Reads the text itself: a .pyc file would miss a second edit within one second."""

    def exec_module(self, module: ModuleType) -> None:
        folder = _folder_of(self.name)
        before = known_classes()
        source = folder.sources[Path(self.path)] = Path(self.path).read_bytes()
        folder.run(module, decode_source(source), self.path)
        folder.classes += [c for name, c in known_classes().items() if before.get(name) is not c]


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, _: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(HELPERS_PACKAGE) else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


def _folder_of(module_name: str) -> HelperFolder:
    folder: HelperFolder = vars(sys.modules[module_name.partition(".")[0]])["__wator_folder__"]
    return folder


sys.meta_path.insert(0, _Finder)
_folders: dict[Path, HelperFolder] = {}


def helper_folder(path: Path) -> HelperFolder:
    """The files of one folder share their helpers, until one of those is edited."""
    PathFinder.invalidate_caches()  # or a helper that was made a moment ago might be missed
    if path not in _folders or not _folders[path].is_current():
        _folders[path] = HelperFolder(path)
    return _folders[path]


def helpers_beside(file: Path) -> list[Path]:
    """The helpers that the files in this one's folder have imported, or have tried to."""
    folder = _folders.get(file.absolute().parent)
    return list(folder.sources) if folder else []
