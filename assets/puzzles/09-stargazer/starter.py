from wator import Shark


class Vega(Shark):
    color = "#c9b8ff"

    def act(self):
        # Vega sees only one cell, and only to the left.
        if self.is_prey(self.left(1)):
            self.turn_left()
        self.move(self.ahead())
