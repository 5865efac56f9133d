from wator import Tuna


class Snail(Tuna):
    """Sits still, and is eaten."""

    color = "#ffc46b"
    gestation = None
    sprite = """
        ...####.....
        ..#dddd#.k.k
        .#d####d#l.l
        .#d#dd#d#.l.
        .#d#d##d#ll.
        .#d#ddd#.ll.
        ..######lll.
        llllllllll..
    """

    def act(self):
        pass
