from wator import BasicFish


class SchoolFish(BasicFish):
    """Faces as one of the kin around it does, and then goes ahead if it can."""

    def act(self):
        kin = [there for there in self.around() if self.is_kin(there)]
        if kin:
            self.direction = self.direction_of(self.choose(kin))
        if self.is_empty(self.ahead()):
            self.move(self.ahead())
