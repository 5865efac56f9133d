from wator import Shark


class Chomp(Shark):
    color = "#b8ffe0"

    def act(self):
        food = self.prey_neighbors()
        # What if the list is empty?
        self.move(food[0])
