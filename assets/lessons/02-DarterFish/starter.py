from wator import BasicFish


class MyDarterFish(BasicFish):
    """Two cells at a time, and back again."""

    def find_move_locs(self):
        # Return a list of the cells to pick from.
        # Try self.ahead(2) and self.is_empty(...).
        return [self.ahead()]

    def move(self, there):
        # If there == self.location, it is stuck.
        super().move(there)
