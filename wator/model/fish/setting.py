"""A number of a whole species, which the window, the options, the files and sweeps can all set."""

import math
from functools import cache, cached_property
from typing import Annotated, Any

from pydantic import Field

from wator.errors import UserError
from wator.validation import DECIMAL, NEVER_AS_NONE, WHOLE, checked

NEVER = 2**30  # what a fish reads for a wait of None: no age or hunger reaches it
LARGEST = 2**53  # a float holds every whole number up to here


class Setting:
    """Goes in a class body, as in `greed = Setting(0.5, low=0, high=1)`.

    A fish reads it as `self.greed`. It holds whole numbers if its default and its limits are whole.
    `may_be_never` lets it be None. `is_life` marks a setting of breeding or dying, which "moves
    only" switches off. `help` is its tooltip.
    """

    def __init__(
        self,
        default: float | None,
        low: float | None = None,
        high: float | None = None,
        *,
        help: str = "",
        may_be_never: bool = False,
        is_life: bool = False,
    ) -> None:
        self.default = default
        self.low = low
        self.high = high
        self.help = help
        self.may_be_never = may_be_never
        self.is_life = is_life
        if not all(isinstance(each, int | float | None) for each in (default, low, high)):
            raise UserError("a Setting takes numbers, as in Setting(0.5, low=0, high=1)")

    def __get__(self, owner: object, cls: type | None = None) -> Any:
        return self.default

    @cached_property
    def type(self) -> type:
        return (
            float if any(isinstance(x, float) for x in (self.default, self.low, self.high)) else int
        )

    def checked(self, name: str, value: object) -> Any:
        """A value as it was typed or given, as a number; or a UserError that says what is wrong."""
        return checked(name, _schema(self.type, self.low, self.high, self.may_be_never), value)

    def in_turn(self, value: Any, moves_only: bool) -> Any:
        """What a fish reads."""
        if moves_only and self.is_life:
            value = None if self.may_be_never else 0
        return self.type(NEVER if value is None else value)


@cache
def _schema(kind: type, low: float | None, high: float | None, may_be_never: bool) -> Any:
    most = LARGEST if kind is int else math.inf
    limits = Field(ge=-most if low is None else low, le=most if high is None else high)
    number: Any = Annotated[kind, limits, WHOLE if kind is int else DECIMAL]
    return Annotated[number | None, NEVER_AS_NONE] if may_be_never else number
