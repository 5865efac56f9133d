from wator import Layer, Setting, Shark, Tuna

plankton = Layer("plankton", start=0.5, grow=0.06, color="#0f9158")


class Krill(Tuna):
    """Grazes on plankton, and splits its energy with its young."""

    color = "#ffe9b8"
    gestation = 3
    energy = 1.0
    burn = Setting(0.06, low=0, help="Energy used in a step")
    plenty = Setting(1.5, low=0, help="Energy needed to breed")

    def born(self, parent):
        parent.energy /= 2
        self.energy = parent.energy

    def act(self):
        self.energy += plankton[self.location] - self.burn
        plankton[self.location] = 0
        if self.energy < self.plenty:
            self.age = 0  # too thin to breed
        if self.energy < 0:
            self.die()
        super().act()


class Squid(Shark):
    """Hunts krill, and takes a share of their energy."""

    color = "#ff6b9d"
    eats = (Krill,)
    gestation = 6
    starvation = None  # it dies when its energy is gone
    energy = 2.0
    burn = Setting(0.1, low=0, help="Energy used in a step")
    plenty = Setting(3.0, low=0, help="Energy needed to breed")

    def born(self, parent):
        parent.energy /= 2
        self.energy = parent.energy

    def move(self, there):
        if self.is_prey(there):
            self.energy += self.fish_at(there).energy
        self.energy -= self.burn
        if self.energy < self.plenty:
            self.age = 0
        if self.energy < 0:
            self.die()
        super().move(there)
