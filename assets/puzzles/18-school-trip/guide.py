from wator import BasicFish, Layer

pearls = Layer("pearls")


class Turtle(BasicFish):
    """Paddles to the middle of the pearls, and turns right at a rock."""

    color = "#7ddc8a"
    gestation = None
    sprite = """
        ..ll...ll...
        ...l...ll...
        ..######....
        .#d#dd#d#.l.
        l##d##d##lkl
        .#d#dd#d#ll.
        ..######....
        ...l...ll...
        ..ll...ll...
    """

    def act(self):
        if pearls[self.behind(2)] or self.lifetime % 3 == 0:
            return
        if self.is_rock(self.ahead(2)):
            self.turn_right()
        if self.is_fish(self.ahead()):
            self.swap(self.ahead())
        else:
            self.move(self.ahead())
