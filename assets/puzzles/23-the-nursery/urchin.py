from wator import Shark


class Urchin(Shark):
    """Never moves, and eats every fish beside it."""

    color = "#e070ff"
    gestation = None
    starvation = None
    sprite = """
        .....l.....
        .l...#...l.
        ..#..#..#..
        ...#####...
        ...#ddd#...
        l###drd###l
        ...#ddd#...
        ...#####...
        ..#..#..#..
        .l...#...l.
        .....l.....
    """

    def act(self):
        for there in self.prey_neighbors():
            self.eat(there)
