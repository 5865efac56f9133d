"""The limits on a contest's entrant that only show while it swims."""

from typing import ClassVar

from wator.engine.offsets import cols_of, rows_of
from wator.model.fish import Fish
from wator.model.fish.location import START, Location
from wator.model.fish.registry import holding_back
from wator.model.species.traits import settings_of
from wator.model.species.user_code import built_in_parent

TOO_FAR = "an entrant moves at most one cell in a turn"
TOO_FAR_HERE = "in this arena an entrant moves at most {} cells in a turn, and only onward"
TOUCHING = "an entrant may look at another fish, but not change it"
ARENAS_WORK = "an entrant senses, remembers, turns and moves, and the arena does the rest"
NOT_PREY = "an entrant may eat only prey"
CHANGE_THE_OCEAN = ("jump", "build_rock", "remove_rock")

with holding_back():  # it is no species

    class Refereed(Fish):
        """It goes after an entrant's own class among the bases, and so just before Fish."""

        _longest_move: ClassVar[int]
        _too_far: ClassVar[str]
        _may_change_the_ocean: ClassVar[bool]
        _may_change_layers: ClassVar[bool]

        def swim_to(self, there: Location, leave_newborn: bool = False) -> None:
            if there != self._location:
                far = max(abs(rows_of(there._code)), abs(cols_of(there._code)))
                here = self._location._code
                so_far = max(abs(rows_of(here)), abs(cols_of(here)))
                if far > self._longest_move or far <= so_far:  # a darter may go a cell at a time
                    raise ValueError(self._too_far)
            super().swim_to(there, leave_newborn)

        def eat(self, there: Location) -> bool:
            if self.is_shark(there) and self.is_elsewhere(there):
                raise ValueError(NOT_PREY)
            return super().eat(there)

        def _check_changing_the_ocean(self) -> None:
            if not self._may_change_the_ocean:
                raise ValueError(ARENAS_WORK)
            super()._check_changing_the_ocean()

        def _check_change_at(self, there: Location) -> None:
            """Where its turn began there is only itself, or its newborn."""
            if there != START:
                raise ValueError(TOUCHING)

        def _check_layer_change_at(self, there: Location) -> None:
            """One that may change a layer in any cell may still not change a fish there."""
            if self._may_change_layers:
                super()._check_change_at(there)
            else:
                self._check_change_at(there)


def life_settings(species: type[Fish]) -> list[str]:
    """Those of breeding and dying, which are the arena's to give."""
    return [name for name, setting in settings_of(species).items() if setting.is_life]


def with_referee(
    written: type[Fish],
    keeps_color: bool = True,
    longest_move: int = 1,
    allowed: tuple[str, ...] = (),
) -> type[Fish]:
    """The same species under the same name, held to these limits, but for the `allowed` words.

    Its life is that of the built-in species that it extends, until an ocean gives it another.
    """
    body: dict[str, object] = {"__module__": written.__module__, "__doc__": written.__doc__}
    body["_longest_move"] = longest_move
    body["_too_far"] = TOO_FAR if longest_move == 1 else TOO_FAR_HERE.format(longest_move)
    body["_may_change_the_ocean"] = any(word in allowed for word in CHANGE_THE_OCEAN)
    body["_may_change_layers"] = "Layer" in allowed
    parent = built_in_parent(written)
    for name in set(life_settings(written)) & set(life_settings(parent)) - set(allowed):
        body[name] = getattr(parent, name)
    if keeps_color and vars(written).get("color"):
        body["color"] = vars(written)["color"]
    with holding_back():
        species = type(written.__name__, (written, Refereed), body)
    for name in ("_defined_at", "_scope"):  # so that a mistake points at the student's file
        setattr(species, name, getattr(written, name))
    return species
