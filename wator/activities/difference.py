"""Where a species does not swim as the answer does, in words and in pictures."""

from typing import NamedTuple

from wator.activities.cases import Case, Picture, fish_in
from wator.files.scenario import Settings
from wator.model.fish.direction import Direction
from wator.model.ocean.odds import Odds
from wator.model.ocean.text_picture import ARROWS, picture_of

Outcomes = Odds[Picture]

MOST_SHOWN = 4


class Strip(NamedTuple):
    """A heading, and pictures side by side, each with a caption."""

    heading: str
    pictures: list[tuple[Picture, str]]


class Difference(NamedTuple):
    case: Case
    step: int  # how many steps went right first
    before: Picture
    expected: Outcomes
    got: Outcomes
    error: str = ""  # if the turn did not end at all

    @property
    def summary(self) -> str:
        if self.error:
            return self.error
        when = f"In step {self.step + 1}, your" if self.step else "Your"
        worst = self._differing()[0]
        deed = self._deed(worst)
        if worst in self.expected:
            got = _percent(self.got, worst)
            wanted = _percent(self.expected, worst)
            return f"{when} fish {deed} {got} of the time, not {wanted}."
        missed = max(self.expected, key=lambda p: self.expected[p] - self.got.get(p, 0))
        if len(self.expected) == 1 and self._deed(missed) != deed:
            return f"{when} fish {deed}, but the right one {self._deed(missed)}."
        return f"{when} fish {deed}, which the right one never does here."

    @property
    def edges(self) -> str:
        return "The edges wrap around." if self.case.wrap else "The edges are walls."

    def strips(self) -> list[Strip]:
        before = [(self.before, f"after step {self.step}" if self.step else "")]
        start = [(self.case.picture, "at first")] if self.step else []
        strips = [Strip("Before", start + before), self._strip("Expected", self.expected)]
        return strips if self.error else [*strips, self._strip("Got", self.got)]

    def as_text(self) -> str:
        lines = [self.summary, self.edges + " The arrow is your fish, # rock, T tuna, S shark."]
        for heading, pictures in self.strips():
            blocks = [[*map(" ".join, picture), caption] for picture, caption in pictures]
            width = max(len(line) for block in blocks for line in block) + 4
            rows = ["".join(part.ljust(width) for part in row) for row in zip(*blocks, strict=True)]
            lines += ["", f"{heading}:", *(f"    {row}".rstrip() for row in rows if row.strip())]
        return "\n".join(lines)

    def settings(self, species: str) -> Settings:
        """The case as an ocean, for a species that has been loaded."""
        words = {arrow: species + arrow for arrow in ARROWS} | {"T": "Tuna^", "S": "Shark^"}
        picture = picture_of([[words.get(mark, mark) for mark in row] for row in self.case.picture])
        fields = {"picture": picture, "wrap": self.case.wrap, "moves_only": True}
        return Settings.of(fields | {"species": {species: {"count": 0}}})

    def _differing(self) -> list[Picture]:
        """What should never happen comes first, and then what is furthest off."""

        def rank(picture: Picture) -> tuple[bool, float]:
            gap = abs(self.expected.get(picture, 0) - self.got.get(picture, 0))
            return picture in self.expected, -round(gap, 6)

        return sorted(sorted(self.expected | self.got), key=rank)

    def _strip(self, heading: str, outcomes: Outcomes) -> Strip:
        shown = [picture for picture in self._differing() if picture in outcomes][:MOST_SHOWN]
        is_certain = len(self.expected) == 1 and len(self.got) <= 1
        more = f" ({len(shown)} of {len(outcomes)})" if len(shown) < len(outcomes) else ""
        captions = ["" if is_certain else _percent(outcomes, picture) for picture in shown]
        return Strip(heading + more, list(zip(shown, captions, strict=True)))

    def _deed(self, after: Picture) -> str:
        start = fish_in(self.before)
        end = fish_in(after)
        if not (start and end):
            return "disappears"
        moves = []
        for axis, size, names in (
            (0, len(after), ("north", "south")),
            (1, len(after[0]), ("west", "east")),
        ):
            far = end[:2][axis] - start[:2][axis]
            if self.case.wrap:
                far = (far + size // 2) % size - size // 2
            if far:
                moves.append(f"{abs(far)} {names[far > 0]}")
        facing = Direction(ARROWS.index(end[2])).name.lower()
        way = f"goes {', '.join(moves)}" if moves else "stays"
        return f"{way} and faces {facing}"


def _percent(outcomes: Outcomes, picture: Picture) -> str:
    chance = 100 * outcomes.get(picture, 0)
    if outcomes.is_sampled:
        rounded = float(f"{chance:.2g}")  # through a float, or 100 would show as 1e+02
        return f"about {rounded:g}%"
    return f"{chance:.3g}%"
