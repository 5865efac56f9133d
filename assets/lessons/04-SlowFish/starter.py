from wator import BasicFish


class MySlowFish(BasicFish):
    """It moves one turn in five."""

    def next_location(self):
        # To stay, return self.location.
        # self.chance(0.5) is True half the time.
        return super().next_location()
