from math import sqrt

from wator import Setting, Shark, Tuna


class Sardine(Tuna):
    """Swims with the sardines that it glimpses, and flees from sharks.

    Its course is two numbers: how far south, and how far east.
    """

    color = "#8fe3f5"
    gestation = None
    south = 0.0
    east = 0.0
    alignment = Setting(0.6, low=0, high=5, help="How much it copies a course")
    cohesion = Setting(0.08, low=0, high=5, help="How much it closes in")

    def __init__(self):
        self.south = self.random() - 0.5
        self.east = self.random() - 0.5

    def next_location(self):
        shark = self.nearest(Shark, 3)
        if shark is None:
            self.glance(self.random_int(-4, 4), self.random_int(-4, 4))
            self.glance(self.random_int(-2, 2), self.random_int(-2, 2))
        else:
            away = self.direction_to(shark).reverse()
            self.south = (-1, 0, 1, 0)[away] + self.random() - 0.5
            self.east = (0, 1, 0, -1)[away] + self.random() - 0.5
        speed = sqrt(self.south**2 + self.east**2) + 0.001
        self.south /= speed
        self.east /= speed
        there = self.offset(self.cells(self.south), self.cells(self.east))
        return there if self.is_empty(there) else self.location

    def glance(self, south, east):
        there = self.offset(south, east)
        if self.holds(there, Sardine):
            other = self.fish_at(there)
            self.south += self.alignment * other.south + self.cohesion * south
            self.east += self.alignment * other.east + self.cohesion * east

    def cells(self, part):
        """0.3 is one cell in three steps of ten, and else none."""
        return int(part + 1 + self.random()) - 1


class Thresher(Shark):
    """Charges at the nearest sardine. It only scatters them, and eats none."""

    color = "#ff5340"
    gestation = None
    starvation = None

    def next_location(self):
        sardine = self.nearest(Sardine, 6)
        if sardine is not None and self.chance(0.3):
            self.direction = self.direction_to(sardine)
        if self.is_empty(self.ahead()):
            return self.ahead()
        self.maybe_turn(0.5, 0.5)
        return self.location
