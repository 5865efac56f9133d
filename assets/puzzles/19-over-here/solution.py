from wator import Layer, Tuna

pearls = Layer("pearls")
scent = Layer("scent", spread=0.8, color="#ff7ad9")


class Herald(Tuna):
    color = "#ffb0d8"

    def act(self):
        if pearls[self.ahead()]:
            scent[self.ahead()] += 1
        best = self.location
        for there in self.empty_neighbors():
            if scent[there] > scent[best]:
                best = there
        self.move(best)
