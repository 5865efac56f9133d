from wator import Shark, Tuna


class Egg(Tuna):
    """Lies still."""

    color = "#ffe9c4"
    gestation = None
    sprite = """
        ..####..
        .#ll###.
        #ll#####
        #l##dd##
        ###ddk##
        ###dd###
        .######.
        ..####..
    """

    def act(self):
        pass


class Raider(Shark):
    """Circles for a while, and then goes for the nearest prey."""

    color = "#ff6b6b"
    gestation = None
    starvation = None

    def act(self):
        prey = self.nearest(Tuna, 12)
        if self.lifetime < 20:
            self.turn_right()
            if self.is_empty(self.ahead()):
                self.move(self.ahead())
        elif prey and self.ok_to_move(self.neighbor(self.direction_to(prey))):
            self.move(self.neighbor(self.direction_to(prey)))
        else:
            super().act()
