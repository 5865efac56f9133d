"""Compiling on the side, so that the worker can go on painting and rewinding meanwhile."""

from collections.abc import Callable
from contextlib import suppress
from threading import Thread

from wator.errors import UserError
from wator.model.engine import prepare
from wator.model.fish import Fish
from wator.model.ocean import Ocean


class Warmup:
    """Knows whether an ocean can step at once, and gets it ready if it cannot."""

    def __init__(self, on_ready: Callable[[], None]) -> None:
        self._on_ready = on_ready
        self._ready: set[type[Fish]] = set()
        self._is_compiling = False

    def is_ready(self, ocean: Ocean) -> bool:
        living = [species for species, count in ocean.counts().items() if count]
        if ocean.plain or self._ready.issuperset(living):
            return True
        if not self._is_compiling:
            self._is_compiling = True
            Thread(target=self._compile, args=[living], name="warmup", daemon=True).start()
        return False

    def _compile(self, species: list[type[Fish]]) -> None:
        try:
            with suppress(UserError):  # the first step meets the same mistake, and reports it
                prepare(species)
        finally:
            self._ready.update(species)
            self._is_compiling = False
            self._on_ready()
