from wator import Layer, Shark

water = Layer("water", color="#8fa8ff")


class Phantom(Shark):
    """The more that a fish's shade differs from the water's, the likelier it is to be eaten."""

    color = "#ff6b6b"
    gestation = None
    starvation = None

    def act(self):
        for there in self.prey_neighbors():
            if self.can_see(there):
                self.eat(there)
        self.move(self.choose_or(self.empty_neighbors(), self.location))

    def can_see(self, there):
        shade = self.fish_at(there).shade
        return not abs(shade - water[there]) < 0.04 + 0.16 * self.random()
