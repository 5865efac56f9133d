from wator import BasicFish


class HandedFish(BasicFish):
    """Turns to its own side when it is blocked. Most newborns take their parent's side."""

    def __init__(self):
        self.is_lefty = self.chance(0.5)

    def born(self, parent):
        self.is_lefty = parent.is_lefty
        if self.chance(0.1):
            self.is_lefty = not parent.is_lefty

    def act(self):
        if self.is_empty(self.ahead()):
            self.move(self.ahead())
        elif self.is_lefty:
            self.turn_left()
        else:
            self.turn_right()
