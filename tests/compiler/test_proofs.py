"""The compiler drops a guard that a filter has made needless, but only while that holds."""

from textwrap import dedent, indent

import pytest

from wator import Ocean, Shark, SpeciesError, Tuna
from wator.model.species import programs

SHAPES = {
    "tiny torus": {"rows": 3, "cols": 2},
    "torus": {"rows": 25, "cols": 26},
    "walls": {"rows": 9, "cols": 8, "wrap": False},
}


def outcome(species, shape, plain):
    ocean = Ocean(**shape, seed=5, plain=plain)
    cells = ocean.rows * ocean.cols
    for each, count in ((species, cells // 3), (Tuna, cells // 6), (Shark, cells // 20)):
        ocean.populate(each, count)
    try:
        ocean.step(3)
    except SpeciesError as error:
        return str(error)
    return ocean


def acting(written, body):
    return written("def act(self):\n" + indent(dedent(body), "    "))


FILLED_SINCE = {
    "a rock": """
        if cells := self.empty_neighbors():
            there = self.choose(cells)
            self.build_rock(cells[0])
            self.move(there)
    """,
    "a newborn, before the pick": """
        if cells := self.empty_neighbors():
            self.spawn(cells[-1], self.direction)
            self.swim_to(self.choose(cells))
    """,
    "a rock that chance builds": """
        if cells := self.empty_neighbors():
            there = self.choose(cells)
            if self.chance(0.5):
                self.build_rock(there)
            self.swim_to(there)
    """,
    "the last round of a loop": """
        if cells := self.empty_neighbors():
            there = self.choose(cells)
            for _ in range(self.age + 2):
                self.build_rock(there)
    """,
    "the last round of a loop that is written out": """
        cells = []
        for last in (False, True):
            self.remove_rock(self.location)
            if last and cells:
                self.build_rock(cells[0])
                self.build_rock(self.choose(cells))
            cells = self.empty_neighbors()
    """,
    "a filter that lets more by": """
        cells = [x for x in self.neighbors() if self.is_empty(x) or self.chance(0.5)]
        self.swim_to(self.choose_or(cells, self.location))
    """,
    "a filter on another cell": """
        cells = [x for x in self.neighbors() if self.is_empty(self.ahead())]
        self.swim_to(self.choose_or(cells, self.location))
    """,
    "a filter that is turned round": """
        cells = [x for x in self.neighbors() if not self.is_empty(x)]
        self.swim_to(self.choose_or(cells, self.location))
    """,
    "an item that was not filtered": """
        self.swim_to(self.choose([*self.empty_neighbors(), self.ahead()]))
    """,
}


@pytest.mark.parametrize("case", FILLED_SINCE)
def test_a_cell_that_may_be_taken_is_still_guarded(written, case):
    species = acting(written, FILLED_SINCE[case])
    compiled, plain = (outcome(species, SHAPES["torus"], plain) for plain in (False, True))
    assert compiled == plain
    assert "is_empty" in plain or "cannot move" in plain


PICKS = {
    "one of four": "self.move(self.choose_or(self.empty_neighbors(), self.location))",
    "one of eight": """
        self.move(self.choose_or([x for x in self.around() if self.is_empty(x)], self.location))
    """,
    "after a removal": """
        cells = self.empty_neighbors()
        if self.behind() in cells:
            cells.remove(self.behind())
        self.move(self.choose_or(cells, self.location))
    """,
    "the first of two that are equal": """
        turns = [1, 2, 1, self.random_int(1, 3)]
        turns.remove(self.random_int(1, 2))
        for _ in range(turns[0] + turns[2]):
            self.turn_left()
    """,
    "the nearest": """
        if there := self.nearest(Tuna, 4):
            self.direction = self.direction_to(there)
    """,
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("case", PICKS)
def test_a_pick_is_the_same_as_pythons(written, case, shape):
    species = acting(written, PICKS[case])
    compiled, plain = (outcome(species, SHAPES[shape], plain) for plain in (False, True))
    assert isinstance(plain, Ocean)
    assert compiled == plain
    assert not programs.is_plain(species)


def test_removing_what_is_not_there_raises_pythons_error(written):
    species = acting(written, "self.empty_neighbors().remove(self.ahead())")
    assert "x not in list" in outcome(species, SHAPES["torus"], plain=False)


def test_tiles_in_open_water_and_at_the_edges_agree_with_plain_python(written):
    body = """
        cells = [self.ahead(12), self.offset(-12, -12), self.offset(12, 12), self.left()]
        self.move(self.choose_or([x for x in cells if self.is_empty(x)], self.location))
    """
    species = acting(written, body)
    for wrap in (True, False):
        oceans = [Ocean(150, 131, wrap=wrap, seed=2, plain=plain) for plain in (False, True)]
        for ocean in oceans:
            ocean.populate(species, 1500)
            ocean.step(8)
        assert oceans[0] == oceans[1]


@pytest.mark.parametrize("plain", [False, True])
def test_an_eaten_fish_cannot_be_read_once_the_eater_has_passed_through(written, plain):
    body = """
        def act(self):
            meal = self.fish_at(self.ahead())
            self.eat(self.ahead())
            self.swim_to(self.ahead())
            self.swim_to(self.ahead())
            print(meal.direction)
    """
    written(body, "Shark", after="class Still(Tuna):\n    def act(self): pass")
    ocean = Ocean.from_text("Mine> Still^ . .", wrap=False, plain=plain)
    with pytest.raises(SpeciesError, match="no longer there"):
        ocean.step()


def test_every_family_is_found_among_many(written):
    kinds = "\n".join(f"class Kind{n}(Kind{n // 2}): pass" for n in range(1, 40))
    body = """
        def act(self):
            self.seen = 0
            for family, bit in ((Kind1, 1), (Kind4, 2), (Kind39, 4), (Absent, 8)):
                self.seen += bit * self.holds(self.ahead(), family)
        seen = 0
    """
    after = f"class Absent(Tuna): pass\nclass Kind0(Tuna):\n    def act(self): pass\n{kinds}"
    written(body, after=after)
    ahead = {"Kind0": 0, "Kind3": 1, "Kind17": 3, "Kind39": 7, "Kind20": 1}
    ocean = Ocean.from_text("\n".join(f"Mine> {name}" for name in ahead), wrap=False)
    ocean.step()
    assert [ocean[row, 0].memory["seen"] for row in range(5)] == list(ahead.values())
