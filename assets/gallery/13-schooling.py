from wator import Setting, Shark, Tuna


class Sardine(Tuna):
    """Glances at one cell nearby. A sardine there sets its course, or draws it closer."""

    color = "#8fe3f5"
    gestation = None
    scared = False
    alignment = Setting(1.0, low=0, high=1, help="Chance of copying a heading")
    cohesion = Setting(0.5, low=0, high=1, help="Chance of closing in")

    def act(self):
        if self.scared:
            self.become(ScaredSardine)
        goal = self.ahead()
        there = self.offset(self.random_int(-3, 3), self.random_int(-3, 3))
        if self.is_kin(there):
            if self.chance(self.alignment):
                self.direction = self.direction_of(there)
            if self.chance(self.cohesion):
                goal = self.beyond(goal, self.direction_to(there))
        heading = self.direction
        if self.is_empty(goal):
            self.move(goal)
        self.direction = heading  # a step aside is not a turn


class ScaredSardine(Sardine):
    """Bolts from the nearest shark, and is calm again when it sees none."""

    color = "#ffd23f"

    def act(self):
        shark = self.nearest(Shark, 7)
        if shark is None:
            self.scared = False
            self.become(Sardine)
        else:
            self.direction = self.direction_to(shark).reverse()
            ways = [self.ahead(2), self.ahead_left(), self.ahead_right()]
            free = [there for there in ways if self.is_empty(there)]
            self.move(self.choose_or(free, self.location))


class Thresher(Shark):
    """Charges at sardines, and scares those around it. It eats none."""

    color = "#ff5340"
    gestation = None
    starvation = None

    def act(self):
        for south in range(-3, 4):
            for east in range(-3, 4):
                there = self.offset(south, east)
                if self.holds(there, Sardine):
                    self.fish_at(there).scared = True
        there = self.nearest(Sardine, 10)
        if there is not None and self.chance(0.2):
            self.direction = self.direction_to(there)
        if self.is_empty(self.ahead()):
            self.move(self.ahead())
        else:
            self.maybe_turn(0.5, 0.5)
