"""A fish with a longer stride."""

from wator.model.fish.basic import BasicFish
from wator.model.fish.direction import Direction
from wator.model.fish.location import Location


class FastFish(BasicFish):
    """Picks evenly among the empty cells one or two away in all four directions, backward too.

    . . ? . .
    . . ? . .
    ? ? ^ # .    two away counts only if the cell between is empty
    . . ? . .
    . . ? . .
    """

    color = "#f6f8ff"

    def find_move_locs(self) -> list[Location]:
        cells = []
        for direction in Direction:
            near, far = self.neighbor(direction), self.neighbor(direction, 2)
            if self.is_empty(near):
                cells.append(near)
                if self.is_empty(far):
                    cells.append(far)
        return cells
