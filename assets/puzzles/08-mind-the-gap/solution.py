from wator import Shark


class Chomp(Shark):
    color = "#b8ffe0"

    def act(self):
        food = self.prey_neighbors()
        if food:
            self.move(food[0])
        else:
            self.move(self.ahead())
