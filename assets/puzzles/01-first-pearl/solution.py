from wator import Tuna


class Pip(Tuna):
    color = "#ffb53d"

    def act(self):
        self.move(self.ahead())
