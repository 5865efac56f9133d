"""Where a species does not swim as the answer does: by how much, in words and in pictures."""

from collections import defaultdict
from typing import NamedTuple

from wator.activities.cases import Case
from wator.activities.pictures import (
    KIN,
    SHARK,
    TUNA,
    Picture,
    deeds,
    facing,
    fish_in,
    is_kin,
    newborns,
    parts_of,
    things_in,
    way_between,
    word_at,
)
from wator.activities.tank import Outcomes
from wator.files.scenario import Settings
from wator.model.ocean.odds import Odds
from wator.model.ocean.text_picture import ROCK_MARK

Event = Picture | str  # one outcome, or all those in which the fish does something, as "stays"

MOST_SHOWN = 4


def events_in(before: Picture, outcomes: Outcomes, wrap: bool) -> Odds[Event]:
    """A chance that is spread over many outcomes may be wrong though each of them is close."""
    events: dict[Event, float] = defaultdict(float)
    for after, chance in outcomes.items():
        done = deeds(before, after, wrap)
        moves = ["moves"] if done[0].startswith("goes") else []
        events[after] += chance
        for event in (*moves, *done):
            events[event] += chance
    return Odds(events, outcomes.runs)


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
    shows_chances: bool = True  # not if they are for the student to choose
    told: str = ""  # in place of the usual words
    hint: str = ""  # the likely cause
    life: tuple[int, int] = (0, 0)  # the right fish's age and hunger in `before`
    own_life: tuple[int, int] | None = None  # the student's fish's
    is_offspring: bool = False  # whether the fish was born during the case

    @property
    def summary(self) -> str:
        return self.error or f"{self.hint} {self.told or self._what_differs()}".strip()

    def _what_differs(self) -> str:
        whose = "fish's offspring" if self.is_offspring else "fish"
        fish = f"{self._when()} {whose}"
        worst = self._differing()[0]
        if worst in self.expected:
            return f"{fish} {self._wrong_chance(worst)}."
        alike = self._in_place_of(worst)
        is_detailed = self._deed(worst) in map(self._deed, self.expected)
        deed = self._deed(worst, is_detailed)
        rivals = {self._deed(each, is_detailed) for each in alike}
        if len(rivals) > 1 or deed in rivals:
            return f"{fish} {deed}, which the right one never does here."
        if len(alike) == len(self.expected):
            return f"{fish} {deed}, but the right one {rivals.pop()}."
        return f"{fish} {deed}, when the right one {rivals.pop()}."

    def _in_place_of(self, wrong: Picture) -> list[Picture]:
        """The right outcomes that a wrong one most likely takes the place of."""
        missing = [each for each in self.expected if each not in self.got]
        candidates = missing if missing and not self.got.is_sampled else list(self.expected)
        in_same_cell = [each for each in candidates if fish_in(each) == fish_in(wrong)]
        return in_same_cell or candidates

    def _when(self) -> str:
        if self.step:
            return f"In step {self.step + 1}, your"
        return f"With {self._life}, your" if self._life else "Your"

    @property
    def _life(self) -> str:
        life = {"age": self.case.age, "hunger": self.case.hunger}
        return " and ".join(f"{name} {value}" for name, value in life.items() if value)

    def _wrong_chance(self, worst: Picture) -> str:
        expected = events_in(self.before, self.expected, self.case.wrap)
        got = events_in(self.before, self.got, self.case.wrap)
        events: list[Event] = [worst, *sorted(e for e in expected if isinstance(e, str))]
        if not self.shows_chances:
            events = [each for each in events[1:] if not str(each).startswith("faces")]

        def rank(event: Event) -> tuple[float, bool]:
            """Of two that are as far off, what it never does tells more."""
            return round(abs(expected[event] - got.get(event, 0)), 6), event not in got

        event = max(events, key=rank)
        if isinstance(event, str):
            deed = event
        else:
            is_shared = sum(self._deed(each) == self._deed(event) for each in self.expected) > 1
            deed = self._deed(event, is_detailed=is_shared)
        how_often = f"{percent(got.get(event, 0), got.is_sampled)} of the time"
        return f"{deed} {how_often}, not {percent(expected[event])}"

    def _deed(self, after: Picture, is_detailed: bool = False) -> str:
        """With `is_detailed`, it tells of each newborn."""
        *first, last = deeds(self.before, after, self.case.wrap)
        deed = f"{', '.join(first)} and {last}" if first else last
        start = fish_in(self.before)
        assert start
        places = []
        for cell in newborns(self.before, after) if is_detailed else ():
            way = way_between(start, cell, after, self.case.wrap) or "in its old cell"
            places.append(f"a newborn {way}, facing {facing(word_at(after, cell))}")
        return f"{deed} ({'; '.join(places)})" if places else deed

    @property
    def edges(self) -> str:
        return "The edges wrap around." if self.case.wrap else "The edges are walls."

    @property
    def has_kin(self) -> bool:
        pictures = self.case.picture, self.before, *self.expected, *self.got
        return any(is_kin(word) for picture in pictures for _, word in things_in(picture))

    def strips(self) -> list[Strip]:
        life = self._life.replace(" and", ",")
        before = [(self.before, f"after step {self.step}" if self.step else life)]
        start = [(self.case.picture, f"at first {life}".strip())] if self.step else []
        strips = [Strip("Before", start + before), self._strip("Expected", self.expected)]
        return strips if self.error else [*strips, self._strip("Got", self.got)]

    def as_text(self) -> str:
        kin = f" {KIN} its own kind," if self.has_kin else ""
        key = f"The arrow is your fish,{kin} # rock, T tuna, S shark."
        lines = [self.summary, f"{self.edges} {key}"]
        for heading, pictures in self.strips():
            blocks = [[*_lines_of(picture), caption] for picture, caption in pictures]
            width = max(len(line) for block in blocks for line in block) + 4
            rows = ["".join(part.ljust(width) for part in row) for row in zip(*blocks, strict=True)]
            lines += ["", f"{heading}:", *(f"    {row}".rstrip() for row in rows if row.strip())]
        return "\n".join(lines)

    def settings(self, species: str) -> Settings:
        """The case as an ocean, for a species that has been loaded."""
        case = self.case
        names = {"": species, KIN: species, TUNA: "Tuna", SHARK: "Shark"}
        rocks = []
        fish = []
        for (row, col), word in things_in(case.picture):
            name = parts_of(word)[0]
            if name == ROCK_MARK:
                rocks.append((row, col))
                continue
            life = {} if name else {"age": case.age, "hunger": case.hunger}
            place = {"row": row, "col": col, "direction": facing(word)}
            fish.append({"species": names.get(name, name), **place, **life})
        size = {"rows": len(case.picture), "cols": len(case.picture[0]), "wrap": case.wrap}
        layout = {"rocks": rocks, "fish": fish, "species": {species: {"count": 0}}}
        return Settings.of(size | layout)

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
        captions = [percent(outcomes[picture], outcomes.is_sampled) for picture in shown]
        if is_certain or not self.shows_chances:
            captions = [""] * len(shown)
        return Strip(heading + more, list(zip(shown, captions, strict=True)))


def _lines_of(picture: Picture) -> list[str]:
    """Each column is as wide as its longest word."""
    widths = [max(map(len, column)) for column in zip(*picture, strict=True)]
    return [" ".join(map(str.ljust, words, widths)).rstrip() for words in picture]


def percent(chance: float, is_sampled: bool = False) -> str:
    if is_sampled:
        rounded = float(f"{100 * chance:.2g}")  # through a float, or 100 would show as 1e+02
        return f"about {rounded:g}%"
    return f"{100 * chance:.3g}%"
