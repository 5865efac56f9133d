"""What every fish has in common."""

from abc import abstractmethod
from typing import Any

from wator.model.fish.location import Location
from wator.model.fish.registry import note_definition
from wator.model.fish.setting import Setting
from wator.model.fish.vocabulary import Vocabulary


class Fish(Vocabulary):
    """Ages, picks a cell, moves there, and breeds when it is time.

    To write a species, extend this class or one below it, and override only what differs.
    """

    color: Any = None
    """A name such as "orchid", or "#da70d6", or (218, 112, 214). A fish may assign its own."""
    sprite: Any = None
    """Its picture, facing east: lines of text, with # for the fish, or the name of a PNG."""
    eats: Any = None
    """Its diet: species or their names, with their subclasses."""
    gestation = Setting(
        10,
        low=1,
        high=1000,
        may_be_never=True,
        is_life=True,
        help="Steps from one birth to the next",
    )

    def __init__(self) -> None:
        """Runs for each new fish, placed or born. What it assigns is that fish's memory."""

    def born(self, parent: Any) -> None:
        """Runs on a newborn, after __init__."""

    def take_turn(self) -> None:
        """One step of life. Aging happens here, so it goes on whatever `act` does."""
        if self.age < self.gestation:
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
        return there if self.ok_to_move(there) else self.location

    @abstractmethod
    def ok_to_move(self, there: Location) -> bool:
        """May it move into that cell?"""

    def move(self, there: Location) -> None:
        """Goes to `there`. When it is time, leaves a newborn behind."""
        breeding = self.is_elsewhere(there) and self.age >= self.gestation
        self.swim_to(there, leave_newborn=breeding)
        if breeding:
            self.age = 0

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        note_definition(cls)
