from wator import Tuna


class Ziggy(Tuna):
    color = "#ffe14d"

    def act(self):
        if self.is_rock(self.ahead()):
            if self.is_rock(self.left()):
                self.turn_right()
            else:
                self.turn_left()
        self.move(self.ahead())
