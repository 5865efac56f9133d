from wator import Layer, Setting, Tuna

scraps = Layer("scraps", most=4, color="#7dff6b")  # see the .toml
musk = Layer("musk", fade=0.02, spread=0.05, color="#d070ff")
larder = Layer("larder", color="#ffd23f")  # what has come home


class ScoutCrab(Tuna):
    """Follows the scent to scraps, as an ant does."""

    color = "#ff8a65"
    gestation = None

    def act(self):
        if scraps[self.location] >= 1:
            scraps[self.location] -= 1
            self.become(LadenCrab)
        else:
            ways = self.ahead_left(), self.ahead(), self.ahead_right()
            self.scuttle(max(ways, key=self.sniff))

    def sniff(self, there):
        return musk[there] + scraps[there] + 0.05 * self.random()

    def scuttle(self, there):
        if self.is_rock(there):
            self.reverse()
        else:
            self.swap(there)  # or just moves, if nobody is there

    sprite = """
        #.#.#..##
        .####.#..
        ######k..
        #llll#...
        ######k..
        .####.#..
        #.#.#..##
    """


class LadenCrab(ScoutCrab):
    """Carries a scrap to the middle of the ocean, and marks the way."""

    color = "#fff3c4"
    marking = Setting(1.0, low=0, high=10, help="Scent left in a step")

    def act(self):
        musk[self.location] += self.marking
        if self.way_home(self.location) < 3:
            larder[self.location] += 1
            self.reverse()
            self.become(ScoutCrab)
        else:
            self.scuttle(min(self.around(), key=self.way_home))

    def way_home(self, there):
        south = there.row - self.ocean.rows / 2
        east = there.col - self.ocean.cols / 2
        return (south**2 + east**2) ** 0.5 + self.random()
