"""Every word that a fish can use: for itself, the cells around it, chance, and what it does.

None but `jump` reaches further than SIGHT, so no rule can break the ocean.
Each is marked with what it does, and an example: see `marks.py`.
"""

import math
from abc import abstractmethod
from collections.abc import Iterable, Set
from functools import cache
from operator import index
from typing import Any, ClassVar, TypeVar
from zlib import crc32

from wator.engine import grid
from wator.engine.dice import fraction
from wator.engine.grid import DIRECTION_MASK, ROCK, WATER
from wator.engine.offsets import (
    CODES,
    IN_SIGHT,
    RING_ENDS,
    RINGS,
    SIGHT,
    code_for,
    cols_of,
    rows_of,
)
from wator.engine.primitives import (
    HAS_GUARDS,
    IS_PLAIN,
    Bundle,
    Bytes,
    as_one_list,
    asks_about,
    bundle,
    keep_branch,
    on_constants,
    quick_for,
)
from wator.model.fish.body import PREY, REFUSED_MEALS, SHARK, Body
from wator.model.fish.direction import DIRECTIONS, Direction
from wator.model.fish.location import CODE_STEPS, HEADINGS, LOCATIONS, START, Location, heading
from wator.model.fish.marks import acts, arena, senses
from wator.validation import MAX_WAIT

Item = TypeVar("Item")

OUT_OF_SIGHT = f"a fish sees at most {SIGHT} rows and columns from where its turn began"


TAKEN = "a fish cannot move into a taken cell: test it first with self.ok_to_move(there)"
NOT_EATEN = (
    "a fish cannot move onto another. To eat it, put a diet such as `eats = (Tuna,)` in the class"
    " body, and call self.eat(there) first. Or else move only where self.is_empty(there)"
)
NOT_EATEN_YET = "a fish cannot move onto its prey until it has eaten it: call self.eat(there) first"
NOT_TO_BE_EATEN = (
    "ok_to_move let it move onto a fish that ok_to_eat does not let it eat. In ok_to_move, write"
    " `return self.is_empty(there) or self.ok_to_eat(there)`"
)
MAX_SIDES = 2**31


class OceanFacts(Bundle):
    """What a fish may know of its ocean."""

    _parts = ("_fish",)
    _fish: Any

    @property
    def rows(self) -> int:
        """How many cells high the ocean is."""
        return self._fish._rows

    @property
    def cols(self) -> int:
        """How many cells wide the ocean is."""
        return self._fish._cols

    @property
    def steps(self) -> int:
        """How many whole steps the ocean has taken."""
        return self._fish._step


