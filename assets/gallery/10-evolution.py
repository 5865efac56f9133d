from wator import Setting, Shark, Tuna


class Guppy(Tuna):
    """Inherits its camouflage, from gold at 0 to blue at 1.

    Nothing here favors blue. Only the sharks do.
    """

    color = "#7fc49a"
    gestation = 4
    camouflage = 0.5
    mutation = Setting(0.02, low=0, high=1, help="Largest change")
    mortality = Setting(0.02, low=0, high=1, help="Chance of dying")

    def __init__(self):
        self.wear(self.random())

    def born(self, parent):
        change = self.mutation * (2 * self.random() - 1)
        self.wear(min(max(parent.camouflage + change, 0), 1))

    def wear(self, share):
        self.camouflage = share
        red, green = 255 - 235 * share, 215 - 95 * share
        self.color = (red, green, 50 + 205 * share)

    def act(self):
        if self.chance(self.mortality):
            self.die()
        super().act()


class SightShark(Shark):
    """Hunts by sight, so it may overlook a camouflaged guppy."""

    color = "#ff5340"
    gestation = 10
    starvation = 8
    fooled = Setting(0.3, low=0, high=1, help="Chance to miss blue")

    def ok_to_move(self, there):
        if self.holds(there, Guppy):
            hidden = self.fish_at(there).camouflage
            if self.chance(self.fooled * hidden):
                return False
        return super().ok_to_move(there)
