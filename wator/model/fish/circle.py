"""Fish that swim in circles."""

from wator.model.fish.basic import BasicFish
from wator.model.fish.location import Location


class CircleFish(BasicFish):
    """Moves to the ahead-right diagonal if that is empty. Moved or not, it then faces right.

    . .    becomes    . >
    ^ .               . .

    The cell ahead does not matter. A move to that diagonal turns any fish right, by the rounding.
    """

    color = "#fa5ab7"

    def find_move_locs(self) -> list[Location]:
        return [self.ahead_right()]

    def move(self, there: Location) -> None:
        if there == self.location:
            self.turn_right()
        super().move(there)


class AdvancedCircleFish(CircleFish):
    """Swims a wider circle: one cell ahead, then the ahead-right diagonal, and so on.

    . .         . .         . >
    . .   then  ^ .   then  . .
    ^ .         . .         . .

    It tries the diagonal only after a move ahead has succeeded. When either move is blocked, it
    stays and turns right, and its next try is ahead.
    """

    color = "#d422bd"
    just_went_ahead = False

    def find_move_locs(self) -> list[Location]:
        return super().find_move_locs() if self.just_went_ahead else [self.ahead()]

    def move(self, there: Location) -> None:
        self.just_went_ahead = there == self.ahead()
        super().move(there)
