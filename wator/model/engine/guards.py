"""What stands between a student's code and the grid, so that a slip is an error, never damage."""

from numbers import Real
from typing import Any, NoReturn

from wator.model.direction import Direction
from wator.model.engine.fields import fields_of
from wator.model.engine.grid import DIRECTION_MASK
from wator.model.engine.primitives import require
from wator.model.limits import MAX_WAIT, Life

CAN_REMEMBER = "a whole number, a decimal, True or False, or a Direction"
COLLECTIONS = (list, set, dict, tuple)
CHANGERS = (
    "append extend insert remove pop clear sort reverse add discard update setdefault popitem "
    "__setitem__ __delitem__ __iadd__ __ior__"
)


def checked_direction(value: int) -> Direction:
    require(0 <= value <= DIRECTION_MASK and value == int(value), "expected a Direction")
    return Direction(int(value))


class Guards:
    """Mixed into a student's species. The properties are compiled with it."""

    _direction: Direction
    _age: int
    _hunger: int

    @property
    def direction(self) -> Direction:
        return self._direction

    @direction.setter
    def direction(self, value: Direction) -> None:
        self._direction = checked_direction(value)

    @property
    def age(self) -> int:
        return self._age

    @age.setter
    def age(self, value: int) -> None:
        require(value == int(value), "age is a whole number")
        self._age = max(0, min(int(value), MAX_WAIT))

    @property
    def hunger(self) -> int:
        return self._hunger

    @hunger.setter
    def hunger(self, value: int) -> None:
        require(value == int(value), "hunger is a whole number")
        self._hunger = max(0, min(int(value), MAX_WAIT))

    def __setattr__(self, name: str, value: Any) -> None:
        """One object stands in for every fish, so a stray attribute would pass between them."""
        if name in Life.model_fields or name == "color":
            raise ValueError(
                f"{name} is a setting of the whole species, which a fish cannot change"
            )
        runner: type = type(self)
        if name[0] != "_" or name not in fields_of(runner):
            _check_remembered(runner, name, value)
        object.__setattr__(self, name, value)


def _check_remembered(runner: type, name: str, value: object) -> None:
    kept = getattr(runner, name, None)
    if not isinstance(kept, property):
        way_out = f"give it a starting value in the class body, such as `{name} = 0`"
        raise ValueError(f"to remember {name}, {way_out}; a fish can remember {CAN_REMEMBER}")
    ours = getattr(kept.fset, "__module__", "").startswith("wator.model.engine")
    if ours and not isinstance(value, Real):
        raise ValueError(f"{name} cannot hold {value!r:.40}: a fish can remember {CAN_REMEMBER}")


def read_only(name: str, shared: Any) -> Any:
    """A copy of a collection in the class body, which refuses to be changed at any depth."""

    def refuse(*_: Any, **__: Any) -> NoReturn:
        way_out = f"each fish can remember only {CAN_REMEMBER}"
        raise ValueError(f"{name} would be shared by every fish of the species: {way_out}")

    kind = type(shared)
    if kind not in COLLECTIONS:
        return shared
    items: Any = (read_only(name, item) for item in (shared.items() if kind is dict else shared))
    methods = {changer: refuse for changer in CHANGERS.split() if hasattr(kind, changer)}
    return type(kind.__name__, (kind,), methods)(items)
