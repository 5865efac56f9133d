from wator import Tuna


class Finn(Tuna):
    color = "#7dff9b"

    def act(self):
        # Look for a rock here.
        self.move(self.ahead())
