from wator import Shark


class Nibbles(Shark):
    color = "#9fd4ff"

    def act(self):
        for there in self.neighbors():
            if self.is_prey(there):
                self.move(there)
