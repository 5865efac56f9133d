from wator import Tuna


class Swirl(Tuna):
    color = "#b9a6ff"
    side = 1
    swum = 0

    def act(self):
        self.move(self.ahead())
        self.swum += 1
        if self.swum == self.side:
            self.turn_right()
            self.swum = 0
            self.side += 1
