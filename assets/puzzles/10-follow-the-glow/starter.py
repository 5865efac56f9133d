from wator import Layer, Tuna

glow = Layer("glow", color="#ffe9a0")


class Lumi(Tuna):
    color = "#ff9d5c"

    def act(self):
        best = self.location  # where Lumi is now
        # Is any cell beside Lumi brighter?
        self.move(best)
