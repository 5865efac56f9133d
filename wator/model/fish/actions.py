"""The words for what a fish does: turning, swimming, eating, breeding and dying."""

import math
from abc import abstractmethod
from typing import Any

from wator.engine import grid
from wator.engine.grid import ROCK, WATER
from wator.engine.offsets import BORN, REACH, cols_moved, cols_of, move_for, rows_moved, rows_of
from wator.engine.primitives import HAS_GUARDS, IS_PLAIN, keep_branch, on_constants, quick_for
from wator.model.direction import Direction
from wator.model.fish.body import REFUSED_MEALS
from wator.model.fish.chance import Chance
from wator.model.fish.places import as_direction
from wator.model.location import START, Location

TAKEN = "a fish cannot move into a taken cell: test it first with self.ok_to_move(there)"
NOT_EATEN = (
    "a fish cannot move onto another. To eat it, put a diet such as `eats = (Tuna,)` in the class"
    " body, and call self.eat(there) first. Or else move only where self.is_empty(there)"
)


class Actions(Chance):
    """These are all the ways to change the ocean, and they are local, so no rule can break it.

    A species may override any word, to do anything. So each of these calls other words first, and
    then looks at the grid itself, with nothing between that look and its change.
    """

    @abstractmethod
    def ok_to_move(self, there: Location) -> bool: ...

    # Turning.

    def turn_left(self) -> None:
        """Turns a quarter turn to its left."""
        self._direction = self._direction.left()

    def turn_right(self) -> None:
        """Turns a quarter turn to its right."""
        self._direction = self._direction.right()

    def reverse(self) -> None:
        """Turns around."""
        self._direction = self._direction.reverse()

    def maybe_turn(self, left: float, right: float) -> None:
        """Turns left with one chance, or right with the other, or keeps its heading."""
        number = self.random()
        if number < left:
            self.turn_left()
        elif number < left + right:
            self.turn_right()

    # Swimming.

    def swim_to(self, there: Location, leave_newborn: bool = False) -> None:
        """Goes to an empty cell, or stays in its own, and faces the way it went."""
        if IS_PLAIN and there is self._location and self._can_skip_staying:
            return  # machine code does not, since it is quicker with no branch
        self._check_acting(there)
        heading = self.direction_to(there)
        self._direction = as_direction(heading) if HAS_GUARDS else heading
        if HAS_GUARDS:
            leave_newborn = leave_newborn and self._kind_at(there) == WATER and not self._moves_only
        facing = as_direction(self.newborn_direction()) if leave_newborn else self._direction
        if HAS_GUARDS and self._kind_at(there) != WATER:
            if self._cell_at(there) != self._cell:
                self._check_spared(there)
            there, leave_newborn = self._location, False
        self._go(there, self._cell_at(there), bool(leave_newborn), facing)

    def _check_spared(self, there: Location) -> None:
        """With "moves only", a predator that meant to eat just stays where it is."""
        is_fish = self._holds_another(there)
        if not (self._moves_only and self._eats_fish and is_fish):
            self._wanted = there
            raise ValueError(NOT_EATEN if is_fish and self.ok_to_move(there) else TAKEN)

    def swap(self, there: Location) -> None:
        """Trades cells with the fish at `there`. Both have then had their turn."""
        self._check_acting(there)
        if self._holds_another(there):
            self._direction = as_direction(self.direction_to(there))
        if not self._holds_another(there):
            self.swim_to(there)
            return
        cell, start, end = self._cell_at(there), self._location._code, there._code
        state = self._states[cell]
        # If it has had its turn, it has come part of the way by itself.
        own = state >> grid.MOVE_SHIFT & grid.MOVE_MASK if state == self._having_acted(state) else 0
        rows = rows_of(start) - rows_of(end) + rows_moved(own)
        cols = cols_of(start) - cols_of(end) + cols_moved(own)
        move = move_for(rows, cols) if max(abs(rows), abs(cols)) <= REACH else 0
        self._trade_places(there, cell, BORN if own == BORN else move)

    # Eating.

    def ok_to_eat(self, there: Location) -> bool:
        """May it eat the fish at `there`? Only a shark or a species with `eats` has any prey."""
        return self._eats_fish and self.is_prey(there)

    def eat(self, there: Location) -> bool:
        """Eats the fish at `there` if that is `ok_to_eat`, and is no longer hungry. Did it?"""
        self._check_acting(there)
        if is_meal := self._is_meal(there):
            self._remove(self._cell_at(there), is_replaced=not HAS_GUARDS)  # our sharks swim in
            self._hunger, self._flags = 0, self._flags | grid.HAS_EATEN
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
        if is_other:
            self._tally[REFUSED_MEALS] = self._kind
        return False

    # Layers. `layer[there]` calls these.

    def _amount_at(self, name: str, there: Location) -> float:
        amount: float = self._amounts_in(name)[self._cell_at(there)]
        return 0.0 if self._kind_at(there) == ROCK else amount

    def _set_amount_at(self, name: str, there: Location, amount: float) -> None:
        self._check_change_at(there)
        if not math.isfinite(amount):
            raise ValueError(f"{name} holds numbers, and {amount} is none")
        if self._kind_at(there) != ROCK:
            self._amounts_in(name)[self._cell_at(there)] = float(amount)

    # Breeding, changing and dying.

    def newborn_direction(self) -> Direction:
        """The way that the newborn which it leaves behind faces."""
        return self._direction

    def spawn(self, there: Location, direction: Direction, species: type | None = None) -> Any:
        """Puts a newborn in an empty cell, and returns it. It is of `species`, or its own."""
        self._check_acting(there)
        direction = as_direction(direction)
        if self._kind_at(there) != WATER:
            raise ValueError("a newborn needs a cell that is_empty")
        keep_branch()
        view = self._own_view if species is None else _view_of(self._views, species)
        self._fill(self._cell_at(there), view, direction)
        newborn = self._give_birth(view, there, self._cell_at(there))
        if self._moves_only and self._holds_another(there):
            self._remove(self._cell_at(there))
        return newborn

    def become(self, species: type) -> None:
        """Turns into another species when this turn ends, with its age, lifetime and memory."""
        self._check_acting(START)
        view = _view_of(self._views, species)
        self._next_life = None if view is self._own_view else view

    def die(self) -> None:
        """Leaves the ocean at the end of this turn."""
        self._check_acting(START)
        self._alive = self._moves_only


@on_constants
def _view_of(views: tuple[Any, ...], species: Any) -> Any:
    if not (isinstance(species, type) and issubclass(species, Actions)):
        raise ValueError(f"expected a species, such as Tuna, not {species!r:.40}")
    for view in views:
        if view.__name__ == species.__name__:
            return view
    raise ValueError(f"this ocean has no {species.__name__}: put one in, or name it in this class")
