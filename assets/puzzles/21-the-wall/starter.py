from wator import Tuna


class Mason(Tuna):
    color = "#ffc46b"

    def act(self):
        # Mend the wall as you go.
        if self.is_empty(self.ahead()):
            self.move(self.ahead())
