"""Fish that only press on."""

from wator.model.fish.basic import BasicFish
from wator.model.fish.location import Location


class ForwardFish(BasicFish):
    """Picks evenly among the empty ones of ahead, ahead-left and ahead-right.

    ? ? ?
    . ^ .

    A diagonal does not need the cell ahead. Diagonals round clockwise, so ahead-right turns it
    right and ahead-left keeps its heading. With nowhere to go it stays, so it sticks at walls.
    """

    color = "#a4ffba"

    def find_move_locs(self) -> list[Location]:
        cells = [self.ahead_left(), self.ahead(), self.ahead_right()]
        return [there for there in cells if self.is_empty(there)]


class ReversingForwardFish(ForwardFish):
    """A ForwardFish that reverses when it has nowhere to go.

    # # #    becomes    # # #
    . ^ .               . v .
    """

    color = "#239f7a"

    def move(self, there: Location) -> None:
        if there == self.location:
            self.reverse()
        super().move(there)
