from wator import Setting, Tuna


class Player:
    """The rule that all three share. Only their diets differ."""

    gestation = 1
    mobility = Setting(0.6, low=0, high=1, help="Chance to swap")

    def act(self):
        there = self.choose(self.neighbors())
        if self.is_rock(there):
            return
        if self.chance(self.mobility):
            self.swap(there)
        elif self.is_prey(there):
            self.eat(there)
        elif self.is_empty(there):
            self.move(there)  # and leaves a newborn behind


class RockFish(Player, Tuna):
    """Blunts scissors. It swaps with a neighbor, eats it, or breeds."""

    color = "#ff6b57"
    eats = ("ScissorsFish",)


class PaperFish(Player, Tuna):
    """Wraps rock. It swaps with a neighbor, eats it, or breeds."""

    color = "#ffe9b8"
    eats = ("RockFish",)


class ScissorsFish(Player, Tuna):
    """Cuts paper. It swaps with a neighbor, eats it, or breeds."""

    color = "#2a8fe0"
    eats = ("PaperFish",)
