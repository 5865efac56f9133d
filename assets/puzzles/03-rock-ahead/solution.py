from wator import Tuna


class Finn(Tuna):
    color = "#7dff9b"

    def act(self):
        if self.is_rock(self.ahead()):
            self.turn_right()
        self.move(self.ahead())
