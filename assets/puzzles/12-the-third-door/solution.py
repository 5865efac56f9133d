from wator import Tuna


class Tally(Tuna):
    color = "#ffd166"
    doors = 0

    def act(self):
        if self.is_empty(self.left()):
            self.doors += 1
            if self.doors == 3:
                self.turn_left()
        self.move(self.ahead())
