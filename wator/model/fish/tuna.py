"""Wa-Tor's prey."""

from wator.model.fish.fish import Fish
from wator.model.fish.location import Location


class Tuna(Fish):
    """Picks one of the four directions blindly, and moves if that cell is empty.

    . ? .
    ? T ?
    . ? .
    """

    color = "#2cc8e0"

    def ok_to_move(self, there: Location) -> bool:
        return self.is_empty(there)


class DewdneyTuna(Tuna):
    """Looks first: picks evenly among its empty neighbors, as in Dewdney's 1984 article.

    . ? .
    # T ?    never the rock
    . ? .
    """

    color = "#5283ff"

    def find_move_locs(self) -> list[Location]:
        return self.empty_neighbors()
