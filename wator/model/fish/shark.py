"""Wa-Tor's predators. Every species outside this branch is prey."""

from wator.model.fish.fish import Fish
from wator.model.location import Location


class Shark(Fish):
    """Picks one of the four directions blindly, and eats any prey there. Starves without it.

    . ? .
    ? S ?
    . ? .

    It dies at the end of a turn in which hunger reaches starvation, even if it has just bred.
    """

    color = "#ff5340"
    is_predator = True
    gestation = 8
    starvation: int = 7

    def take_turn(self) -> None:
        if self.hunger < self._hungriest:
            self.hunger += 1
        super().take_turn()
        if self.hunger >= self.starvation:
            self.die()

    def ok_to_move(self, there: Location) -> bool:
        return self.is_empty(there) or self.is_prey(there)

    def move(self, there: Location) -> None:
        self.eat(there)
        super().move(there)

    def eat(self, there: Location) -> None:
        """Eats any prey at `there`. A cannibal, whose `ok_to_move` allows it, eats sharks too."""
        if self._take(there, self.is_prey(there) or self._is_cannibal_toward(there)):
            self.hunger = 0

    def _is_cannibal_toward(self, there: Location) -> bool:
        # Only a student's shark (which is `_checked`) can be, so the others skip the question.
        return self._checked and self.is_shark(there) and self.ok_to_move(there)


class DewdneyShark(Shark):
    """Looks first: picks evenly among neighboring prey, or with none, its empty neighbors.

    . T .
    . S .    always north
    . . .
    """

    color = "#ff9a1f"
    _looks_first = True

    def find_move_locs(self) -> list[Location]:
        prey, water = self.prey_neighbors(), self.empty_neighbors()
        return prey or water
