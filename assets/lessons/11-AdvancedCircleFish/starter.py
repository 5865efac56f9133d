from wator import CircleFish


class MyAdvancedCircleFish(CircleFish):
    """A fish that remembers its last move."""

    # Each fish remembers its own value of this.
    just_went_ahead = False

    def find_move_locs(self):
        return super().find_move_locs()

    def move(self, there):
        super().move(there)
