"""Compiling on the side, so that the worker can go on painting, rewinding and stepping."""

from collections.abc import Callable
from threading import Thread

from wator.errors import UserError
from wator.model.ocean.ocean import Ocean

FEW_FISH = 5_000  # so many take a step as plain Python in less time than the compiler needs


class Warmup:
    """Knows whether an ocean can step at once, and has its classes compiled."""

    def __init__(self, on_ready: Callable[[], None]) -> None:
        self._on_ready = on_ready
        self._is_compiling = False

    def is_ready(self, ocean: Ocean) -> bool:
        try:
            job = ocean.compiling_left()
        except UserError:
            return True  # the first step meets the same mistake, and reports it
        if job and not self._is_compiling:
            self._is_compiling = True
            Thread(target=self._compile, args=[job], name="warmup", daemon=True).start()
        ocean.waits_for_compiler = not job or sum(ocean.counts().values()) > FEW_FISH
        return not (job and ocean.waits_for_compiler)

    def _compile(self, job: Callable[[], None]) -> None:
        try:
            job()
        finally:
            self._is_compiling = False
            self._on_ready()
