"""The species of format-2.wator."""

from collections import Counter

from wator import Layer, Tuna

food = Layer("food", start=1.0, grow=0.05)
meals = Counter()


class Larva(Tuna):
    turns = 0
    energy = 0.0
    mood = "calm"

    def act(self):
        Larva.turns += 1
        meals[self.row % 2] += 1
        self.energy += food[self.location]
        food[self.location] = 0
        self.mood = "keen" if self.energy > 1 else "calm"
        if self.energy > 2.5:
            self.become(Adult)
        super().act()


class Adult(Tuna):
    energy = 0.0

    def act(self):
        self.energy -= 0.25
        super().act()
