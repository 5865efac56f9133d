from wator import SlowFish


class MyTurningSlowFish(SlowFish):
    """It looks around while it waits."""

    def move(self, there):
        # If there == self.location, it is staying.
        super().move(there)
