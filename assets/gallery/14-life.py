from wator import Tuna


class DarkJelly(Tuna):
    """Lights up if exactly three of the eight around it glow.

    This is Conway's Game of Life, from 1970.
    """

    color = "#1f5180"
    glowing = 0

    def before_step(self):  # all of them count before any changes
        self.glowing = self.count_around(GlowJelly)

    def act(self):
        if self.glowing == 3:
            self.become(GlowJelly)

    sprite = """
        .....
        .....
        ..#..
        .....
        .....
    """


class GlowJelly(DarkJelly):
    """Goes dark unless two or three of those around it glow."""

    color = "#5cffb0"

    def act(self):
        if self.glowing not in (2, 3):
            self.become(DarkJelly)

    sprite = """
        .###.
        #lll#
        #lwl#
        #lll#
        .###.
    """
