"""Dividing a rectangle among controls."""

from itertools import pairwise

from pygame import Rect

GAP = 4  # units between neighboring controls


class Space:
    """A rectangle that hands out slices of itself. Lengths are given in units."""

    def __init__(self, rect: Rect, unit: int) -> None:
        self.rect = rect.copy()
        self.unit = unit

    @property
    def height(self) -> int:
        """What is left, in units."""
        return self.rect.height // self.unit

    @property
    def width(self) -> int:
        return self.rect.width // self.unit

    def inset(self, units: int) -> "Space":
        return Space(self.rect.inflate(-2 * units * self.unit, -2 * units * self.unit), self.unit)

    def top(self, units: int, gap: int = GAP) -> "Space":
        piece = Rect(self.rect.topleft, (self.rect.width, units * self.unit))
        self.rect.top += (units + gap) * self.unit
        self.rect.height -= (units + gap) * self.unit
        return Space(piece, self.unit)

    def bottom(self, units: int, gap: int = GAP) -> "Space":
        piece = Rect(0, 0, self.rect.width, units * self.unit)
        piece.bottomleft = self.rect.bottomleft
        self.rect.height -= (units + gap) * self.unit
        return Space(piece, self.unit)

    def left(self, units: int, gap: int = GAP) -> Rect:
        piece = Rect(self.rect.topleft, (units * self.unit, self.rect.height))
        self.rect.left += (units + gap) * self.unit
        self.rect.width -= (units + gap) * self.unit
        return piece

    def right(self, units: int, gap: int = GAP) -> Rect:
        piece = Rect(0, 0, units * self.unit, self.rect.height)
        piece.topright = self.rect.topright
        self.rect.width -= (units + gap) * self.unit
        return piece

    def columns(self, count: int, gap: int = GAP) -> list[Rect]:
        """All of it, in equal parts side by side."""
        pitch = (self.rect.width // self.unit + gap) / count
        edges = [round(number * pitch) for number in range(count + 1)]
        rest = Space(self.rect, self.unit)
        return [rest.left(right - left - gap, gap) for left, right in pairwise(edges)]
