from wator import Shark


class Stalker(Shark):
    """Eats every fish beside it, but seldom sees those in one coat."""

    color = "#ff6b6b"
    gestation = None
    starvation = None
    blind_to = 0

    def act(self):
        for there in self.prey_neighbors():
            if self.can_see(there):
                self.eat(there)
        self.move(self.choose_or(self.empty_neighbors(), self.location))

    def can_see(self, there):
        coat = self.fish_at(there).coat
        return coat != self.blind_to or self.chance(0.1)
