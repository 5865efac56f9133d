from wator import Tuna


class Minnow(Tuna):
    color = "#d59bff"

    def act(self):
        if self.is_empty(self.left()):
            self.move(self.left())
        elif self.is_empty(self.ahead()):
            self.move(self.ahead())
        elif self.is_empty(self.right()):
            self.move(self.right())
        else:
            self.move(self.behind())
