from wator import BasicFish, Layer

pearls = Layer("pearls")


class Drifter(BasicFish):
    color = "#9fe8ff"

    def act(self):
        # A Drifter never stops, even on a pearl.
        super().act()
