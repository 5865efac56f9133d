from wator import ForwardFish


class MyReversingForwardFish(ForwardFish):
    """A forward fish that does not get stuck."""

    def move(self, there):
        # If there == self.location, it is stuck.
        super().move(there)
