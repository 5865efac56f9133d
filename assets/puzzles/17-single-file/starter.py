from wator import Tuna


class Sardine(Tuna):
    color = "#cfe8ff"

    def act(self):
        for there in [self.ahead(), self.left(), self.right()]:
            if self.is_empty(there):
                self.move(there)
                return