class Vocabulary(Body):
    """`Fish` builds a turn from these words."""

    is_predator: ClassVar[bool] = False  # True on the Shark branch
    memory: dict[str, Any]  # on a copy that an ocean hands out: what it remembers, by name

    def __repr__(self) -> str:
        try:
            return f"<{type(self).__name__} at ({self.row}, {self.col}) facing {self.direction}>"
        except AttributeError:  # it was made by hand, and is in no ocean
            return f"{type(self).__name__}()"

    # The fish itself.

    @property
    @senses("self.location")
    def location(self) -> Location:
        """The fish's own cell."""
        return self._location

    @location.setter
    def location(self, there: Location) -> None:
        raise ValueError("a fish cannot set its location: use self.move(there)")

    @property
    @senses("self.row")
    def row(self) -> int:
        """Its row in the ocean, from 0 at the top."""
        return self._cell // self._stride

    @property
    @senses("self.col")
    def col(self) -> int:
        """Its column in the ocean, from 0 at the left."""
        return self._cell % self._stride

    @property
    @senses("self.direction")
    def direction(self) -> Direction:
        """The way that it faces. It may be assigned."""
        return self._direction

    @direction.setter
    @acts("self.direction = Direction.NORTH")
    def direction(self, value: Direction) -> None:
        self._direction = as_direction(value)

    @property
    @senses("self.age")
    def age(self) -> int:
        """Steps toward its next birth. It stops at gestation, and may be assigned."""
        return self._age

    @age.setter
    @arena("self.age = 0")
    def age(self, value: int) -> None:
        self._check_life_change()
        self._age = _steps_from(value, "age", MAX_WAIT)

    @property
    @senses("self.hunger")
    def hunger(self) -> int:
        """Steps since it last ate, for a shark. It may be assigned."""
        return self._hunger

    @hunger.setter
    @arena("self.hunger = 0")
    def hunger(self, value: int) -> None:
        self._check_life_change()
        self._hunger = _steps_from(value, "hunger", self._hunger if self._moves_only else MAX_WAIT)

    @property
    @senses("self.lifetime")
    def lifetime(self) -> int:
        """Steps since it was born or placed."""
        if self._birth_slot is None:
            raise AttributeError(f"{type(self).__name__} never uses lifetime, so it is not counted")
        return self._now() - self._birth  # type: ignore[attr-defined]

    def _now(self) -> int:
        return self._step + self._may_act

    @property
    @senses("self.ocean.steps")
    def ocean(self) -> OceanFacts:
        """Has the ocean's `rows`, `cols` and `steps`."""
        return bundle(OceanFacts, self)

    # Where.

    @senses("self.beyond(there, Direction.NORTH)")
    def beyond(self, there: Location, direction: Direction) -> Location:
        """The cell next to `there`, in a direction."""
        return in_sight(there._code + CODE_STEPS[as_direction(direction)])

    @senses("self.neighbor(Direction.NORTH)")
    def neighbor(self, direction: Direction, distance: int = 1) -> Location:
        """The cell so far away in a direction."""
        if whole(distance) < 0:
            raise ValueError("a distance cannot be negative")
        there = self._location
        if there is START and distance <= SIGHT:  # then no step needs a check
            return LOCATIONS[CODE_STEPS[as_direction(direction)] * whole(distance) % CODES]
        for _ in range(distance):
            there = self.beyond(there, direction)
        return there

    @senses("self.offset(1, -1)")
    def offset(self, south: int, east: int) -> Location:
        """The cell so many rows south and columns east. Negative is north and west."""
        here = self._location._code
        rows, cols = rows_of(here) + whole(south), cols_of(here) + whole(east)
        if not (-SIGHT <= rows <= SIGHT and -SIGHT <= cols <= SIGHT):
            raise ValueError(OUT_OF_SIGHT)
        return LOCATIONS[code_for(rows, cols)]

    @senses("self.ahead()")
    def ahead(self, distance: int = 1) -> Location:
        """The cell in front of it; `ahead(2)` is two away."""
        return self.neighbor(self._direction, distance)

    @senses("self.behind()")
    def behind(self, distance: int = 1) -> Location:
        """The cell behind it."""
        return self.neighbor(self._direction.reverse(), distance)

    @senses("self.left()")
    def left(self, distance: int = 1) -> Location:
        """The cell on its left."""
        return self.neighbor(self._direction.left(), distance)

    @senses("self.right()")
    def right(self, distance: int = 1) -> Location:
        """The cell on its right."""
        return self.neighbor(self._direction.right(), distance)

    @senses("self.ahead_left()")
    def ahead_left(self) -> Location:
        """The diagonal cell, ahead and to the left."""
        return self.beyond(self.ahead(), self._direction.left())

    @senses("self.ahead_right()")
    def ahead_right(self) -> Location:
        """The diagonal cell, ahead and to the right."""
        return self.beyond(self.ahead(), self._direction.right())

    @senses("self.neighbors_of(there)")
    def neighbors_of(self, there: Location) -> list[Location]:
        """The four cells around `there`: north, east, south, west."""
        return [*_around(there._code)]

    @senses("self.neighbors()")
    def neighbors(self) -> list[Location]:
        """The four cells around it: north, east, south, west."""
        return [*_around(self._location._code)]

    @senses("self.around()")
    def around(self, radius: int = 1) -> list[Location]:
        """The cells in the square about it, in reading order, without its own: eight, at first."""
        return [*_square(self._location._code, _radius(radius))]

    @quick_for(START)
    @senses("self.direction_to(there)")
    def direction_to(self, there: Location) -> Direction:
        """The way to `there`; a diagonal rounds clockwise. Its own cell gives its own heading."""
        start = self._location._code
        end = there._code
        if self._location is START:
            return self._direction if there is START else DIRECTIONS[HEADINGS[end]]
        return heading(
            rows_of(end) - rows_of(start), cols_of(end) - cols_of(start), self._direction
        )

    @senses("self.distance_to(there)")
    def distance_to(self, there: Location) -> int:
        """Rows plus columns from here to `there`."""
        start = self._location._code
        end = there._code
        return abs(rows_of(end) - rows_of(start)) + abs(cols_of(end) - cols_of(start))

    # What is there.

    @quick_for(START)
    @asks_about("_kinds")
    @senses("self.is_empty(there)", is_relied_on=True)
    def is_empty(self, there: Location) -> bool:
        """Open water? A fish's own cell never is."""
        return self._kind_at(there) == WATER

    @senses("self.is_elsewhere(there)", is_relied_on=True)
    def is_elsewhere(self, there: Location) -> bool:
        """Another cell than its own? On a tiny torus, a location can lead back to the fish."""
        return not self._is_at(there)

    @senses("self.is_rock(there)")
    def is_rock(self, there: Location) -> bool:
        """A rock, or beyond a wall?"""
        return self._kind_at(there) == ROCK

    @senses("self.is_fish(there)", is_relied_on=True)
    def is_fish(self, there: Location) -> bool:
        """Any fish, itself included?"""
        return WATER < self._kind_at(there) < ROCK

    @quick_for(START)
    @senses("self.is_prey(there)", is_relied_on=True)
    def is_prey(self, there: Location) -> bool:
        """A fish in its `eats`, or without those any but a shark? Never with "moves only"."""
        return self._relation_to(there) & PREY != 0

    @senses("self.is_shark(there)", is_relied_on=True)
    def is_shark(self, there: Location) -> bool:
        """A fish of the Shark branch?"""
        return self._relation_to(there) & SHARK != 0

    @senses("self.empty_neighbors()")
    def empty_neighbors(self) -> list[Location]:
        """Those of its neighbors that are water."""
        return [there for there in self.neighbors() if self.is_empty(there)]

    @senses("self.prey_neighbors()")
    def prey_neighbors(self) -> list[Location]:
        """Those of its neighbors that hold prey."""
        return [there for there in self.neighbors() if self.is_prey(there)]

    @senses("self.is_kin(there)")
    def is_kin(self, there: Location) -> bool:
        """A fish of this very species?"""
        return self._kind_at(there) == self._kind

    @senses("self.holds(there, Tuna)")
    def holds(self, there: Location, species: type) -> bool:
        """A fish of `species`, or of a subclass?"""
        return bool(self._family_of(key_of(species))[self._kind_at(there)])

    @senses("self.direction_of(there) if self.is_fish(there) else self.direction")
    def direction_of(self, there: Location) -> Direction:
        """The way that the fish at `there` faces."""
        if not WATER < self._kind_at(there) < ROCK:
            raise ValueError("there is no fish there: test with self.is_fish(there) first")
        actor = self._actor()
        faced = DIRECTIONS[self._states[self._cell_at(there)] & DIRECTION_MASK]
        return actor._direction if actor._is_at(there) else faced

    @senses("self.fish_at(there)")
    def fish_at(self, there: Location) -> Any:
        """The fish at `there`, or None. Its memory can be read and assigned, in this turn only."""
        actor = self._actor()
        kind = self._kind_at(there)
        if actor._is_at(there):
            return actor
        if not WATER < kind < ROCK:
            return None
        view = self._item_of(self._views, self._view_places[kind])
        return bundle(view, actor, there, self._cell_at(there), kind, actor._index)

    @senses("self.count_near(Tuna, 2)")
    def count_near(self, species: type, within: int) -> int:
        """How many other fish of `species` are so near, counting rows plus columns."""
        family = self._family_of(key_of(species))
        return self._count_in_rings(family, 0, self._ring_end(_radius(within)))

    @senses("self.count_around(Tuna)")
    def count_around(self, species: type, radius: int = 1) -> int:
        """How many fish of `species`, or of a subclass, are in the cells of `around`."""
        family = self._family_of(key_of(species))
        count = 0
        code = self._location._code
        steps = _steps_across(code, _radius(radius))
        for rows in steps:  # with no list of the cells, which would cost more than the counting
            for cols in steps:
                if rows or cols:
                    there = LOCATIONS[(code + code_for(rows, cols)) % CODES]
                    count += family[self._kind_at(there)]
        return count

    @senses("self.nearest(Tuna, 2)")
    def nearest(self, species: type, within: int) -> Location | None:
        """Where the nearest other fish of `species` is, or None. A tie is settled at random."""
        family = self._family_of(key_of(species))
        for distance in range(1, _radius(within) + 1):
            first = self._ring_end(distance - 1)
            stop = self._ring_end(distance)
            if count := self._count_in_rings(family, first, stop):
                to_skip = self._draw(count)
                found = self._location
                for place in range(first, stop):  # to the end, so that no branch hangs on chance
                    if to_skip >= 0:
                        found = self._around(place)
                    to_skip -= family[self._kind_at(self._around(place))]
                return found
        return None

    def _count_in_rings(self, family: Bytes, first: int, stop: int) -> int:
        count = 0
        for place in range(first, stop):
            count += family[self._kind_at(self._around(place))]
        return count

    def _ring_end(self, distance: int) -> int:
        end: int = self._ring_ends[distance] if self._is_tiny else RING_ENDS[distance]
        return end

    def _around(self, place: int) -> Location:
        code = self._rings[place] if self._is_tiny else RINGS[place]
        return LOCATIONS[code] if self._location is START else in_sight(self._location._code + code)

    def _actor(self) -> Any:
        """The fish whose turn it is."""
        return self

    # Chance. All of it comes from the ocean's seed, so every run can be replayed.

    @senses("self.random()", is_relied_on=True)
    def random(self) -> float:
        """A number from 0 up to 1."""
        return fraction(self._roll_dice())

    @senses("self.chance(0.3)", is_relied_on=True)
    def chance(self, probability: float) -> bool:
        """True with this probability, from 0 to 1."""
        return self.random() < probability

    @senses("self.random_int(1, 6)")
    def random_int(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        if whole(low) > whole(high) or not 0 <= whole(high) - whole(low) < MAX_SIDES:
            raise ValueError("random_int(low, high) needs low <= high, and at most 2**31 numbers")
        return self._draw_between(whole(low), whole(high))

    @senses("self.random_direction()")
    def random_direction(self) -> Direction:
        """One of the four directions, evenly."""
        return DIRECTIONS[self._draw(4)]

    @senses("self.gauss(0, 1.5)")
    def gauss(self, mean: float, sd: float) -> float:
        """A number from the bell curve with this mean and standard deviation."""
        radius = math.sqrt(-2 * math.log(1 - self.random()))  # Box and Muller's method
        return mean + sd * radius * math.cos(math.tau * self.random())

    @senses("self.choose(self.neighbors())")
    def choose(self, choices: Iterable[Item]) -> Item:
        """One of the choices, evenly."""
        choices = choices if isinstance(choices, list) else listed(choices)
        if not choices:
            raise ValueError("there is nothing to choose: test the list, or use choose_or")
        return self._item_of(choices, self._draw(len(choices)))

    @senses("self.choose_or(self.empty_neighbors(), self.location)")
    def choose_or(self, choices: Iterable[Item], otherwise: Item) -> Item:
        """One of the choices, evenly, or `otherwise` if there is none."""
        if not isinstance(choices, list):
            choices = listed(choices)
        elif not IS_PLAIN:
            choices = as_one_list(choices)
        place = self._draw(len(choices))
        return self._item_of(choices, place) if choices else otherwise

    # The parts of a turn. `fish.py` says what each does, unless a species overrides it.

    @acts()
    def before_step(self) -> None:
        """Runs for every fish before any takes its turn. It may sense, turn and remember."""

    @abstractmethod
    @arena()
    def take_turn(self) -> None: ...

    @abstractmethod
    @arena()
    def breed(self) -> bool: ...

    @abstractmethod
    @acts()
    def born(self, parent: Any) -> None: ...

    @abstractmethod
    @acts("super().act()")
    def act(self) -> None: ...

    @abstractmethod
    @senses("super().find_move_locs()")
    def find_move_locs(self) -> list[Location]: ...

    @abstractmethod
    @senses("super().next_location()")
    def next_location(self) -> Location: ...

    @abstractmethod
    @senses("self.ok_to_move(there)")
    def ok_to_move(self, there: Location) -> bool: ...

    @abstractmethod
    @acts("self.move(self.next_location())")
    def move(self, there: Location) -> None: ...

    # Turning.

    @acts("self.turn_left()")
    def turn_left(self) -> None:
        """Turns a quarter turn to its left."""
        self._direction = self._direction.left()

    @acts("self.turn_right()")
    def turn_right(self) -> None:
        """Turns a quarter turn to its right."""
        self._direction = self._direction.right()

    @acts("self.reverse()")
    def reverse(self) -> None:
        """Turns around."""
        self._direction = self._direction.reverse()

    @acts("self.maybe_turn(left=0.1, right=0.1)")
    def maybe_turn(self, left: float, right: float) -> None:
        """Turns left with one chance, or right with the other, or keeps its heading."""
        number = self.random()
        if number < left:
            self.turn_left()
        elif number < left + right:
            self.turn_right()

    # Swimming. A species may override any word, to do anything. So each word that changes the grid
    # calls other words first, and then looks at the cell itself just before it changes it.

    @arena("if self.is_empty(there): self.swim_to(there)")
    def swim_to(self, there: Location, leave_newborn: bool = False) -> None:
        """Goes to an empty cell, or stays in its own, and faces the way it went."""
        if IS_PLAIN and there is self._location and self._can_skip_staying:
            return  # machine code does not, since it is quicker with no branch
        self._check_acting()
        heading = self.direction_to(there)
        self._direction = as_direction(heading) if HAS_GUARDS else heading
        if HAS_GUARDS:
            leave_newborn = leave_newborn and not self._moves_only and _is_water(self, there)
        facing = as_direction(self.newborn_direction()) if leave_newborn else self._direction
        if HAS_GUARDS and not _is_water(self, there):
            if not self._is_at(there):
                self._check_spared(there)
            there = self._location
            leave_newborn = False
        self._go(there, self._cell_at(there), bool(leave_newborn), facing)

    def _check_spared(self, there: Location) -> None:
        """With "moves only", a predator that meant to eat just stays where it is."""
        is_fish = self._holds_another(there)
        if not (self._moves_only and self._eats_fish and is_fish):
            self._wanted = there
            if is_fish and self._eats_fish and self.ok_to_eat(there):
                raise ValueError(NOT_EATEN_YET)
            if is_fish and self.ok_to_move(there):
                raise ValueError(NOT_TO_BE_EATEN if self._eats_fish else NOT_EATEN)
            raise ValueError(TAKEN)

    @arena("if self.is_fish(there): self.swap(there)")
    def swap(self, there: Location) -> None:
        """Trades cells with the fish at `there`. Both have then had their turn."""
        self._check_acting()
        if self._holds_another(there):
            self._direction = as_direction(self.direction_to(there))
        if not self._holds_another(there):
            self.swim_to(there)
            return
        self._trade_places(there, self._cell_at(there))

    @arena("if self.chance(0.1): self.jump()", is_relied_on=False)
    def jump(self) -> None:
        """Goes to a random empty cell anywhere in the ocean, when the step ends."""
        self._check_changing_the_ocean()
        if not self._may_jump:
            raise ValueError("write self.jump() itself, in one of this species' methods")
        self._is_jumping = True

    # Rocks.

    @arena("if self.is_empty(there): self.build_rock(there)", is_relied_on=False)
    def build_rock(self, there: Location) -> None:
        """Puts a rock in an empty cell."""
        self._check_changing_the_ocean()
        if not _is_water(self, there):
            raise ValueError("a rock needs a cell that is_empty")
        keep_branch()
        self._kinds[self._cell_at(there)] = ROCK

    @arena("self.remove_rock(there)", is_relied_on=False)
    def remove_rock(self, there: Location) -> None:
        """Makes a rock water. A wall stays, and so does anything that is no rock."""
        self._check_changing_the_ocean()
        cell = self._cell_at(there)
        if self._kinds[cell] == ROCK:
            keep_branch()
            if cell // self._stride < self._rows and cell % self._stride < self._cols:
                self._kinds[cell] = WATER

    # Eating.

    @senses("self.ok_to_eat(there)")
    def ok_to_eat(self, there: Location) -> bool:
        """May it eat the fish at `there`? Only a shark or a species with `eats` has any prey."""
        return self._eats_fish and self.is_prey(there)

    @arena("self.eat(there)")
    def eat(self, there: Location) -> bool:
        """Eats the fish at `there` if that is `ok_to_eat`, and is no longer hungry. Did it?"""
        self._check_acting()
        if is_meal := self._is_meal(there):
            self._remove(there, is_replaced=not HAS_GUARDS)  # our sharks swim in
            self._hunger = 0
            self._flags = self._flags | grid.HAS_EATEN
        return is_meal

    @quick_for(START)
    def _is_meal(self, there: Location) -> bool:
        if there is self._location:
            return False
        if not HAS_GUARDS:
            return not self.is_empty(there) and self.ok_to_eat(there)
        is_wanted = self.ok_to_eat(there)
        is_other = self._holds_another(there) and not self._moves_only
        if is_wanted:
            return is_other
        if not self._eats_fish and is_other:
            self._tally[REFUSED_MEALS] = self._kind
        return False

    # Layers. `layer[there]` calls these.

    def _amount_at(self, name: str, there: Location) -> float:
        amount: float = self._amounts_in(name)[self._cell_at(there)]
        return 0.0 if self._kind_at(there) == ROCK else amount

    def _set_amount_at(self, name: str, there: Location, amount: float) -> None:
        self._check_layer_change_at(there)
        if not math.isfinite(amount):
            raise ValueError(f"{name} holds numbers, and {amount} is none")
        if self._kind_at(there) != ROCK:
            self._amounts_in(name)[self._cell_at(there)] = float(amount)

    # Breeding, changing and dying.

    @senses("self.newborn_direction()")
    def newborn_direction(self) -> Direction:
        """The way that the newborn which it leaves behind faces."""
        return self._direction

    @arena("if self.is_empty(there): self.spawn(there, Direction.NORTH, Tuna)")
    def spawn(self, there: Location, direction: Direction, species: type | None = None) -> Any:
        """Puts a newborn in an empty cell, and returns it. It is of `species`, or its own."""
        self._check_acting()
        direction = as_direction(direction)
        if not _is_water(self, there):
            raise ValueError("a newborn needs a cell that is_empty")
        keep_branch()
        view = self._own_view if species is None else _view_of(self._views, species)
        self._fill(self._cell_at(there), view, direction)
        newborn = self._give_birth(view, there, self._cell_at(there))
        if self._moves_only and self._holds_another(there):
            self._remove(there)
        return newborn

    @arena("if self.chance(0.1): self.become(Tuna)")
    def become(self, species: type) -> None:
        """Turns into another species when this turn ends, with its age, lifetime and memory.

        A fish from `fish_at` changes at once, and has then had its turn.
        """
        self._become(_view_of(self._views, species))

    @arena("if self.chance(0.1): self.die()")
    def die(self) -> None:
        """Leaves the ocean at the end of this turn. A fish from `fish_at` goes at once."""
        self._die()


_is_water = Vocabulary.is_empty  # as it is, whatever a species puts in its place


def whole(number: int) -> int:
    try:
        return index(number)
    except TypeError:
        hint = "// divides without decimals"
        raise TypeError(f"expected a whole number but got {number!r} ({hint})") from None


def listed(items: Iterable[Item]) -> list[Item]:
    """A list of what a student has passed, which may be a tuple or a filter."""
    if not isinstance(items, Iterable):
        if callable(items):
            raise TypeError("expected a list but got a method: are its parentheses missing?")
        hint = "is a `return` missing?" if items is None else "put it in [brackets]"
        raise TypeError(f"expected a list but got {items!r}: {hint}")
    # The order of a set of strings differs from one process to the next.
    return sorted(items, key=repr) if isinstance(items, Set) else list(items)


def as_direction(value: Any) -> Direction:
    if type(value) is Direction:
        return value
    if value not in (0, 1, 2, 3):
        raise ValueError(f"expected a Direction, such as Direction.NORTH, not {value!r:.40}")
    return Direction(int(value))


def in_sight(code: int) -> Location:
    if not IN_SIGHT[code % CODES]:
        raise ValueError(OUT_OF_SIGHT)
    return LOCATIONS[code % CODES]


@cache
def _around(code: int) -> tuple[Location, ...]:
    north, east, south, west = CODE_STEPS
    return (
        in_sight(code + north),
        in_sight(code + east),
        in_sight(code + south),
        in_sight(code + west),
    )


def _steps_across(code: int, radius: int) -> range:
    """From one side of the square about a location to the other."""
    if max(abs(rows_of(code)), abs(cols_of(code))) + radius > SIGHT:
        raise ValueError(OUT_OF_SIGHT)
    return range(-radius, radius + 1)


@cache
def _square(code: int, radius: int) -> list[Location]:
    steps = _steps_across(code, radius)
    codes = [code + code_for(rows, cols) for rows in steps for cols in steps if rows or cols]
    return [LOCATIONS[each % CODES] for each in codes]


@on_constants
def key_of(species: type) -> int:
    """A number that depends on the species' name alone, never on when it was loaded."""
    if not isinstance(species, type):
        raise ValueError(f"expected one species, such as Tuna with no quotes, not {species!r:.40}")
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


@on_constants
def _view_of(views: tuple[Any, ...], species: Any) -> Any:
    if not (isinstance(species, type) and issubclass(species, Vocabulary)):
        raise ValueError(f"expected a species, such as Tuna, not {species!r:.40}")
    for view in views:
        if view.__name__ == species.__name__:
            return view
    raise ValueError(f"this ocean has no {species.__name__}: put one in, or name it in this class")
