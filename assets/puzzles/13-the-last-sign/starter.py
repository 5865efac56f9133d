from wator import Tuna


class Echo(Tuna):
    color = "#8ff0e0"
    go_left = False

    def act(self):
        if self.is_rock(self.ahead()):
            # Which way did the last sign point?
            self.turn_right()
        self.move(self.ahead())
