from wator import Shark, Tuna  # noqa: F401


class MyShark(Shark):
    """Out-hunt DewdneyShark, which eats any tuna next to it, and otherwise wanders."""

    color = "#f2f2ff"

    def find_move_locs(self):
        # It picks one of these cells. So far it is blind, and picks from all four.
        # Some words that may help:
        #   self.prey_neighbors()       self.empty_neighbors()
        #   self.nearest(Tuna, 4)       self.direction_to(there)
        #   self.neighbor(direction)    self.hunger
        return self.neighbors()
