from wator import Tuna


class Scan(Tuna):
    color = "#ff9ecb"

    # Scan needs a memory here.

    def act(self):
        if self.is_rock(self.ahead()):
            self.move(self.right())
            self.turn_right()
        else:
            self.move(self.ahead())
