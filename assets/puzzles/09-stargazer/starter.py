from wator import Shark


class Vega(Shark):
    color = "#c9b8ff"

    def act(self):
        # Vega sees only one cell to each side.
        if self.is_prey(self.left(1)):
            self.turn_left()
        self.move(self.ahead())
