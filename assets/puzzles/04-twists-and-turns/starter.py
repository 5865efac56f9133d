from wator import Tuna


class Ziggy(Tuna):
    color = "#ffe14d"

    def act(self):
        if self.is_rock(self.ahead()):
            # Which way is open?
            self.turn_right()
        self.move(self.ahead())
