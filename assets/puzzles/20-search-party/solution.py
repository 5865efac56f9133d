from wator import Layer, Shark

trail = Layer("trail", most=4, color="#58d6c0")


class Seeker(Shark):
    color = "#a8f0ff"

    def act(self):
        trail[self.location] += 1
        best = self.location
        for there in self.neighbors():
            if self.ok_to_move(there) and trail[there] < trail[best]:
                best = there
        self.move(best)
