"""The words for what a fish knows: itself, and what is in the cells around it."""

from typing import Any, ClassVar
from zlib import crc32

from wator.engine.grid import DIRECTION_MASK, KINDS, ROCK, WATER
from wator.engine.offsets import SIGHT
from wator.engine.primitives import HAS_GUARDS, Bundle, bundle, on_constants, quick_for
from wator.model.direction import DIRECTIONS, Direction
from wator.model.fish.body import PREY, SHARK
from wator.model.fish.places import Places, as_direction, in_sight, whole
from wator.model.limits import MAX_WAIT
from wator.model.location import LOCATIONS, START, Location


class OceanFacts(Bundle):
    """What a fish may know of its ocean."""

    _parts = ("_fish",)
    _fish: Any

    @property
    def rows(self) -> int:
        return self._fish._rows

    @property
    def cols(self) -> int:
        return self._fish._cols

    @property
    def steps(self) -> int:
        """How many whole steps the ocean has taken."""
        return self._fish._step


class Senses(Places):
    """None of these changes the ocean, and none looks further than SIGHT."""

    is_predator: ClassVar[bool] = False  # True on the Shark branch
    memory: dict[str, Any]  # on a copy that an ocean hands out: what it remembers, by name

    def __repr__(self) -> str:
        try:
            return f"<{type(self).__name__} at ({self.row}, {self.col}) facing {self.direction}>"
        except AttributeError:  # it was made by hand, and is in no ocean
            return f"{type(self).__name__}()"

    # The fish itself.

    @property
    def direction(self) -> Direction:
        """The way that it faces. It may be assigned."""
        return self._direction

    @direction.setter
    def direction(self, value: Direction) -> None:
        self._direction = as_direction(value)

    @property
    def age(self) -> int:
        """Steps toward its next birth. It stops at gestation, and may be assigned."""
        return self._age

    @age.setter
    def age(self, value: int) -> None:
        self._age = _steps_from(value, "age", MAX_WAIT)

    @property
    def hunger(self) -> int:
        """Steps since it last ate, for a shark. It may be assigned."""
        return self._hunger

    @hunger.setter
    def hunger(self, value: int) -> None:
        self._hunger = _steps_from(value, "hunger", self._hunger if self._moves_only else MAX_WAIT)

    @property
    def lifetime(self) -> int:
        """Steps since it was born or placed."""
        if self._birth_slot is None:
            raise AttributeError(f"{type(self).__name__} never uses lifetime, so it is not counted")
        return self._now() - self._birth  # type: ignore[attr-defined]

    def _now(self) -> int:
        return self._step + self._may_act

    @property
    def ocean(self) -> OceanFacts:
        """Has the ocean's `rows`, `cols` and `steps`."""
        return bundle(OceanFacts, self)

    # What is there.

    @quick_for(START)
    def is_empty(self, there: Location) -> bool:
        """Open water? A fish's own cell never is."""
        return self._kind_at(there) == WATER

    @quick_for(START)
    def is_elsewhere(self, there: Location) -> bool:
        """Another cell than its own? On a tiny torus, a location can lead back to the fish."""
        if there is self._location:
            return False
        if not HAS_GUARDS:  # our own species ask only of cells that they may enter
            return True
        return self._kind_at(there) == WATER or self._cell_at(there) != self._cell

    def is_rock(self, there: Location) -> bool:
        """A rock, or beyond a wall?"""
        return self._kind_at(there) == ROCK

    def is_fish(self, there: Location) -> bool:
        """Any fish, itself included?"""
        return WATER < self._kind_at(there) < ROCK

    @quick_for(START)
    def is_prey(self, there: Location) -> bool:
        """A fish in its `eats`, or without those any but a shark? Never with "moves only"."""
        return self._relation_to(there) & PREY != 0

    def is_shark(self, there: Location) -> bool:
        """A fish of the Shark branch?"""
        return self._relation_to(there) & SHARK != 0

    def empty_neighbors(self) -> list[Location]:
        """Those of its neighbors that are water."""
        return [there for there in self.neighbors() if self.is_empty(there)]

    def prey_neighbors(self) -> list[Location]:
        """Those of its neighbors that hold prey."""
        return [there for there in self.neighbors() if self.is_prey(there)]

    def is_kin(self, there: Location) -> bool:
        """A fish of this very species?"""
        return self._kind_at(there) == self._kind

    def holds(self, there: Location, species: type) -> bool:
        """A fish of `species`, or of a subclass?"""
        return bool(self._families[self._family_of(species) + self._kind_at(there)])

    def direction_of(self, there: Location) -> Direction:
        """The way that the fish at `there` faces."""
        if not WATER < self._kind_at(there) < ROCK:
            raise ValueError("there is no fish there: test with self.is_fish(there) first")
        cell, actor = self._cell_at(there), self._actor()
        faced = DIRECTIONS[self._states[cell] & DIRECTION_MASK]
        return actor._direction if cell == actor._cell else faced

    def fish_at(self, there: Location) -> Any:
        """The fish at `there`, or None. Its memory can be read and assigned, in this turn only."""
        cell, actor = self._cell_at(there), self._actor()
        kind = self._kinds[cell]
        if cell == actor._cell or not WATER < kind < ROCK:
            return actor if cell == actor._cell else None
        return bundle(self._views[self._view_places[kind]], actor, there, cell, kind, actor._index)

    def count_near(self, species: type, within: int) -> int:
        """How many other fish of `species` are so near, counting rows plus columns."""
        family, count = self._family_of(species), 0
        for place in range(self._ring_ends[_radius(within)]):
            count += self._families[family + self._kind_at(self._around(place))]
        return count

    def nearest(self, species: type, within: int) -> Location | None:
        """Where the nearest other fish of `species` is, or None. A tie is settled at random."""
        family, first = self._family_of(species), 0
        for distance in range(1, _radius(within) + 1):
            stop, count = self._ring_ends[distance], 0
            for place in range(first, stop):
                count += self._families[family + self._kind_at(self._around(place))]
            if count:
                to_skip = self._draw(count)
                while True:
                    to_skip -= self._families[family + self._kind_at(self._around(first))]
                    if to_skip < 0:
                        return self._around(first)
                    first += 1
            first = stop
        return None

    def _around(self, place: int) -> Location:
        code = self._rings[place]
        return LOCATIONS[code] if self._location is START else in_sight(self._location._code + code)

    def _family_of(self, species: type) -> int:
        """Where `_families` tells of a class."""
        place, key = 0, key_of(species)
        while self._family_keys[place] and self._family_keys[place] != key:
            place += 1
        return place * KINDS

    def _actor(self) -> Any:
        """The fish whose turn it is."""
        return self


@on_constants
def key_of(species: type) -> int:
    """A number that depends on the species' name alone, never on when it was loaded."""
    if not isinstance(species, type):
        raise ValueError(f"expected one species, such as Tuna, not {species!r:.40}")
    return key_of_name(species.__name__)


def key_of_name(name: str) -> int:
    return crc32(name.encode(errors="replace")) + 2**32


def _radius(within: int) -> int:
    if not 0 <= whole(within) <= SIGHT:
        raise ValueError(f"a fish sees from 0 to {SIGHT} cells, not {within}")
    return max(0, min(whole(within), SIGHT))


def _steps_from(value: int, name: str, most: int) -> int:
    if (steps := int(value)) != value:
        raise ValueError(f"{name} is a whole number")
    return 0 if steps < 0 else steps if steps < most else most
