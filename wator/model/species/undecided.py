"""Dice that find out which other numbers would have made a fish do just the same.

Each draw is a whole number from a range. The fish gets an Undecided in its place, and each thing
that it asks of that narrows the range to the numbers that give the same answer:

    roll = random.randint(1, 100)     1 to 100, and secretly 37
    if roll <= 10: ...                no: 11 to 100. 1 to 10 is left for another try.
    elif roll <= 50: ...              yes: 11 to 50. So is 51 to 100.
"""

import math
import operator
from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache
from random import Random
from statistics import NormalDist
from typing import Any, NamedTuple

from wator.engine.primitives import current_record
from wator.model.fish.body import UNSET

FEW_SIDES = 8  # trying each of so few is quicker than finding which are alike
MOST_SPLITS = 300  # in one try
MOST_OPERATIONS = 30  # on one number
FRACTION_BITS, DICE_BITS = 53, 64

# What has been done to a draw: functions, each with its second argument. Each keeps numbers in
# order or reverses them, so the draws that give one answer always lie side by side.
Operations = tuple[tuple[Callable[[Any, Any], Any], Any], ...]


class Different(Exception):
    """The code does not do the same with an Undecided as with a number, as in `type(roll)`."""


class Way(NamedTuple):
    """Some of the ways that dice can fall: a range for each of the first draws."""

    chance: float
    ranges: tuple[range, ...]


class Dice:
    """For one try. It begins as `way`, and splits off into `others` all that may go differently.

    It stops splitting at a number that has more than `most_values` to try one by one. From then on,
    or from the start if that is 0, it gives ordinary numbers, and the try is only a sample.
    """

    def __init__(self, way: Way, luck: Random, most_values: int = 0) -> None:
        self._chance = way.chance
        self.ranges = list(way.ranges)
        self.numbers: list[int] = []  # one from each range
        self.others: list[Way] = []
        self.is_splitting = most_values > 0
        self.has_given_undecided = False
        self.remembered: list[tuple[int, Operations]] = []  # each a draw, and what was done to it
        self._luck = luck
        self._most_values = most_values

    @property
    def way(self) -> Way:
        return Way(self._chance, tuple(self.ranges))

    def replay(self) -> "Dice":
        """Dice that give the numbers which these have drawn, as ordinary numbers."""
        ranges = tuple(range(number, number + 1) for number in self.numbers)
        return Dice(Way(1, ranges), self._luck)

    def new_draw(self, numbers: range) -> int:
        """Returns its place among this try's draws."""
        draw = len(self.numbers)
        if draw == len(self.ranges):
            self.ranges.append(numbers)
        elif self.ranges[draw][-1] not in numbers:  # the fish has not repeated itself
            self.ranges[draw] = numbers
            self.is_splitting = False
        self.numbers.append(self._luck.choice(self.ranges[draw]))
        return draw

    def number(self, draw: int, operations: Operations) -> Any:
        if not self.is_splitting:
            return _worked_out(self.numbers[draw], operations)
        self.has_given_undecided = True
        return Undecided(self, draw, operations)

    def possible(self, draw: int) -> range:
        """What a draw may be, for all that the fish knows."""
        number = self.numbers[draw]
        return self.ranges[draw] if self.is_splitting else range(number, number + 1)

    def compare(self, draw: int, operations: Operations) -> bool:
        """Answers a question, the last of `operations`, whose answer changes at most once."""
        number, numbers = self.numbers[draw], self.ranges[draw]
        if self.is_splitting:
            change = _first_change(numbers, operations)
            start, stop = (numbers.start, change) if number < change else (change, numbers.stop)
            self._narrow(draw, start, stop)
        return bool(_worked_out(number, operations))

    def decide(self, draw: int, operations: Operations) -> Any:
        """Gives the value itself. If it could have too many others, the dice stop splitting."""
        number, numbers = self.numbers[draw], self.ranges[draw]
        value = _worked_out(number, operations)
        if self.is_splitting:
            is_same = (*operations, (operator.eq, value))
            start = number + 1 - _run_length(range(number, numbers.start - 1, -1), is_same)
            stop = number + _run_length(range(number, numbers.stop), is_same)
            if (stop - start) * self._most_values < len(numbers):
                self.is_splitting = False
            else:
                self._narrow(draw, start, stop)
        return value

    def _narrow(self, draw: int, start: int, stop: int) -> None:
        numbers = self.ranges[draw]
        for rest in (range(numbers.start, start), range(stop, numbers.stop)):
            if rest:
                self.ranges[draw] = rest
                self.others.append(Way(self._chance * len(rest) / len(numbers), tuple(self.ranges)))
        self.ranges[draw] = range(start, stop)
        self._chance *= (stop - start) / len(numbers)
        if len(self.others) > MOST_SPLITS:
            self.is_splitting = False

    # These take the place of a fish's own methods.

    def draw(self, sides: int) -> Any:
        draw = self.new_draw(range(max(sides, 1)))
        if sides > FEW_SIDES:
            return self.number(draw, ())
        number = self.numbers[draw]
        if self.is_splitting:
            self._narrow(draw, number, number + 1)
        return number

    def roll_dice(self) -> Any:
        """Only the high bits are drawn, since `fraction` uses no others."""
        draw = self.new_draw(range(2**FRACTION_BITS))
        return self.number(draw, ((operator.lshift, DICE_BITS - FRACTION_BITS),))

    def chance(self, probability: Any) -> Any:
        """It spares the commonest draw an Undecided, and so a second try."""
        draw = self.new_draw(range(2**FRACTION_BITS))
        fraction = (operator.mul, 2.0**-FRACTION_BITS)
        if type(probability) is float:
            return self.compare(draw, (fraction, (operator.lt, probability)))
        return self.number(draw, (fraction,)) < probability

    def gauss(self, mean: float, sd: float) -> Any:
        """The same bell curve as the fish's own, but from one draw."""
        sides = 2 ** (FRACTION_BITS - 1)
        return mean + sd * self.number(self.new_draw(range(sides)), ((_on_bell_curve, sides),))


