"""Each class's machine code, made once in a process, or the notice that it runs without."""

import threading
from collections.abc import Iterable
from importlib import import_module
from types import FunctionType
from typing import Any
from weakref import WeakSet

from wator.compiler.flow import Options
from wator.compiler.program import Program
from wator.engine.engine import HELPERS
from wator.engine.layers import LayerUpdate
from wator.engine.stepper import Stepper
from wator.errors import notices, place
from wator.model.species.output import home_cell
from wator.model.species.random_module import stand_in_for
from wator.model.species.shipped import is_as_shipped

COST = "hundreds of times slower"
ENGINE_METHODS = {Stepper: "run", LayerUpdate: "run", **dict(HELPERS.values())}
# These may use the grid's arrays. The built-in species may not, any more than a student's.
TRUSTED = (
    "wator.engine.",
    "wator.model.species.",
    "wator.model.fish.body",
    "wator.model.fish.layer",
    "wator.model.fish.location",
    "wator.model.fish.vocabulary",
)

_programs: dict[type, Program] = {}
_plain: WeakSet[type] = WeakSet()
_building = threading.Lock()
_cannot_compile = threading.Event()


def _why_no_compiler() -> str | None:
    """llvmlite is not made for Intel Macs, and a school's computer may forbid what it does."""
    try:
        import_module("wator.compiler.machine")
    except ModuleNotFoundError:
        return "llvmlite is not installed"
    except PermissionError:
        return "This computer does not let Wator run the machine code that it makes"
    except (ImportError, OSError):
        return "llvmlite is installed, but its library is blocked or damaged"
    return None


def _is_trusted(function: FunctionType) -> bool:
    return str(function.__globals__.get("__name__")).startswith(TRUSTED)


def _species_of(cls: type) -> Any:
    return cls.__bases__[0]


def is_plain(species: type) -> bool:
    """Has this species turned out to need plain Python?"""
    return species in _plain or _cannot_compile.is_set()


def run_plain(species: Any, where: tuple[str, int] | None, reason: str) -> None:
    if species not in _plain:
        _plain.add(species)
        at = place(*(where or species._defined_at))
        name = species.__name__
        message = "%s: %s, so %s runs as plain Python, %s."
        notices.warning(message, at, reason, name, COST, extra={"plain_species": name})


def _compiled(cls: Any) -> Program:
    if cls in ENGINE_METHODS:
        options = Options(_is_trusted, has_guards=False, most_selected=0)
        program = Program(cls, ENGINE_METHODS[cls], options)
        assert not program.can_hand_over, program.reason_for(-1)
        return program
    # Our own species have no slots, unless a student's fish may become one of them.
    has_guards = cls._slots > 0 or not is_as_shipped(_species_of(cls))
    options = Options(_is_trusted, stand_in_for, home_cell, has_guards)
    return Program(cls, cls._entry_point, options)


def is_ready(cls: type) -> bool:
    """Is there nothing left to compile for this class?"""
    if cls in _programs and (cls in ENGINE_METHODS or _programs[cls].assumptions.hold()):
        return True
    return is_plain(_species_of(cls))


def compile_all(classes: Iterable[type]) -> None:
    """Any thread may. One species can teach another's memory a new value, so it goes round."""
    classes = list(classes)
    with _building:
        while waiting := [cls for cls in classes if not is_ready(cls)]:
            if reason := _why_no_compiler():
                _cannot_compile.set()  # which makes every class ready, so this is said once
                notices.warning("%s, so all fish run as plain Python, %s.", reason, COST)
                return
            try:
                _programs[waiting[0]] = _compiled(waiting[0])
            except Exception as error:  # a fault of ours, which need not stop the fish
                if waiting[0] in ENGINE_METHODS:
                    raise
                run_plain(_species_of(waiting[0]), None, f"the compiler failed ({error!r:.80})")


def program_of(cls: type) -> Program | None:
    return _programs[cls] if is_ready(cls) and not is_plain(_species_of(cls)) else None
