from wator import Tuna


class Echo(Tuna):
    color = "#8ff0e0"
    go_left = False

    def act(self):
        if self.is_rock(self.ahead()):
            if self.go_left:
                self.turn_left()
            else:
                self.turn_right()
        elif self.is_empty(self.left()):
            self.go_left = True
        elif self.is_empty(self.right()):
            self.go_left = False
        self.move(self.ahead())
