"""Pickles a sweep's species for other processes, which may never have seen a student's file.

Classes travel by value, as they are now, so a worker runs no script or notebook a second time.
"""

import io
import linecache
import marshal
import pickle
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.fish.registry import registry
from wator.model.species import is_built_in, source_of

_one_at_a_time = threading.Lock()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Leaves behind each class's link to all the other variables of its script."""

    def __init__(self, file: io.BytesIO, own: Sequence[Any]) -> None:
        super().__init__(file)
        self._scopes = {id(species._scope) for species in own}

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, CodeType):  # whole, since cloudpickle would drop its file's name
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)

    def persistent_id(self, value: object) -> str | None:
        return "scope" if id(value) in self._scopes else None


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, name: object) -> dict[str, Any]:
        return {}


def pickled(species: Sequence[type[Fish]]) -> bytes:
    """The classes, and the text of the student's ones, which the compiler reads."""
    family = {kind for one in species for kind in one.__mro__ if issubclass(kind, Fish)}
    own = [kind for kind in family if not is_built_in(kind)]
    sources = {filename: text for text, filename in map(source_of, own)}
    data = io.BytesIO()
    with ExitStack() as undo:
        for module in _modules_beside(sources):
            cloudpickle.register_pickle_by_value(module)
            undo.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            _Pickler(data, own).dump((sources, list(species)))
        except (pickle.PicklingError, TypeError) as error:
            raise UserError(f"a species cannot be sent to other workers: {error}") from None
    return data.getvalue()


@contextmanager
def registered(data: bytes | None) -> Iterator[None]:
    """Meanwhile, names mean these species: another sweep on a shared cluster may have its own."""
    with _one_at_a_time:
        if data is not None:
            registry.update({species.__name__: species for species in _unpickled(data)})
        yield


@lru_cache(maxsize=8)
def _unpickled(data: bytes) -> list[type[Fish]]:
    sources, species = _Unpickler(io.BytesIO(data)).load()
    for filename, text in sources.items():
        linecache.cache[filename] = (len(text), None, text.splitlines(keepends=True), filename)
    return list(species)


def _modules_beside(sources: dict[str, str]) -> set[ModuleType]:
    """The student's own files, and the helpers that lie in the same folders."""
    folders = {Path(filename).parent for filename in sources}
    modules = [module for module in list(sys.modules.values()) if isinstance(module, ModuleType)]
    return {
        module
        for module in modules
        if isinstance(file := vars(module).get("__file__"), str)
        and Path(file).parent in folders
        and sys.modules.get(module.__name__) is module
    }
