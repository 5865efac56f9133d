"""The .py files that a species' file imports from its own folder.

Python would keep one `util` for the whole program, and never read it again. So each folder becomes
a package with a name of its own, and gets a new one once any of its helpers has been edited.
"""

import builtins
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source, find_spec
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any

from wator.compiler.sources import remember_source
from wator.model.fish.registry import known_classes

_numbers = count()


class HelperFolder:
    """Imports the helpers in one folder, each of them once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.sources: dict[Path, bytes] = {}  # each helper as it was when it ran
        self.classes: list[Any] = []  # the species that they define
        self._package = f"wator_helpers_{next(_numbers)}"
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
        if level == 0 and self._has(name.partition(".")[0]):
            return __import__(name, {"__package__": self._package}, None, fromlist, 1)
        return __import__(name, globals, locals, fromlist, level)

    def _has(self, name: str) -> bool:
        """A library goes before a file of its name, since students do write random.py."""
        if not PathFinder.find_spec(name, [str(self.path)]):
            return False
        if name in sys.modules:
            return False
        usual = find_spec(name)
        return usual is None or (
            usual.has_location and self.path in Path(str(usual.origin)).parents
        )


class _Loader(SourceFileLoader):
    """Reads the text itself: a .pyc file would miss a second edit within one second."""

    def exec_module(self, module: ModuleType) -> None:
        folder, before = _folder_of(self.name), known_classes()
        source = folder.sources[Path(self.path)] = Path(self.path).read_bytes()
        folder.run(module, decode_source(source), self.path)
        folder.classes += [c for name, c in known_classes().items() if before.get(name) is not c]


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, _: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith("wator_helpers_") else None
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
