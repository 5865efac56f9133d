"""The limits on a contest's entrant that only show while it swims."""

from wator.engine.offsets import cols_of, rows_of
from wator.model.fish import Fish
from wator.model.fish.location import START, Location
from wator.model.fish.registry import holding_back

TOO_FAR = "an entrant moves at most one cell in a turn"
TOUCHING = "an entrant may look at another fish, but not change it"
ARENAS_WORK = "an entrant senses, remembers, turns and moves, and the arena does the rest"
NOT_PREY = "an entrant may eat only prey"

with holding_back():  # it is no species

    class Refereed(Fish):
        """It goes after an entrant's own class among the bases, and so just before Fish."""

        def swim_to(self, there: Location, leave_newborn: bool = False) -> None:
            if there != self._location:
                far = max(abs(rows_of(there._code)), abs(cols_of(there._code)))
                if far > 1 or self._location != START:
                    raise ValueError(TOO_FAR)
            super().swim_to(there, leave_newborn)

        def eat(self, there: Location) -> bool:
            if self.is_shark(there) and self.is_elsewhere(there):
                raise ValueError(NOT_PREY)
            return super().eat(there)

        def _check_changing_the_ocean(self) -> None:
            raise ValueError(ARENAS_WORK)

        def _check_change_at(self, there: Location) -> None:
            """Where its turn began there is only itself, or its newborn."""
            if there != START:
                raise ValueError(TOUCHING)


def with_referee(written: type[Fish], keeps_color: bool = True) -> type[Fish]:
    """The same species under the same name, held to these limits."""
    body = {"__module__": written.__module__, "__doc__": written.__doc__}
    if keeps_color and vars(written).get("color"):
        body["color"] = vars(written)["color"]
    with holding_back():
        species = type(written.__name__, (written, Refereed), body)
    for name in ("_defined_at", "_scope"):  # so that a mistake points at the student's file
        setattr(species, name, getattr(written, name))
    return species
