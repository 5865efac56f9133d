from wator import BasicFish


class MySlowTurningFish(BasicFish):
    """It steers first, and only goes straight."""

    def act(self):
        # Turn first. Then maybe self.move(...).
        super().act()
