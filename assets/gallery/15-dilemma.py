from wator import Setting, Tuna


class Wrasse:
    """Deals with its neighbors, then copies whoever scored best.

    This is Nowak and May's prisoner's dilemma, from 1992.
    """

    score = 0.0
    cheated = False

    def act(self):
        best, should_cheat = self.score, self.cheated
        for there in self.around():
            other = self.fish_at(there)
            if isinstance(other, Wrasse) and other.score > best:
                best, should_cheat = other.score, other.cheated
        if should_cheat:
            self.become(CheatWrasse)
        else:
            self.become(FairWrasse)


class FairWrasse(Wrasse, Tuna):
    """Scores 1 for each fair neighbor, and 1 for itself."""

    color = "#2a8fe0"

    def before_step(self):  # all of them score before any copies
        self.score = self.count_around(FairWrasse) + 1
        self.cheated = False


class CheatWrasse(Wrasse, Tuna):
    """Scores more from a fair neighbor, but nothing from a cheat."""

    color = "#ff6b57"
    temptation = Setting(1.9, low=0, help="Score for cheating")

    def before_step(self):
        self.score = self.count_around(FairWrasse) * self.temptation
        self.cheated = True
