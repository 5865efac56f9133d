from wator import Layer, Shark

smell = Layer("smell", color="#ff9d8a")
glow = Layer("glow", color="#ffe9a0")


class Moody(Shark):
    color = "#9fd4ff"
    mood = "hungry"

    def follow(self, layer):
        best = self.location
        for there in self.neighbors():
            if layer[there] > layer[best] and self.ok_to_move(there):
                best = there
        self.move(best)

    def act(self):
        self.follow(smell)
