"""Tells one run from the next, so that the autosave never writes a new run over an old one."""

from itertools import count

from wator.model.ocean import Ocean

MOST_WAITING = 10  # oceans that were left, and that the autosave has not yet asked for


class Runs:
    def __init__(self) -> None:
        self._numbers = count(1)
        self.present = next(self._numbers)
        self._left: dict[int, Ocean] = {}

    def leave(self, last_ocean: Ocean) -> int:
        """Begin another run, and return the number of the one that ended with this ocean."""
        number, self.present = self.present, next(self._numbers)
        self._left[number] = last_ocean
        self._left = dict(list(self._left.items())[-MOST_WAITING:])
        return number

    def take_copies(self, present: Ocean | None) -> dict[int, Ocean]:
        """By run: the oceans that were left since the last call, and then the present one."""
        oceans, self._left = self._left, {}
        if present is not None:
            oceans.pop(self.present, None)
            oceans[self.present] = present
        return {number: ocean.copy() for number, ocean in oceans.items()}
