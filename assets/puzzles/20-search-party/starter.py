from wator import Layer, Shark

trail = Layer("trail", most=4, color="#58d6c0")


class Seeker(Shark):
    color = "#a8f0ff"

    def act(self):
        # This only follows the left wall.
        for there in [self.left(), self.ahead(), self.right(), self.behind()]:
            if self.ok_to_move(there):
                self.move(there)
                return