def _worked_out(number: Any, operations: Operations) -> Any:
    for function, argument in operations:
        number = function(number, argument)
    return number


def _run_length(numbers: range, question: Operations) -> int:
    """How many of the numbers, from the first on, give the same answer as the first."""
    first = _worked_out(numbers[0], question)
    if _worked_out(numbers[-1], question) == first:
        return len(numbers)
    return bisect_left(numbers, True, key=lambda number: _worked_out(number, question) != first)


@lru_cache(maxsize=1024)
def _first_change(numbers: range, question: Operations) -> int:
    return numbers.start + _run_length(numbers, question)


def _on_bell_curve(number: int, sides: int) -> float:
    return NormalDist().inv_cdf((number + 0.5) / sides)


def _taken_from(number: Any, other: Any) -> Any:
    return other - number


def _given_to(number: Any, function: Any) -> Any:
    return function(number)


def _is_finite(value: object) -> bool:
    return isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))


def _deciding(function: Any, is_reversed: bool = False) -> Any:
    """A method for what needs the number itself."""

    def method(self: "Undecided", *others: Any) -> Any:
        values = [each.value() if type(each) is Undecided else each for each in (self, *others)]
        return function(*reversed(values)) if is_reversed else function(*values)

    return method


def _arithmetic(function: Any) -> Any:
    """A method for an operation that keeps numbers in order, or reverses them."""

    def method(self: "Undecided", other: Any) -> Any:
        if type(other) is Undecided:
            other = other.value()
        return self._then(function, other) if _is_finite(other) else function(self.value(), other)

    return method


def _comparison(function: Any) -> Any:
    def method(self: "Undecided", other: Any) -> Any:
        if type(other) is Undecided:
            if other._sides() > self._sides():
                return function(self.value(), other)
            other = other.value()
        if other is None or isinstance(other, str):
            return NotImplemented
        if not isinstance(other, int | float):
            return function(self.value(), other)
        if function in (operator.eq, operator.ne):  # what is unequal lies on both sides
            is_equal = self >= other and self <= other
            return is_equal == (function is operator.eq)
        return self._dice.compare(self._draw, (*self._operations, (function, other)))

    return method


