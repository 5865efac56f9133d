from wator import BasicFish, Tuna


class Pupil(Tuna):
    color = "#ffd98a"

    def act(self):
        turtle = self.nearest(BasicFish, 12)
        if turtle:
            there = self.neighbor(self.direction_to(turtle))
            if self.is_empty(there):
                self.move(there)
            elif self.is_empty(self.left()):
                self.move(self.left())
