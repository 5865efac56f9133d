"""The values that a timeline is kept in."""

from operator import attrgetter
from typing import NamedTuple

from wator.model.ocean.ocean import Ocean
from wator.simulation.edits import Edit


class Moment(NamedTuple):
    """A point on the timeline: after so many steps and so many edits."""

    step: int
    edits: int


class Keyframe(NamedTuple):
    moment: Moment
    ocean: Ocean

    @property
    def nbytes(self) -> int:
        return self.ocean.nbytes


class Bookmark(NamedTuple):
    """A whole timeline, and a step on it. Any timeline can become this one again."""

    step: int
    first_step: int
    end: int
    edits: tuple[Edit, ...]
    edited_steps: tuple[int, ...]
    forgotten: int
    keyframes: tuple[Keyframe, ...]  # the first, and perhaps some that save replaying
    live_ocean: Ocean | None  # in their place, where rewind is off

    @property
    def oceans(self) -> list[Ocean]:
        """Those that it keeps in memory, earliest first."""
        kept = [keyframe.ocean for keyframe in self.keyframes]
        return kept if self.live_ocean is None else [self.live_ocean]


BY_MOMENT = attrgetter("moment")


def in_order(keyframes: list[Keyframe]) -> list[Keyframe]:
    """One for each moment: the first that is given."""
    return sorted({each.moment: each for each in reversed(keyframes)}.values(), key=BY_MOMENT)
