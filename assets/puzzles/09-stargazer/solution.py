from wator import Shark


class Vega(Shark):
    color = "#c9b8ff"

    def act(self):
        for far in range(1, 13):
            if self.is_prey(self.left(far)):
                self.turn_left()
            if self.is_prey(self.right(far)):
                self.turn_right()
        self.move(self.ahead())
