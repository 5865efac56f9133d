"""What every fish has in common."""

from abc import abstractmethod
from typing import Any, ClassVar

from wator.model.direction import Direction
from wator.model.fish.registry import note_definition
from wator.model.fish.vocabulary import Vocabulary
from wator.model.location import Location


class Fish(Vocabulary):
    """Ages, picks a cell, moves there, and breeds when it is time.

    To write a species, extend this class or one below it, and override only what differs.
    """

    color: ClassVar[str | tuple[int, int, int] | None] = None
    gestation: int = 10
    _looks_first: ClassVar[bool] = False  # True on built-ins that offer only cells that are ok
    memory: dict[str, Any]  # on a fish that an ocean hands out: what it remembers, by name

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        note_definition(cls)

    def __repr__(self) -> str:
        if not hasattr(self, "_cell"):
            return f"{type(self).__name__}()"
        return f"<{type(self).__name__} at ({self.row}, {self.col}) facing {self.direction.name}>"

    def take_turn(self) -> None:
        """One step of life. Ageing happens here, so it goes on whatever `act` does."""
        if self.age < self._oldest:  # its gestation, or the limit if it never breeds
            self.age += 1
        if not self.breed():
            self.act()

    def breed(self) -> bool:
        """A way to spend the whole turn on breeding. Did it? Most fish breed as they move."""
        return False

    def act(self) -> None:
        """What the fish does with its turn."""
        self.move(self.next_location())

    def find_move_locs(self) -> list[Location]:
        """The cells that it picks from."""
        return self.neighbors()

    def next_location(self) -> Location:
        """An even pick from `find_move_locs`; its own cell if there is none or it is not ok."""
        there = self.choose_or(self.find_move_locs(), self.location)
        return there if self._looks_first or self.ok_to_move(there) else self.location

    @abstractmethod
    def ok_to_move(self, there: Location) -> bool:
        """May it move into that cell?"""

    def move(self, there: Location) -> None:
        """Goes to `there` and faces the way it went. When it is time, leaves a newborn behind."""
        ripeness = self.age if self.is_elsewhere(there) else 0  # staying put makes no room
        breeding = ripeness >= self.gestation
        self.direction = self.direction_to(there)
        self._swim(there, breeding, self.newborn_direction())
        if breeding:
            self.age = 0

    def newborn_direction(self) -> Direction:
        """The way that its newborn faces."""
        return self.direction
