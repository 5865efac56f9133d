from wator import Layer, Tuna

pearls = Layer("pearls")
scent = Layer("scent", spread=0.8, color="#ff7ad9")


class Herald(Tuna):
    color = "#ffb0d8"

    def act(self):
        # If a pearl is ahead, put scent on it.
        # Then swim toward the most scent.
        pass
