from wator import Direction, Layer, Tuna

banks = Layer("banks", most=4, color="#c9a45c")  # see the .toml
seagrass = Layer("seagrass", grow=1, most=banks, color="#19c26b")


class SugarFish(Tuna):
    """Swims to the richest grass in sight, and saves what it can.

    This is Epstein and Axtell's Sugarscape, from 1996.
    """

    color = "#ff8ad1"
    gestation = None

    def __init__(self):
        self.start_life()

    def start_life(self):
        self.sight = self.random_int(1, 6)
        self.appetite = self.random_int(1, 4)
        self.wealth = self.random_int(5, 25)
        self.steps_left = self.random_int(60, 100)

    def act(self):
        cells = [self.location]
        for way in Direction:
            for distance in range(1, self.sight + 1):
                there = self.neighbor(way, distance)
                if self.is_empty(there):
                    cells.append(there)
        self.move(max(cells, key=self.appeal))
        self.wealth += seagrass[self.location] - self.appetite
        seagrass[self.location] = 0
        self.steps_left -= 1
        if self.wealth <= 0 or self.steps_left == 0:
            self.start_life()  # a newcomer takes over, somewhere else
            self.jump()

    def appeal(self, there):
        """The most grass; then the nearest; then luck."""
        return seagrass[there], -self.distance_to(there), self.random()
