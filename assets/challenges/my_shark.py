from wator import Shark


class MyShark(Shark):
    """Outnumber DewdneyShark after 200 steps.

    That shark eats any tuna next to it, and
    otherwise wanders. Ctrl+S is a new try.
    """

    color = "#f2f2ff"

    def find_move_locs(self):
        # It picks one of these cells. So far
        # it is blind. Words that may help:
        #   self.prey_neighbors()
        #   self.empty_neighbors()
        #   self.neighbors_of(there)
        #   self.is_prey(there)
        return self.neighbors()
