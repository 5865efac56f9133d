"""Runs a student's .py file, and returns the species that it defines."""

import inspect
import random
import sys
from importlib.util import decode_source
from itertools import count
from os import PathLike
from pathlib import Path
from traceback import walk_tb
from types import ModuleType

from wator.compiler.sources import tree_of
from wator.engine.watchdog import Endless, watchdog
from wator.errors import UserError
from wator.model.errors import SpeciesError, cause_of, place
from wator.model.fish import Fish
from wator.model.fish.registry import holding_back, register
from wator.model.limits import MAX_TEXT_BYTES
from wator.model.species.checks import check_species, refuse_unrepeatable
from wator.model.species.facts import uses_in
from wator.model.species.helper_files import HelperFolder, helper_folder

PATIENCE_SECONDS = 10  # enough to import a large library

_numbers = count()


def load_species(path: str | PathLike[str]) -> list[type[Fish]]:
    """Runs the file afresh, and makes its species known. A mistake in it changes nothing."""
    classes = read_species(path)
    register(classes)
    return classes


def read_species(path: str | PathLike[str]) -> list[type[Fish]]:
    """Runs the file afresh and checks its species, but leaves it to the caller to register them."""
    path = Path(path).absolute()
    text, folder = text_of(path), helper_folder(path.parent)
    with holding_back() as defined:
        register(folder.classes)  # a helper that has run already does not define them again
        _run(text, path, folder)
        return _checked(list(defined.values()), path.name)


def text_of(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise UserError(f"a text file is at most {MAX_TEXT_BYTES // 2**20} MB")
        return decode_source(path.read_bytes())
    except OSError as error:
        raise SpeciesError(f"{path.name}: {error.strerror}") from None
    except (ValueError, SyntaxError) as error:
        raise SpeciesError(f"{path.name} cannot be read as Python: {error}") from None


def _run(text: str, path: Path, folder: HelperFolder) -> None:
    # Not under the file's own name, which may be a library's: students write random.py.
    module = ModuleType(f"wator_species_{next(_numbers)}")
    sys.modules[module.__name__] = module
    random_state = random.getstate()
    try:
        with watchdog(lambda: None, PATIENCE_SECONDS):
            folder.run(module, text, str(path))
    except SyntaxError as error:
        where = place(error.filename or path.name, error.lineno or 1)
        raise SpeciesError(f"{where}: {type(error).__name__}: {error.msg}") from error
    except (Exception, SystemExit, Endless) as error:
        lines = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
        own = [each for each in lines if Path(each[0]) in (path, *folder.sources)]
        where = place(*own[-1]) if own else place(path.name, 1)
        raise SpeciesError(f"{where}: {cause_of(error)}") from error
    if random.getstate() != random_state:  # a constant was drawn at random
        uses = uses_in(tree_of(text), str(path), vars(module).get)
        if not any(use.value is random.seed for use in uses):
            refuse_unrepeatable(uses, is_in_a_turn=False)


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
