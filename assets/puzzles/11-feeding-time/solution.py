from wator import Tuna


class Dash(Tuna):
    color = "#ffe14d"

    def is_safe(self, there):
        for cell in self.neighbors_of(there):
            if self.is_shark(cell):
                return False
        return True

    def act(self):
        best = self.location
        for there in self.empty_neighbors():
            if self.is_safe(there) and not self.is_safe(best):
                best = there
        self.move(best)