class Undecided:
    """A number that comes from one draw, and is decided only as far as the fish looks at it."""

    __slots__ = ("_dice", "_draw", "_operations")

    def __init__(self, dice: Dice, draw: int, operations: Operations) -> None:
        self._dice = dice
        self._draw = draw
        self._operations = operations

    def value(self) -> Any:
        """Decides it altogether."""
        return self._dice.decide(self._draw, self._operations)

    def _sides(self) -> int:
        return len(self._dice.ranges[self._draw])

    def _then(self, function: Any, argument: Any) -> Any:
        if len(self._operations) >= MOST_OPERATIONS:
            return function(self.value(), argument)
        operations = (*self._operations, (function, argument))
        _worked_out(self._dice.numbers[self._draw], operations)  # any error belongs to this line
        return self._dice.number(self._draw, operations)

    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)

    __add__ = __radd__ = _arithmetic(operator.add)
    __mul__ = __rmul__ = _arithmetic(operator.mul)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(_taken_from)
    __truediv__, __floordiv__ = _arithmetic(operator.truediv), _arithmetic(operator.floordiv)
    __lshift__, __rshift__ = _arithmetic(operator.lshift), _arithmetic(operator.rshift)

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __pos__(self) -> Any:
        return self

    def __neg__(self) -> Any:
        return self * -1

    def __abs__(self) -> Any:
        return self if self >= 0 else -self

    def __pow__(self, power: Any) -> Any:
        if _is_finite(power) and power > 0 and self >= 0:
            return self._then(operator.pow, power)
        return self.value() ** power

    def __and__(self, mask: Any) -> Any:
        is_all_ones = type(mask) is int and not mask & (mask + 1)
        return self if is_all_ones and 0 <= self <= mask else self.value() & mask

    def __round__(self, digits: int | None = None) -> Any:
        return self._then(round, digits)

    def __floor__(self) -> Any:
        return self._then(_given_to, math.floor)

    def __ceil__(self) -> Any:
        return self._then(_given_to, math.ceil)

    def __trunc__(self) -> Any:
        return self._then(_given_to, math.trunc)

    def __int__(self) -> int:
        """Python takes nothing but a real int."""
        return int(self._dice.decide(self._draw, (*self._operations, (_given_to, int))))

    __index__, __float__ = _deciding(operator.index), _deciding(float)
    __hash__, __invert__ = _deciding(hash), _deciding(operator.invert)
    __repr__, __format__ = _deciding(repr), _deciding(format)
    __mod__, __rmod__ = _deciding(operator.mod), _deciding(operator.mod, is_reversed=True)
    __divmod__, __rdivmod__ = _deciding(divmod), _deciding(divmod, is_reversed=True)
    __or__ = __ror__ = _deciding(operator.or_)
    __xor__ = __rxor__ = _deciding(operator.xor)
    __rand__ = _deciding(operator.and_)
    __rtruediv__ = _deciding(operator.truediv, is_reversed=True)
    __rfloordiv__ = _deciding(operator.floordiv, is_reversed=True)
    __rpow__ = _deciding(operator.pow, is_reversed=True)

    def __reduce__(self) -> tuple[Any, ...]:
        value = self.value()
        return type(value), (value,)


# A slot of memory holds only a float. For an Undecided it holds a placeholder, which is far below
# all that a codec stores, and gives a place in the dice's `remembered`.


def placeholder(place: int) -> float:
    return -(place + 1) * UNSET


def is_placeholder(stored: Any) -> Any:
    """For a number or an array."""
    return (stored <= -UNSET) & (stored > -math.inf)


def place_of(stored: float) -> int:
    return int(-stored / UNSET) - 1


def stored_undecided(number: Undecided, codec: Any) -> float:
    if codec.kind not in ("any", "int", "float"):
        return float(codec.encode(number.value()))
    operations = number._operations
    if codec.kind == "float":
        operations += ((_given_to, float),)
    remembered = number._dice.remembered
    remembered.append((number._draw, operations))
    return placeholder(len(remembered) - 1)


def recalled_undecided(stored: float, codec: Any) -> Any:
    dice = current_record()._trial_dice
    number = dice.number(*dice.remembered[place_of(stored)])
    return number if type(number) is Undecided else codec.decode(codec.encode(number))
