"""The test plan: small tanks, in groups, and how a tank can be made smaller."""

from collections.abc import Iterator
from itertools import product
from random import Random
from typing import NamedTuple

from wator.activities.pictures import (
    KIN,
    SHARK,
    TUNA,
    Cell,
    Picture,
    drawn,
    fish_in,
    is_yours,
    parts_of,
    things_in,
    with_word,
    word_for,
)
from wator.activities.senses import LEAST_REACH, Senses
from wator.model.ocean.text_picture import ARROWS, ROCK_MARK, WATER_MARK

OPEN_WATER = "in open water"
WALLS = "at walls"
SEAM = "across the seam"
OBSTACLE = "near one obstacle"
SURROUNDED = "when surrounded"
CROWD = "in a crowd"
OWN_KIND = "beside its own kind"
LIFE = "through a whole life"
GROUPS = OPEN_WATER, WALLS, SEAM, OBSTACLE, SURROUNDED, CROWD, OWN_KIND, LIFE

ROWS, COLS = 7, 8  # not a square, so that mixing up rows and columns shows
MIDDLE = 3, 3
SMALL = 3, 4  # rows and columns of a tank in which a fish is often blocked
LARGEST_SIDE = 70
STEPS = 4
MANY_STEPS = 30
MOST_STEPS = 1100
CROWDS = 30
MORE = 4  # times as many crowds, for a species that has more to tell apart


class Case(NamedTuple):
    group: str
    picture: Picture
    steps: int = 1
    wrap: bool = False
    age: int = 0  # of the fish under test, at first
    hunger: int = 0
    all_swim: bool = False  # whether its kin and newborns take turns too. No other fish does.

    @property
    def is_long(self) -> bool:
        """Its newborns are then taken out, or they would fill the tank."""
        return self.steps >= MANY_STEPS and not self.all_swim


class Life(NamedTuple):
    """The answer's."""

    gestation: int  # 0 for never
    starvation: int
    others: tuple[str, ...]  # the species that it names, besides tuna and sharks


def plan(senses: Senses, life: Life) -> list[Case]:
    """The plainest cases of each group come first. It is the same every time."""
    planner = _Planner(senses, life)
    parts = planner.alone, planner.among_others, planner.among_kin, planner.through_life
    return [case for part in parts for case in part()]


