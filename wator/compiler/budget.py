"""Limits on the compiler's work, so that it gives up within seconds, and before LLVM begins.

They are counts, and not times, so a species compiles on every machine or on none.
"""

from collections import Counter
from collections.abc import Hashable
from typing import Any

from wator.compiler.values import Value, size_of

# A unit of work is one piece of an expression. An ordinary fish takes about 15,000.
MOST_WORK = 300_000
CALL_OR_BRANCH = 12

# How many of each make a unit.
VARIABLES_FOR_ONE = 30
PARTS_FOR_ONE = 20

# LLVM cannot be interrupted, and its time grows faster than either of these.
MOST_INSTRUCTIONS = 30_000
MOST_CHECKS = 2_000

MOST_PARTS = 100_000  # of one value, such as a tuple

# How often what one variable or list may hold in a loop is widened.
USUAL_WIDENINGS = 4
MOST_WIDENINGS = 12

TOO_MUCH = "is too much for the compiler"
KEEPS_GROWING = "builds up a string or a tuple in a loop"


class TooLarge(Exception):
    """The whole method is more than the compiler takes. It has the position and the reason."""


class Budget:
    """For all the passes over one method."""

    def __init__(self) -> None:
        self.work = 0
        self._work_by_function: Counter[Any] = Counter()
        self._widenings: Counter[Hashable] = Counter()
        self._growing_at: Any = None  # the position of what keeps widening

    def spend(self, work: int, definition: Any) -> None:
        """`definition` is the position of the user's function that it is for, if any."""
        self.work += work
        if definition:
            self._work_by_function[definition] += work
        if self.work > MOST_WORK:
            raise self.too_large()

    def check_size(self, instructions: int, checks: int) -> None:
        if instructions > MOST_INSTRUCTIONS or checks > MOST_CHECKS:
            raise self.too_large()

    def work_for(self, value: Value, position: Any) -> int:
        size = size_of(value, MOST_PARTS)
        if size > MOST_PARTS:
            raise TooLarge(position, TOO_MUCH)
        return 1 + size // PARTS_FOR_ONE

    def note_widening(self, owner: Hashable, template: Value, position: Any) -> None:
        """Each widening costs a pass, and those of `bar += "#"` would never end."""
        self._widenings[owner] += 1
        if self._widenings[owner] > USUAL_WIDENINGS:
            self._growing_at = position
        if self._widenings[owner] > MOST_WIDENINGS:
            raise self.too_large()
        self.spend(self.work_for(template, position), None)

    def forget_widenings(self) -> None:
        self._widenings.clear()

    def too_large(self) -> TooLarge:
        """It names the likeliest cause."""
        if self._growing_at:
            return TooLarge(self._growing_at, KEEPS_GROWING)
        work = self._work_by_function
        return TooLarge(max(work, key=work.__getitem__, default=None), TOO_MUCH)
