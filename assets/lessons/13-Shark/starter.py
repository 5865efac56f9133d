from wator import Fish


class MyShark(Fish):
    """Wa-Tor's predator."""

    is_predator = True
    gestation = 8
    starvation = 7

    def ok_to_move(self, there):
        # Try self.is_prey(...).
        return self.is_empty(there)

    def move(self, there):
        # Eat first.
        super().move(there)

    def take_turn(self):
        self.hunger += 1
        super().take_turn()
        if self.hunger >= self.starvation:
            pass  # Try self.die().
