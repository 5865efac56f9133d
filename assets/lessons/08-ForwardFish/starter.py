from wator import BasicFish


class MyForwardFish(BasicFish):
    """Ahead, or ahead at a slant."""

    def find_move_locs(self):
        # Try self.ahead_left() and self.is_empty(...).
        return [self.ahead()]
