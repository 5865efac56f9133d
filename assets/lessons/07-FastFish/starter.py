from wator import BasicFish, Direction


class MyFastFish(BasicFish):
    """One or two cells, in any direction."""

    def find_move_locs(self):
        # self.neighbor(direction, 2) is two away.
        cells = []
        for direction in Direction:
            cells.append(self.neighbor(direction))
        return cells
