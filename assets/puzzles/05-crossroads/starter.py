from wator import Tuna


class Scout(Tuna):
    color = "#5fe3ff"

    def act(self):
        if self.is_empty(self.left()):
            self.turn_left()
        self.move(self.ahead())
