"""The fish of the Marine Biology Simulation case study."""

from wator.model.fish.direction import Direction
from wator.model.fish.fish import Fish
from wator.model.fish.location import Location
from wator.model.fish.setting import Setting


class BasicFish(Fish):
    """Picks evenly among its empty neighbors, except the one behind.

    . ? .
    ? ^ ?
    . . .

    With nowhere to go, it stays and keeps its heading. This branch also has the case study's life
    cycle: with breed_chance it fills every empty neighbor with a newborn in place of acting, and
    with death_chance it dies at the end of a turn.
    """

    color = "#73ef61"
    breed_chance = Setting(
        0.0, low=0, high=1, is_life=True, help="Chance of filling every empty neighbor"
    )
    death_chance = Setting(0.0, low=0, high=1, is_life=True, help="Chance of dying in a step")

    def take_turn(self) -> None:
        super().take_turn()
        if self.chance(self.death_chance):
            self.die()

    def breed(self) -> bool:
        if not self.chance(self.breed_chance):
            return False
        cells = self.empty_neighbors()
        for there in cells:
            if self.is_empty(there):  # on a tiny torus, two neighbors can be one cell
                self.spawn(there, self.newborn_direction())
        return len(cells) > 0

    def find_move_locs(self) -> list[Location]:
        return [there for there in self.empty_neighbors() if there != self.behind()]

    def ok_to_move(self, there: Location) -> bool:
        return self.is_empty(there)

    def newborn_direction(self) -> Direction:
        return self.random_direction()
