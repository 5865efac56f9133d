from wator import Setting, Tuna


class WellFish(Tuna):
    """Keeps still, and falls ill once it has caught the germ."""

    color = "#1d6f8f"
    caught = False

    def __init__(self):
        self.caught = self.col == 0  # it starts in the west

    def act(self):
        if self.caught:
            self.become(IllFish)


class IllFish(Tuna):
    """Has one try at infecting each neighbor, and later recovers."""

    color = "#ff5340"
    days_ill = 0
    contagion = Setting(0.5, low=0, high=1, help="Chance to infect")
    illness = Setting(12, low=1, high=1000, help="Steps to recover")

    def act(self):
        if self.days_ill == 0:
            for there in self.neighbors():
                is_well = self.holds(there, WellFish)
                if is_well and self.chance(self.contagion):
                    self.fish_at(there).caught = True
        self.days_ill += 1
        if self.days_ill >= self.illness:
            self.become(ImmuneFish)


class ImmuneFish(Tuna):
    """Never falls ill again. It pales, which shows the germ's path."""

    color = "#ffe9b8"
    glow = 1.0

    def act(self):
        self.glow = max(self.glow - 0.005, 0)
        self.color = (255, 233 - 90 * self.glow, 184 - 160 * self.glow)
