"""The mark on each word of a fish. A contest's rules, the editor's help and the tests follow it."""

from collections.abc import Callable
from enum import Enum
from functools import partial
from typing import Any, NamedTuple, TypeVar

Method = TypeVar("Method", bound=Callable[..., Any])


class Role(Enum):
    SENSES = "senses"  # it changes nothing
    ACTS = "acts"  # it turns the fish, or moves it by its species' own rule
    ARENA = "arena"  # it decides who lives or where others are, so in a contest it is the arena's


class Mark(NamedTuple):
    role: Role
    example: str  # which works in any turn, if `there` is a cell nearby. A hook may have none.
    is_relied_on: bool  # the arena's words call it, so an entrant may not have its own


def _marked(
    role: Role, example: str = "", *, is_relied_on: bool = False
) -> Callable[[Method], Method]:
    def mark(method: Method) -> Method:
        vars(method)["mark"] = Mark(role, example, is_relied_on)
        return method

    return mark


senses = partial(_marked, Role.SENSES)
acts = partial(_marked, Role.ACTS)
arena = partial(_marked, Role.ARENA, is_relied_on=True)


def marks_of(species: type, assigning: bool = False) -> dict[str, Mark | None]:
    """Each method and property by name, with the mark where it was first defined, if it has one.

    With `assigning`, it gives the properties' marks for being assigned.
    """
    marks: dict[str, Mark | None] = {}
    for owner in reversed(species.__mro__):
        for name, member in vars(owner).items():
            if isinstance(member, property):
                member = member.fset if assigning else member.fget
            elif assigning:
                continue
            if callable(member) and not name.startswith("_"):
                marks[name] = marks.get(name) or getattr(member, "mark", None)
    return marks
