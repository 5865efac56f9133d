from wator import Tuna


class Minnow(Tuna):
    color = "#d59bff"

    def act(self):
        if self.is_empty(self.left()):
            self.move(self.left())
        # Or else ahead, or right, or behind.
