from wator import Tuna


class Tally(Tuna):
    color = "#ffd166"
    doors = 0

    def act(self):
        if self.is_empty(self.left()):
            # Which door is this?
            self.turn_left()
        self.move(self.ahead())