class _Planner:
    def __init__(self, senses: Senses, life: Life) -> None:
        self._senses = senses
        self._life = life
        self._arrows = ARROWS if senses.sees_others else ARROWS[0]
        self._names = TUNA, SHARK, *life.others
        self._things = [ROCK_MARK, *(word_for(name, ARROWS[0]) for name in self._names)]
        self._kin = [KIN + arrow for arrow in ARROWS]
        self._crowds = CROWDS * (MORE if senses.tells_apart else 1)

    def alone(self) -> Iterator[Case]:
        row, col = MIDDLE
        corners = list(product((0, ROWS - 1), (0, COLS - 1)))
        edges = (0, col), (ROWS - 1, col), (row, 0), (row, COLS - 1)
        for arrow in ">v<^":
            yield Case(OPEN_WATER, _usual({MIDDLE: arrow}), STEPS)
            for cell in (*edges, *corners):
                yield Case(WALLS, _usual({cell: arrow}), steps=2)
            for cell in corners:
                yield Case(SEAM, _usual({cell: arrow}), wrap=True)
        yield Case(SEAM, _usual({(0, COLS - 2): ">"}), STEPS, wrap=True)
        if self._senses.knows_place:
            side = min(max(self._senses.knows_place, COLS) + LEAST_REACH, LARGEST_SIDE)
            for place, arrow in product(range(side), ARROWS):
                picture = drawn(side, side + 1, {(place, side - place): arrow})
                yield Case(OPEN_WATER, picture)

    def among_others(self) -> Iterator[Case]:
        yield from self._near_one(OBSTACLE, self._things)
        for arrow, thing in zip(ARROWS * len(self._things), self._things * 3, strict=False):
            yield Case(SURROUNDED, _surrounded(arrow, thing), steps=2)
        turned = [word_for(name, arrow) for name in self._names for arrow in self._arrows]
        things = [ROCK_MARK] * len(self._arrows) + turned
        yield from self._in_crowds(CROWD, things, self._crowds, steps=2)

    def among_kin(self) -> Iterator[Case]:
        yield from self._near_one(OWN_KIND, self._kin[: len(self._arrows)])
        for arrow, kin in zip(ARROWS, reversed(self._kin), strict=True):
            yield Case(OWN_KIND, _surrounded(arrow, kin))
        yield from self._in_crowds(OWN_KIND, self._kin * 2 + self._things, self._crowds // 2)
        dice = Random(OWN_KIND)
        for number in range(8 if self._senses.remembers or self._senses.sees_others else 2):
            rows, cols = SMALL if number % 2 else (5, 6)
            first, *others = dice.sample(list(product(range(rows), range(cols))), 2 + number % 2)
            words = {cell: dice.choice(self._kin) for cell in others} | {first: dice.choice(ARROWS)}
            yield Case(OWN_KIND, drawn(rows, cols, words), STEPS, all_swim=True)

    def through_life(self) -> Iterator[Case]:
        gestation, starvation, _ = self._life
        senses = self._senses
        open_water = _usual({MIDDLE: ">"})
        ages = sorted({max(gestation - less, 0) for less in (0, 1, 2)})
        hungers = sorted({max(starvation - less, 0) for less in (1, 2, starvation)})
        for age, hunger in product(ages, hungers):
            yield Case(LIFE, open_water, age=age, hunger=hunger)
            for thing in (ROCK_MARK, TUNA):
                yield Case(LIFE, _surrounded(">", thing), steps=2, age=age, hunger=hunger)
        if senses.reads_life:
            ages = [*range(gestation + 1), *[max(gestation - 1, 0)] * gestation]
            hungers = list(range(max(starvation, 1)))
            for age in range(gestation + 1):
                yield Case(LIFE, open_water, age=age)
            for hunger in hungers:
                yield Case(LIFE, open_water, hunger=hunger)
        dice = Random(LIFE)
        things = self._things + self._kin[:1]
        for case in self._in_crowds(LIFE, things, self._crowds // 2):
            yield case._replace(age=dice.choice(ages), hunger=dice.choice(hungers))
        yield from self._long_lives()
        families = 1 + 3 * senses.remembers + 4 * senses.faces_newborns
        for number in range(families if gestation else 0):
            picture = drawn(*SMALL, {(1, number % 3): ARROWS[number % 4]})
            age = max(gestation - 1 - number % 4, 0)
            yield Case(LIFE, picture, steps=12, age=age, all_swim=True)

    def _long_lives(self) -> Iterator[Case]:
        """From birth, so that they also hold for a fish that counts its hunger in its own way."""
        senses = self._senses
        steps = min(max(MANY_STEPS, senses.counts_to + MANY_STEPS // 2), MOST_STEPS)
        yield Case(LIFE, _usual({MIDDLE: ">"}), steps, wrap=True)
        yield Case(LIFE, drawn(*SMALL, {(1, 1): "^"}), steps)
        yield Case(LIFE, _surrounded("<", ROCK_MARK), MANY_STEPS)
        if self._life.starvation:
            dice = Random(0)
            steps = min(2 * self._life.starvation + 2, MOST_STEPS)
            for number in range(CROWDS if senses.counts_to else STEPS):
                cells = dice.sample(list(product(range(4), range(5))), 2 + number % 5)
                words = dict.fromkeys(cells, TUNA) | {cells[0]: dice.choice(ARROWS)}
                age = dice.randrange(self._life.gestation + 1)
                yield Case(LIFE, drawn(4, 5, words), steps, age=age)

    def _near_one(self, group: str, things: list[str]) -> Iterator[Case]:
        """Each thing in each cell nearby. Further off, only straight and diagonal lines."""
        reach = self._senses.reach + self._senses.tells_apart  # so that seeing too far shows
        middle = max(reach, MIDDLE[0])
        span = range(-reach, reach + 1)
        offsets = sorted(product(span, span), key=_distance)
        for number, (south, east) in enumerate(offsets[1:]):
            is_in_line = south * east == 0 or abs(south) == abs(east)
            if not is_in_line and _distance((south, east)) > 2 * LEAST_REACH + 1:
                continue
            is_next_to_it = max(abs(south), abs(east)) == 1
            needs_all = is_next_to_it or self._senses.tells_apart
            for thing in things if needs_all else [things[number % len(things)]]:
                words = {(middle, middle): ">", (middle + south, middle + east): thing}
                yield Case(group, drawn(2 * middle + 1, 2 * middle + 2, words))

    def _in_crowds(
        self, group: str, things: list[str], count: int, steps: int = 1
    ) -> Iterator[Case]:
        """From nearly empty to nearly full, and from all one thing to all sorts."""
        dice = Random(group)
        reach = self._senses.reach
        for number in range(count):
            is_wide = reach > MIDDLE[0] and number % 2
            rows, cols = (2 * reach + 1, 2 * reach + 2) if is_wide else (ROWS, COLS)
            cells = list(product(range(rows), range(cols)))
            share = dice.random() ** 3 / 2 if is_wide else dice.uniform(0.1, 0.8)
            chosen = dice.choices(things, k=dice.choice((1, 2, 9, 9)))
            words = {cell: dice.choice(chosen) for cell in cells if dice.random() < share}
            words[dice.choice(cells)] = dice.choice(ARROWS)
            is_ready = self._senses.reads_life and number % 2
            age = self._life.gestation if is_ready else 0
            yield Case(group, drawn(rows, cols, words), steps, number % 3 == 0, age)


def _distance(offset: Cell) -> int:
    return abs(offset[0]) + abs(offset[1])


def _usual(words: dict[Cell, str]) -> Picture:
    return drawn(ROWS, COLS, words)


def _surrounded(arrow: str, thing: str) -> Picture:
    row, col = MIDDLE
    around = product(range(row - 1, row + 2), range(col - 1, col + 2))
    return _usual(dict.fromkeys(around, thing) | {MIDDLE: arrow})


def simpler(case: Case) -> Iterator[Case]:
    """Cases that are a little simpler. Rock is simpler than a fish: it stays put in any ocean."""
    picture = case.picture
    if case.all_swim:
        yield case._replace(all_swim=False)
    if case.age:
        yield case._replace(age=0)
    if case.hunger:
        yield case._replace(hunger=0)
    if case.wrap:
        yield case._replace(wrap=False)
    else:  # a smaller torus would bring cells together that no lesson speaks of
        left = tuple(row[1:] for row in picture)
        right = tuple(row[:-1] for row in picture)
        for cropped in (picture[1:], picture[:-1], left, right):
            if fish_in(cropped):
                yield case._replace(picture=cropped)
    others = [(cell, word) for cell, word in things_in(picture) if not is_yours(word)]
    for cell, _ in others:
        yield case._replace(picture=with_word(picture, cell, WATER_MARK))
    for cell, word in others:
        if parts_of(word)[1]:
            yield case._replace(picture=with_word(picture, cell, ROCK_MARK))
