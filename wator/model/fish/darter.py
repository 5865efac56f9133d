"""Fish that dart in straight lines."""

from wator.model.fish.basic import BasicFish
from wator.model.fish.location import Location


class DarterFish(BasicFish):
    """Darts two cells ahead if both are empty, or one if only the first is; else it reverses.

    > . .    becomes    . . >
    > . #    becomes    . > #
    > # .    becomes    < # .
    """

    color = "#ffe92e"

    def find_move_locs(self) -> list[Location]:
        if not self.is_empty(self.ahead()):
            return []
        if self.is_empty(self.ahead(2)):
            return [self.ahead(2)]
        return [self.ahead()]

    def move(self, there: Location) -> None:
        if there == self.location:
            self.reverse()
        super().move(there)


class TurningDarter(DarterFish):
    """Turns left or right, each one time in twenty, and then makes the whole darter move.

    . . ? . .
    . . . . .
    ? . ^ . ?    ahead 90%, each side 5%
    """

    color = "#727000"

    def act(self) -> None:
        self.maybe_turn(left=0.05, right=0.05)
        super().act()
