from wator import Fish, Setting, Shark, Tuna


class Sardine(Tuna):
    """Copies its nearest neighbor's heading, and keeps close."""

    color = "#8fe3f5"
    gestation = None
    sight = Setting(6, low=0, high=12, help="How far it looks")

    def act(self):
        # Glance at one cell, and edge toward a sardine there.
        south = self.random_int(-self.sight, self.sight)
        east = self.random_int(-self.sight, self.sight)
        there = self.offset(south, east)
        goal = self.ahead()
        if self.is_kin(there):
            goal = self.beyond(goal, self.direction_to(there))

        near = self.nearest(Fish, 2)
        if near is None:
            near = self.location
        heading = self.direction_of(near)
        if self.is_shark(there) or self.is_shark(near):
            self.become(ScaredSardine)
        if self.is_empty(goal):
            self.move(goal)
        self.direction = heading


class ScaredSardine(Sardine):
    """Bolts from the nearest shark, until it sees none."""

    color = "#ffd23f"

    def act(self):
        shark = self.nearest(Shark, 9)
        if shark is None:
            self.become(Sardine)
        else:
            self.direction = self.direction_to(shark).reverse()
            ways = self.ahead(2), self.ahead_left(), self.ahead_right()
            free = [there for there in ways if self.is_empty(there)]
            self.move(self.choose_or(free, self.location))


class Thresher(Shark):
    """Charges at the nearest sardine, but eats none."""

    color = "#ff5340"
    gestation = None
    starvation = None

    def act(self):
        there = self.nearest(Sardine, 10)
        if there is not None and self.chance(0.2):
            self.direction = self.direction_to(there)
        if self.is_empty(self.ahead()):
            self.move(self.ahead())
        else:
            self.maybe_turn(0.5, 0.5)
