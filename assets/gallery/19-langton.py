from wator import Layer, Tuna

slime = Layer("slime", color="#5cffd6")


class SlimeSnail(Tuna):
    """Turns right on bare sand and left on slime, and flips the cell.

    This is Langton's ant, from 1986.
    """

    color = "#ffd23f"
    gestation = None

    def act(self):
        if slime[self.location]:
            self.turn_left()
            slime[self.location] = 0
        else:
            self.turn_right()
            slime[self.location] = 1
        if self.is_empty(self.ahead()):
            self.move(self.ahead())
