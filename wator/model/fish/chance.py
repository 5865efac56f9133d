"""The words for chance. All of it comes from the ocean's seed, so every run can be replayed."""

import math
from collections.abc import Iterable

from wator.engine.dice import fraction
from wator.engine.primitives import IS_PLAIN, as_one_list
from wator.model.direction import DIRECTIONS, Direction
from wator.model.fish.places import Item, listed, whole
from wator.model.fish.senses import Senses

MAX_SIDES = 2**31
UNCHECKED_ARITHMETIC = True  # a draw is always in range, and `random_int` checks its own numbers


class Chance(Senses):
    def random(self) -> float:
        """A number from 0 up to 1."""
        return fraction(self._roll_dice())

    def chance(self, probability: float) -> bool:
        """True with this probability, from 0 to 1."""
        return self.random() < probability

    def random_int(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        if whole(low) > whole(high) or not 0 <= whole(high) - whole(low) < MAX_SIDES:
            raise ValueError("random_int(low, high) needs low <= high, and at most 2**31 numbers")
        return whole(low) + self._draw(whole(high) - whole(low) + 1)

    def random_direction(self) -> Direction:
        """One of the four directions, evenly."""
        return DIRECTIONS[self._draw(4)]

    def gauss(self, mean: float, sd: float) -> float:
        """A number from the bell curve with this mean and standard deviation."""
        radius = math.sqrt(-2 * math.log(1 - self.random()))  # Box and Muller's method
        return mean + sd * radius * math.cos(math.tau * self.random())

    def choose(self, choices: Iterable[Item]) -> Item:
        """One of the choices, evenly."""
        choices = choices if isinstance(choices, list) else listed(choices)
        if not choices:
            raise ValueError("there is nothing to choose: test the list, or use choose_or")
        return choices[self._draw(len(choices))]

    def choose_or(self, choices: Iterable[Item], otherwise: Item) -> Item:
        """One of the choices, evenly, or `otherwise` if there is none."""
        if not isinstance(choices, list):
            choices = listed(choices)
        elif not IS_PLAIN:
            choices = as_one_list(choices)
        place = self._draw(len(choices))
        return choices[place] if choices else otherwise
