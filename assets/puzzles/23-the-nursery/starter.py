from wator import Tuna


class Fry(Tuna):
    color = "#ffe27a"

    def is_safe(self, there):
        for cell in self.neighbors_of(there):
            if self.is_shark(cell):
                return False
        return True

    def ok_to_move(self, there):
        # The parent asks only whether the cell is empty.
        return super().ok_to_move(there)
