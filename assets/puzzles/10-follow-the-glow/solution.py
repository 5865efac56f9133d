from wator import Layer, Tuna

glow = Layer("glow", color="#ffe9a0")


class Lumi(Tuna):
    color = "#ff9d5c"

    def act(self):
        best = self.location
        for there in self.empty_neighbors():
            if glow[there] > glow[best]:
                best = there
        self.move(best)
