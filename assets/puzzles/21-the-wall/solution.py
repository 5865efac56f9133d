from wator import Tuna


class Mason(Tuna):
    color = "#ffc46b"

    def act(self):
        if self.is_empty(self.left()):
            self.build_rock(self.left())
        if self.is_rock(self.ahead()):
            self.turn_right()
        if self.is_empty(self.ahead()):
            self.move(self.ahead())
