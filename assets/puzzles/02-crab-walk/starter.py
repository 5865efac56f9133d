from wator import Tuna


class Dot(Tuna):
    color = "#ff8fc7"

    def act(self):
        # Here, turn right.
        self.move(self.ahead())
        # Here, turn left.
