from wator import Setting, Tuna


class GoldDamsel(Tuna):
    """Moves house if too few of its neighbors are like it.

    This is Schelling's model of segregation, from 1971.
    """

    color = "#ffc93c"
    gestation = None
    wanted = Setting(0.4, low=0, high=1, help="Share to be alike")

    def act(self):
        neighbors = self.count_around(Tuna)
        alike = sum(self.is_kin(there) for there in self.around())
        if alike < self.wanted * neighbors:
            self.jump()


class BlueDamsel(GoldDamsel):
    """Has the same rule. Only its color differs."""

    color = "#2a8fe0"
