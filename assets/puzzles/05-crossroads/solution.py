from wator import Tuna


class Scout(Tuna):
    color = "#5fe3ff"

    def act(self):
        if self.is_empty(self.left()) and self.is_empty(self.right()):
            self.turn_left()
        self.move(self.ahead())
