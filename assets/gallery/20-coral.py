from wator import Layer, Tuna

polyps = Layer("polyps", color="#ff8fb8")  # only for show


class CoralLarva(Tuna):
    """Drifts until it touches the reef, and then turns to stone.

    This is Witten and Sander's diffusion-limited growth, from 1981.
    """

    color = "#3f86b8"
    gestation = None

    def act(self):
        there = self.choose(self.neighbors())
        if not self.is_empty(there):
            return
        beside = self.neighbors_of(there)
        if any(self.is_rock(cell) for cell in beside):
            self.build_rock(there)
            for cell in beside:
                polyps[cell] = 1
            self.die()
        else:
            self.move(there)
