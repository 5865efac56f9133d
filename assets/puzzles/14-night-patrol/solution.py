from wator import Tuna


class Scan(Tuna):
    color = "#ff9ecb"
    go_right = True

    def act(self):
        if self.is_rock(self.ahead()):
            if self.go_right:
                self.move(self.right())
                self.turn_right()
            else:
                self.move(self.left())
                self.turn_left()
            self.go_right = not self.go_right
        else:
            self.move(self.ahead())
