"""Runs a student's .py file, and returns the species that it defines."""

import inspect
import random
import sys
from importlib.util import decode_source
from os import PathLike
from pathlib import Path
from traceback import walk_tb
from types import ModuleType
from zlib import crc32

from wator.model.engine.bytecode import mentions_in
from wator.model.engine.watchdog import watchdog
from wator.model.fish import Fish
from wator.model.fish.registry import registry
from wator.model.limits import MAX_TEXT_BYTES
from wator.model.mistakes import Endless, SpeciesError, cause_of, place
from wator.model.sources import remember_source
from wator.model.species.checks import check_species
from wator.model.species.replay import refuse_unrepeatable

PATIENCE_SECONDS = 10  # enough to import a large library


def load_species(path: str | PathLike[str]) -> list[type[Fish]]:
    """Runs the file afresh. After a mistake in it, the known species are as they were."""
    path = Path(path).absolute()
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise ValueError(f"a text file is at most {MAX_TEXT_BYTES // 2**20} MB")
        text = decode_source(path.read_bytes())
    except OSError as error:
        raise SpeciesError(f"{path.name}: {error.strerror}") from None
    except (ValueError, SyntaxError) as error:
        raise SpeciesError(f"{path.name} cannot be read as Python: {error}") from None
    return load_species_source(text, str(path))


def load_species_source(text: str, filename: str) -> list[type[Fish]]:
    before = dict(registry)
    try:
        _run(text, filename)
        return _checked([c for name, c in registry.items() if before.get(name) is not c], filename)
    except BaseException:
        registry.update(before)
        for name in registry.keys() - before.keys():
            del registry[name]
        raise


def _run(text: str, filename: str) -> None:
    # Not under the file's own name, which may be a library's: students write random.py.
    module = ModuleType(f"wator_species_{crc32(filename.encode(errors='replace')):x}")
    vars(module).update(__file__=filename, __wator_loaded__=True)
    remember_source(vars(module), filename, text)
    sys.modules[module.__name__] = module
    folder = str(Path(filename).parent)
    if folder not in sys.path:
        sys.path.append(folder)  # so that it can import the files beside it
    luck = random.getstate()
    try:
        with watchdog(lambda: None, PATIENCE_SECONDS):
            exec(code := compile(text, filename, "exec", dont_inherit=True), vars(module))
    except SyntaxError as error:
        where = place(error.filename or filename, error.lineno or 1)
        raise SpeciesError(f"{where}: {type(error).__name__}: {error.msg}") from error
    except (Exception, SystemExit, Endless) as error:
        lines = [
            n for frame, n in walk_tb(error.__traceback__) if frame.f_code.co_filename == filename
        ]
        where = place(filename, lines[-1] if lines else 1)
        raise SpeciesError(f"{where}: {cause_of(error)}") from error
    if random.getstate() != luck:  # a constant was drawn at random
        refuse_unrepeatable(mentions_in(code, vars(module).get), only="random")


def _checked(defined: list[type[Fish]], filename: str) -> list[type[Fish]]:
    """The classes that can swim. An abstract one is a mistake unless another extends it."""
    parents = {parent for species in defined for parent in species.__mro__[1:]}
    swimmers = [c for c in defined if not (inspect.isabstract(c) and c in parents)]
    if not swimmers:
        way_out = "start one with `class MyFish(BasicFish):`"
        raise SpeciesError(f"{Path(filename).name} defines no species: {way_out}")
    for species in swimmers:
        check_species(species)
    return swimmers
