from wator import Tuna

COLORS = ["gold", "hotpink", "aquamarine"]


class Heir(Tuna):
    color = "#ffd166"
    coat = 0

    def __init__(self):
        self.coat = self.choose([0, 1, 2])

    def born(self, parent):
        # self is the baby.
        pass

    def act(self):
        self.color = COLORS[self.coat]
        super().act()
