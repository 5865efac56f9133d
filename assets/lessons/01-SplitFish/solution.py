from wator import BasicFish


class SplitFish(BasicFish):
    """Swims as a BasicFish does, whose next_location is split already."""

    must_use = ("find_move_locs",)
