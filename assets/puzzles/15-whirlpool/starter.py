from wator import Tuna


class Swirl(Tuna):
    color = "#b9a6ff"
    side = 1
    swum = 0

    def act(self):
        self.move(self.ahead())
        # Is this side finished?
