from wator import BasicFish, Tuna


class Pupil(Tuna):
    color = "#ffd98a"

    def act(self):
        turtle = self.nearest(BasicFish, 12)
        if turtle:
            there = self.ahead()  # Which cell leads to the turtle?
            if self.is_empty(there):
                self.move(there)
