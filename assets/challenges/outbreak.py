from wator import DewdneyTuna


class HealthyTuna(DewdneyTuna):
    """Catches the germ from a sick neighbor."""

    color = "#2cc8e0"

    def act(self):
        if self.count_near(SickTuna, 1) and self.chance(0.7):
            self.become(SickTuna)
        super().act()


class SickTuna(DewdneyTuna):
    """Swims on for a while, and then dies."""

    color = "#c6f24e"
    days_sick = 0

    def act(self):
        self.days_sick += 1
        if self.days_sick >= 30:
            self.die()
        super().act()
