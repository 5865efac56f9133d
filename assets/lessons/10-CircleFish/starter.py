from wator import BasicFish


class MyCircleFish(BasicFish):
    """Round and round, by diagonals."""

    def find_move_locs(self):
        # Return a list of the cells to pick from.
        return [self.ahead()]

    def move(self, there):
        # If there == self.location, it is stuck.
        super().move(there)
