from wator import BasicFish


class MySchoolFish(BasicFish):
    """Each fish follows a neighbor, and a school forms."""

    def act(self):
        # Try self.around(), self.is_kin(...) and
        # self.direction = self.direction_of(...).
        if self.is_empty(self.ahead()):
            self.move(self.ahead())
