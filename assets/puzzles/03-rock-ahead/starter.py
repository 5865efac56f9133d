from wator import Tuna


class Finn(Tuna):
    color = "#7dff9b"

    def act(self):
        # Here, look for a rock.
        self.move(self.ahead())
