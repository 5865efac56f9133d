"""Each class's machine code, made once in a process, or the notice that it will run without."""

import ctypes
import threading
from collections.abc import Iterable
from typing import Any, NamedTuple

from wator.model.engine.compiler.calls import translate
from wator.model.engine.compiler.translation import Refusal, Translation
from wator.model.engine.runner import runner_of
from wator.model.engine.stepper import Stepper
from wator.model.errors import notices, place

COST = "over a thousand times slower"


class Program(NamedTuple):
    entry: Any
    translation: Translation

    @property
    def address(self) -> int:
        return ctypes.cast(self.entry, ctypes.c_void_p).value or 0

    def is_current(self) -> bool:
        """False once a constant or a method that was compiled in has been changed."""
        return self.translation.is_current()


_programs: dict[type, Program | None] = {}
_building = threading.Lock()


def _run_plain(cls: type, reason: object) -> None:
    _programs[cls] = None
    notices.warning("%s, so %s runs as plain Python, %s.", reason, cls.__name__, COST)


def demote(species: Any) -> None:
    """For a species whose turn is sound but outgrew the lists, loops or numbers of machine code."""
    _run_plain(
        species, f"{place(*species._defined_at)}: a turn needs more than compiled code allows"
    )


def _needs_building(cls: type) -> bool:
    program = _programs.get(cls)
    return cls not in _programs or (program is not None and not program.is_current())


def _build(classes: list[type]) -> None:
    from wator.model.engine.compiler import machine, store  # LLVM is slow to import

    translations = {}
    for cls in classes:
        try:
            is_stepper = cls is Stepper
            translations[cls] = (
                translate(cls, "run") if is_stepper else translate(runner_of(cls), "_take_turns")
            )
        except Refusal as refusal:
            _run_plain(cls, refusal)
    for cls, result in zip(translations, store.results_for([*translations.values()]), strict=True):
        if result.startswith(store.CODE):
            _programs[cls] = Program(
                machine.loaded(result.removeprefix(store.CODE)), translations[cls]
            )
        else:
            _run_plain(cls, result.removeprefix(store.REFUSAL).decode(errors="replace"))


def programs_for(classes: list[type]) -> dict[type, Program]:
    """Those of the classes that compile."""
    if any(map(_needs_building, classes)):
        with _building:
            _build([cls for cls in dict.fromkeys(classes) if _needs_building(cls)])
    return {cls: program for cls in classes if (program := _programs[cls])}


def prepare(species: Iterable[type]) -> list[type]:
    """Compiles species ahead of their first step, and returns those that do. Any thread may."""
    return [cls for cls in programs_for([Stepper, *species]) if cls is not Stepper]
