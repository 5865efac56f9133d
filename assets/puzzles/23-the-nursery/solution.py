from wator import Tuna


class Fry(Tuna):
    color = "#ffe27a"

    def is_safe(self, there):
        for cell in self.neighbors_of(there):
            if self.is_shark(cell):
                return False
        return True

    def find_move_locs(self):
        cells = []
        for there in self.empty_neighbors():
            if self.is_safe(there):
                cells.append(there)
        return cells
