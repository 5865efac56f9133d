from wator import Direction, Setting, Tuna


class SpinyLobster(Tuna):
    """Marches east in single file, as fast as there is room for.

    This is Nagel and Schreckenberg's traffic, from 1992.
    """

    color = "#ff5340"
    gestation = None
    speed = 0
    top_speed = Setting(5, low=1, high=12, help="Cells in a step")
    dawdling = Setting(0.25, low=0, high=1, help="Chance to slow")

    def __init__(self):
        self.direction = Direction.EAST

    def before_step(self):  # all of them look before any moves
        self.speed = min(self.speed + 1, self.top_speed)
        for distance in range(1, self.speed + 1):
            if not self.is_empty(self.ahead(distance)):
                self.speed = distance - 1
                break
        if self.speed > 0 and self.chance(self.dawdling):
            self.speed -= 1

    def act(self):
        if self.is_empty(self.ahead(self.speed)):
            self.move(self.ahead(self.speed))
        pace = self.speed / self.top_speed  # from red to green
        self.color = (255 - 165 * pace, 80 + 175 * pace, 100)

    sprite = """
        ......###
        ...d.d#..
        #.####k..
        ##lllll..
        #.####k..
        ...d.d#..
        ......###
    """
