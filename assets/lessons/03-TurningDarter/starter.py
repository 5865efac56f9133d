from wator import DarterFish


class MyTurningDarter(DarterFish):
    """A darter that sometimes turns first."""

    def act(self):
        # self.random() is a number from 0 to 1.
        super().act()
