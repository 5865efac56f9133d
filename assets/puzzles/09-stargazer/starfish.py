from wator import Tuna


class Starfish(Tuna):
    """Sits still, and is eaten."""

    color = "#ffd23f"
    gestation = None
    sprite = """
        .....#.....
        ....###....
        ....#l#....
        #####l#####
        .##lllll##.
        ..###l###..
        ...#l#l#...
        ..###.###..
        ..##...##..
    """

    def act(self):
        pass
