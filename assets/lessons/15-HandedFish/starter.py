from wator import BasicFish


class MyHandedFish(BasicFish):
    """A memory that newborns inherit."""

    def __init__(self):
        # This runs for each fish, placed or born.
        self.is_lefty = True

    def born(self, parent):
        # Then this runs for a newborn.
        # It can read parent.is_lefty.
        pass

    def act(self):
        if self.is_empty(self.ahead()):
            self.move(self.ahead())
