from wator import Tuna


class Pip(Tuna):
    color = "#ffb53d"

    def act(self):
        # Pip does this at every step.
        pass
