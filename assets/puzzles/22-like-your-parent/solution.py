from wator import BasicFish, Layer

pearls = Layer("pearls")


class Drifter(BasicFish):
    color = "#9fe8ff"

    def act(self):
        if not pearls[self.location]:
            super().act()
