from wator import Shark


class Nibbles(Shark):
    color = "#9fd4ff"

    def act(self):
        # Look at each cell beside you.
        pass
