from wator import Tuna


class Dash(Tuna):
    color = "#ffe14d"

    def is_safe(self, there):
        # Is a shark next to that cell?
        return True

    def act(self):
        best = self.location
        for there in self.empty_neighbors():
            if self.is_safe(there):
                best = there
        self.move(best)
