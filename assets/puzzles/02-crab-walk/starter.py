from wator import Tuna


class Dot(Tuna):
    color = "#ff8fc7"

    def act(self):
        # Turn here.
        self.move(self.ahead())
        # Turn back here.
