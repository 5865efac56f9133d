from wator import Tuna


class TwinFish(Tuna):
    """Has twins when it is ready and both its sides are free."""

    def breed(self):
        if self.age < self.gestation:
            return False
        if not (self.is_empty(self.left()) and self.is_empty(self.right())):
            return False
        self.spawn(self.left(), self.direction)
        self.spawn(self.right(), self.direction)
        self.age = 0
        return True
