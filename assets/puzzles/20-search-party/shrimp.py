from wator import Tuna


class Shrimp(Tuna):
    """Sits still, and is eaten."""

    color = "#ff9d8a"
    gestation = None
    sprite = """
        .........l..
        .......l..l.
        ...#####.l..
        ..##l#l#k#..
        .##l#l####..
        .##..d.d....
        .#d.d.d.....
        ..#d........
        ..ldl.......
    """

    def act(self):
        pass
