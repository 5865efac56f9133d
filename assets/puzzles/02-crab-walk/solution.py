from wator import Tuna


class Dot(Tuna):
    color = "#ff8fc7"

    def act(self):
        self.turn_right()
        self.move(self.ahead())
        self.turn_left()
