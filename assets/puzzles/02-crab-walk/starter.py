from wator import Tuna


class Dot(Tuna):
    color = "#ff8fc7"

    def act(self):
        # Under this note, turn right.
        self.move(self.ahead())
        # Under this note, turn left.
