from wator import DewdneyShark, Direction


class BigShark(DewdneyShark):
    """Too wide to swim between two rocks that are one cell apart."""

    color = "#ff5340"

    def find_move_locs(self):
        prey = [there for there in self.prey_neighbors() if self.fits(there)]
        return prey or [there for there in self.empty_neighbors() if self.fits(there)]

    def fits(self, there):
        for way in (Direction.NORTH, Direction.EAST):
            one_side = self.beyond(there, way)
            other_side = self.beyond(there, way.reverse())
            if self.is_rock(one_side) and self.is_rock(other_side):
                return False
        return True
