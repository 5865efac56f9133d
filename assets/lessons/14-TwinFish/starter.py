from wator import Tuna


class MyTwinFish(Tuna):
    """Another way to breed."""

    def breed(self):
        # Return True if breeding has taken the turn.
        # Try self.age, self.gestation and
        # self.spawn(self.left(), self.direction).
        return False
