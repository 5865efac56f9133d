"""Dice that go every way in turn, so that a turn's chances are worked out and not estimated."""

from dataclasses import dataclass, replace
from math import floor, prod
from typing import Self

from wator.model.outcomes import Forks


class TooManyWays(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


class ExactForks(Forks):
    def __init__(self, most_ways: int) -> None:
        super().__init__()
        self._most_ways = most_ways
        self.has_given_number = False

    def choose(self, chances: list[float]) -> int:
        """The limit also ends a loop that picks again and again until it likes the pick."""
        if len(chances) * prod(map(len, self.chances)) > self._most_ways:
            raise TooManyWays
        return super().choose(chances)

    def draw(self, sides: int) -> int:
        if sides > self._most_ways:
            raise TooManyWays
        return self.choose([1 / sides] * sides) if sides else 0

    def random(self) -> "UndecidedNumber":  # type: ignore[override]
        self.has_given_number = True
        return UndecidedNumber(self, [0.0, 1.0])


@dataclass(eq=False)
class UndecidedNumber:
    """A random fraction, times `scale`, plus `shift`. It is decided only as far as it is compared.

    Any use that is not here is a TypeError.
    """

    forks: Forks
    bounds: list[float]  # of the fraction, shared with all numbers that were worked out from it
    scale: float = 1.0
    shift: float = 0.0

    def __lt__(self, limit: float) -> bool:
        if not self.scale:
            return self.shift < limit
        (low, high), cut = self.bounds, (limit - self.shift) / self.scale
        is_below = self.forks.chance((cut - low) / (high - low))
        self.bounds[:] = (low, min(cut, high)) if is_below else (max(cut, low), high)
        return is_below == (self.scale > 0)

    def __gt__(self, limit: float) -> bool:
        return -self < -limit

    def __le__(self, limit: float) -> bool:
        return not self > limit

    def __ge__(self, limit: float) -> bool:
        return not self < limit

    def __add__(self, number: float) -> Self:
        return replace(self, shift=self.shift + float(number))

    def __mul__(self, number: float) -> Self:
        return replace(self, scale=self.scale * float(number), shift=self.shift * float(number))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Self:
        return self * -1

    def __floor__(self) -> int:
        whole = floor(min(bound * self.scale for bound in self.bounds) + self.shift)
        while self >= whole + 1:
            whole += 1
        return whole

    def __int__(self) -> int:
        return floor(self) if self >= 0 else -floor(-self)
