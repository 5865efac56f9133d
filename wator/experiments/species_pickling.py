"""Pickles a sweep's species for other processes, which may never have seen a student's file.

Classes travel by value, so a worker runs no script or notebook a second time. What names them, such
as a measure, travels in the same pickle, and so means the same classes and variables there.
"""

import io
import marshal
import pickle
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from enum import EnumType
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from wator.compiler.sources import source_text
from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.fish.layer import known_layers
from wator.model.fish.registry import holding_back, register
from wator.model.species.shared import SharedData
from wator.model.species.user_code import Scope, is_library_file, own_classes

ABOUT_A_FILE = ("__name__", "__file__", "__package__", "__wator_loaded__", "__wator_sources__")
STAYS_BEHIND = ("__builtins__", "__loader__", "__spec__")
CLASS_MAKERS = ("_make_skeleton_class", "_make_skeleton_enum")

_one_at_a_time = threading.Lock()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Each file arrives as one module, with just those of its variables that are used.

    Left alone, cloudpickle gives a module and its functions a copy each of the same variables.
    """

    def __init__(self, file: io.BytesIO, modules: set[ModuleType]) -> None:
        super().__init__(file)
        self._modules = modules
        self.scopes: dict[int, Scope] = {}

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # whole, since cloudpickle would drop its file's name
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, ModuleType) and value in self._modules:
            names = {name: each for name, each in vars(value).items() if name not in STAYS_BEHIND}
            return _module_of, (self._noted(vars(value)),), names
        if isinstance(value, type) and "_scope" in vars(value):
            self._noted(vars(value)["_scope"])
        if isinstance(value, FunctionType):
            self.globals_ref[id(value.__globals__)] = value.__globals__ or {}
        recipe = super().reducer_override(value)
        if isinstance(value, FunctionType) and recipe is not NotImplemented:
            source_text(self._noted(value.__globals__), value.__code__.co_filename)  # to compile
        return recipe

    def _noted(self, scope: Scope) -> Scope:
        return self.scopes.setdefault(id(scope), scope)

    def persistent_id(self, value: object) -> int | None:
        return id(value) if id(value) in self.scopes else None


def _module_of(scope: Scope) -> Any:
    return scope["__wator_module__"]


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data))
        self._modules: dict[int, ModuleType] = {}

    def persistent_load(self, key: int) -> Scope:
        module = self._modules.setdefault(key, ModuleType("sent"))
        vars(module)["__wator_module__"] = module
        return vars(module)

    def find_class(self, module: str, name: str) -> Any:
        """Makes each class anew. cloudpickle would refill the one from an earlier sweep."""
        found = super().find_class(module, name)
        if module.startswith("cloudpickle") and name in CLASS_MAKERS:
            return lambda *parts: found(*parts[:-2], None, parts[-1])
        return found


def pickled(species: Sequence[type[Fish]], work: object, functions: Iterable[Any] = ()) -> bytes:
    """The species, with their variables as loaded, and some work that calls `functions`."""
    files = [vars(c)["_defined_at"][0] for c in _own_species(species)]
    functions = [each.func if isinstance(each, partial) else each for each in functions]
    files += [each.__code__.co_filename for each in functions if hasattr(each, "__code__")]
    data = io.BytesIO()
    modules = _modules_beside(files)
    pickler = _Pickler(data, modules)
    with ExitStack() as undo, SharedData().readable(_own_species(species)):
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
            undo.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            pickler.dump((list(species), known_layers, work))
            pickler.dump([(scope, _also_needed(scope)) for scope in pickler.scopes.values()])
        except (pickle.PicklingError, TypeError) as error:
            what = "a species or a measure cannot be sent to other workers"
            raise UserError(f"{what} ({error}); use one worker") from None
    return data.getvalue()


def _own_species(species: Sequence[type[Fish]]) -> list[type]:
    return [c for kind in species for c in own_classes(kind) if issubclass(c, Fish)]


def _also_needed(scope: Scope) -> Scope:
    """A setting may name a member of an Enum that no method does."""
    return {
        name: value
        for name, value in scope.items()
        if name in ABOUT_A_FILE or (isinstance(value, EnumType) and name[0] != "_")
    }


@contextmanager
def unpickled(data: bytes) -> Iterator[Any]:
    """The work. Meanwhile names mean its species and layers: another sweep may have its own."""
    with _one_at_a_time, holding_back():
        species, layers, work = _loaded(data)
        register(species)
        before = dict(known_layers)
        known_layers.update(layers)
        try:
            yield work
        finally:
            known_layers.clear()
            known_layers.update(before)


@lru_cache(maxsize=8)
def _loaded(data: bytes) -> Any:
    unpickler = _Unpickler(data)
    contents = unpickler.load()
    for scope, names in unpickler.load():
        scope.update(names)
    return contents


def _modules_beside(files: Iterable[str]) -> set[ModuleType]:
    """The student's own files, and the helpers that lie in the same folders."""
    folders = {Path(file).parent for file in files if not is_library_file(file)}
    found = set()
    for module in list(sys.modules.values()):
        if not isinstance(module, ModuleType) or not isinstance(vars(module).get("__file__"), str):
            continue
        scope = vars(module)
        is_beside = Path(scope["__file__"]).parent in folders or "__wator_loaded__" in scope
        if is_beside and sys.modules.get(module.__name__) is module:
            found.add(module)
    return found
