"""A fish with a longer stride."""

from wator.model.direction import Direction
from wator.model.fish.basic import BasicFish
from wator.model.location import Location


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
            near_is_empty, far_is_empty = self.is_empty(near), self.is_empty(far)
            if near_is_empty:
                cells.append(near)
            if near_is_empty and far_is_empty:
                cells.append(far)
        return cells
