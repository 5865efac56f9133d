"""Fish that mostly stay where they are."""

from wator.model.fish.basic import BasicFish
from wator.model.fish.location import Location

MOVE_CHANCE = 1 / 5


class SlowFish(BasicFish):
    """Moves as a BasicFish one turn in five; otherwise it stays, without turning.

    . ? .
    ? ^ ?    stays 80%
    . . .
    """

    color = "#bb9cff"

    def next_location(self) -> Location:
        return super().next_location() if self.chance(MOVE_CHANCE) else self.location


class TurningSlowFish(SlowFish):
    """A SlowFish that may turn left (1/4) or right (1/4) whenever it stays in its cell.

    ^    stays as    <  25%    ^  50%    >  25%

    It turns when it is blocked as well as when it is slow. A watcher cannot tell those two apart,
    and a fish in a dead end can get out only by turning.
    """

    color = "#7747f9"

    def move(self, there: Location) -> None:
        if there == self.location:
            self.maybe_turn(left=1 / 4, right=1 / 4)
        super().move(there)


class SlowTurningFish(BasicFish):
    """Turns left (3/10) or right (3/10); then, one turn in five, moves ahead if it can.

    . ? .
    ? ^ ?    stays 80%, but may have turned
    . . .

    It does not extend SlowFish, whose one rule is to move as a BasicFish now and then. This fish
    never does: it steers before it moves, and only goes straight. They share a number, not a way
    of swimming, so a change to SlowFish should not change it.
    """

    color = "#f0a9b1"

    def act(self) -> None:
        self.maybe_turn(left=3 / 10, right=3 / 10)
        self.move(self.next_location() if self.chance(MOVE_CHANCE) else self.location)

    def find_move_locs(self) -> list[Location]:
        return [self.ahead()]
