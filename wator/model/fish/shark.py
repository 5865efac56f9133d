"""Wa-Tor's predators. Every species outside this branch is prey."""

from wator.model.fish.fish import Fish
from wator.model.fish.location import Location
from wator.model.fish.setting import Setting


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
    starvation = Setting(
        7,
        low=1,
        high=1000,
        may_be_never=True,
        is_life=True,
        help="Steps that it lives without eating",
    )

    def take_turn(self) -> None:
        self.hunger += 1
        super().take_turn()
        if self.hunger >= self.starvation:
            self.die()

    def ok_to_move(self, there: Location) -> bool:
        return self.is_empty(there) or self.is_prey(there)

    def move(self, there: Location) -> None:
        self.eat(there)
        super().move(there)

    def ok_to_eat(self, there: Location) -> bool:
        """Any prey. With no `eats`, one whose `ok_to_move` allows sharks eats them too."""
        is_cannibal = self.eats is None and self.is_shark(there) and self.ok_to_move(there)
        return self.is_prey(there) or is_cannibal


class DewdneyShark(Shark):
    """Looks first: picks evenly among neighboring prey, or with none, its empty neighbors.

    . T .
    . S .    always north
    . . .
    """

    color = "#ff9a1f"

    def find_move_locs(self) -> list[Location]:
        return self.prey_neighbors() or self.empty_neighbors()
