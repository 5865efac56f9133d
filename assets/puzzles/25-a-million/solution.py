from wator import Tuna


class Darwin(Tuna):
    color = "#8080a0"
    shade = 0.5

    def born(self, parent):
        self.shade = parent.shade + self.gauss(0, 0.1)

    def act(self):
        light = int(255 * min(1, max(0, self.shade)))
        self.color = (light, light, 160)
        super().act()
