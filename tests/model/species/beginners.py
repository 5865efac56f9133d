"""Species in the style of a first programming course. The tests and benchmarks load this file."""

from wator import BasicFish, DarterFish, Direction, Fish, Shark, Tuna

REST_TURNS = 3
PATROL = [Direction.NORTH, Direction.EAST, Direction.SOUTH, Direction.WEST]


class PatientShark(Shark):
    """Lies still two turns in three."""

    color = "orchid"

    def next_location(self):
        return super().next_location() if self.chance(1 / 3) else self.location


class RightHanded(BasicFish):
    """A list and append."""

    def find_move_locs(self):
        locs = []
        if self.is_empty(self.ahead()):
            locs.append(self.ahead())
        if self.is_empty(self.right()):
            locs.append(self.right())
        return locs


class NeverNorth(BasicFish):
    """A comprehension over what its parent offers."""

    def find_move_locs(self):
        locs = super().find_move_locs()
        return [loc for loc in locs if self.direction_to(loc) != Direction.NORTH]


class NeverStraight(BasicFish):
    """Takes something out of its parent's list."""

    def find_move_locs(self):
        locs = super().find_move_locs()
        if self.ahead() in locs:
            locs.remove(self.ahead())
        return locs


class Napper(BasicFish):
    """A counter and a module constant."""

    turns = 0

    def act(self):
        self.turns += 1
        if self.turns > REST_TURNS:
            self.turns = 0
            super().act()


class ZigZag(BasicFish):
    """A flag."""

    zig = True

    def act(self):
        if self.zig:
            self.turn_left()
        else:
            self.turn_right()
        self.zig = not self.zig
        if self.ok_to_move(self.ahead()):
            self.move(self.ahead())


class Sprinter(BasicFish):
    """A while loop and a class constant."""

    SPEED = 3

    def act(self):
        moved = 0
        while moved < self.SPEED and self.is_empty(self.ahead()):
            self.move(self.ahead())
            moved += 1
        if moved == 0:
            self.turn_right()


def count_fish_near(fish, there):
    total = 0
    for loc in fish.neighbors_of(there):
        if fish.is_fish(loc):
            total = total + 1
    return total


class Loner(BasicFish):
    """A helper function, and the best so far."""

    def next_location(self):
        best = None
        fewest = 99
        for loc in self.find_move_locs():
            crowd = count_fish_near(self, loc)
            if crowd < fewest:
                best = loc
                fewest = crowd
        if best is None:
            return self.location
        return best


class Friendly(BasicFish):
    """max with a key."""

    def friends(self, there):
        return sum(1 for loc in self.neighbors_of(there) if self.is_kin(loc))

    def next_location(self):
        locs = self.find_move_locs()
        if len(locs) == 0:
            return self.location
        return max(locs, key=self.friends)


class Chatty(Tuna):
    """Prints."""

    def move(self, there):
        if self.age == 5:
            print("I am five, at", self.row, self.col)
        super().move(there)


class Lazy:
    """A mixin."""

    laziness = 0.5

    def act(self):
        if not self.chance(self.laziness):
            super().act()


class LazyDarter(Lazy, DarterFish):
    """Uses the mixin."""

    laziness = 0.25


class Hunter(Shark):
    """A predator that sees two cells."""

    starvation = 12

    def next_location(self):
        for direction in Direction:
            if self.is_prey(self.neighbor(direction)):
                return self.neighbor(direction)
        for direction in Direction:
            near = self.neighbor(direction)
            if self.is_empty(near) and self.holds(self.neighbor(direction, 2), Tuna):
                return near
        return super().next_location()


class Cannibal(Shark):
    """Eats its own kind when it is hungry."""

    def ok_to_move(self, there):
        if self.hunger > 3 and self.is_kin(there):
            return True
        return super().ok_to_move(there)


class Coward(Tuna):
    """any, and a list of what is safe."""

    def is_safe(self, there):
        return not any(self.is_shark(loc) for loc in self.neighbors_of(there))

    def find_move_locs(self):
        return list(filter(self.is_safe, self.empty_neighbors()))


class Patroller(Fish):
    """Extends Fish itself, and indexes a module's list."""

    gestation = None
    leg = 0

    def ok_to_move(self, there):
        return self.is_empty(there)

    def find_move_locs(self):
        self.leg = (self.leg + 1) % (2 * len(PATROL))
        return [self.neighbor(PATROL[self.leg // 2])]


class Tiring(BasicFish):
    """Keeps a decimal, and dies of it."""

    energy = 1.0

    def move(self, there):
        if there == self.location:
            self.energy = min(1.0, self.energy + 0.2)
        else:
            self.energy *= 0.9
        if self.energy < 0.1:
            self.die()
        super().move(there)


class Schooler(BasicFish):
    """Copies a neighbor's heading."""

    def act(self):
        for loc in self.neighbors():
            if self.is_kin(loc):
                self.direction = self.direction_of(loc)
                break
        if self.is_empty(self.ahead()):
            self.move(self.ahead())
        else:
            super().act()


class Knight(BasicFish):
    """Tuples in a class constant."""

    JUMPS = ((1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1))

    def find_move_locs(self):
        locs = []
        for down, across in self.JUMPS:
            loc = self.offset(down, across)
            if self.is_empty(loc):
                locs.append(loc)
        return locs


class Drunkard(BasicFish):
    """Dice, elif, and lists added together."""

    def find_move_locs(self):
        roll = self.random_int(1, 6)
        if roll <= 2:
            return [self.left(), self.right()]
        elif roll == 3:  # noqa: RET505
            return super().find_move_locs() + [self.behind()]  # noqa: RUF005
        else:
            return []


class Compass(BasicFish):
    """A dictionary."""

    def next_location(self):
        liking = {Direction.NORTH: 0.9, Direction.EAST: 0.5, Direction.SOUTH: 0.1}
        there = super().next_location()
        return there if self.chance(liking.get(self.direction_to(there), 0.5)) else self.location
