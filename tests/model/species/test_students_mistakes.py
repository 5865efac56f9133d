"""What students get wrong is refused with their own file, the line, and the way out."""

import pytest

from wator import Ocean, SpeciesError, Tuna
from wator.model.species import all_species

REFUSED = {
    "line 2: Mine has no ok_to_move method: add it, or extend BasicFish": ("pass", "Fish"),
    "line 4: `time` would make": ("def act(self):\n    time.time()",),
    "line 4: `random`": ("def act(self):\n    from numpy.random import rand",),
    "line 7: `random`": ("def act(self): f()", "Tuna", "import numpy\n\ndef f():\n numpy.random"),
    r"line 3: every fish has a __init__\(self\): it is given": ("def __init__(self, n): pass",),
    r"line 3: every fish has a born\(self, parent\)": ("def born(self): pass",),
    "line 4: seen would be shared": ("seen = []\ndef act(self): self.seen.append(1)",),
    "line 4: map would be shared": ("map = [[0]]\ndef act(self): self.map[0][0] += 1",),
    "line 3: _kinds is a part of Wator": ("def act(self): self._kinds[0] = 77",),
    "line 3: eats holds species or their names": ("eats = 5",),
    "line 3: Mine.greed must be at most 1": ("greed = Setting(2.0, low=0, high=1)",),
    "line 3: 'orchd' is not a color": ("color = 'orchd'",),
    "line 3: Mine.gestation must be at least 1": ("gestation = 0",),
    "line 3: starvation has no effect on a BasicFish": ("starvation = 5",),
    "line 3: every fish already has a reverse": ("reverse = False",),
    "line 3: every fish already has a _go": ("def _go(self): pass",),
    "line 3: every fish already has a _rows": ("def _rows(self): pass",),
    "line 3: _check_change is a part": ("def __init__(self): self._check_change = 1",),
    "line 2: `random` would": ("pick = random.choice",),
    "line 3: `random` would": ("laziness = random.random()",),
    "line 3: `random` would make a run": (
        "def act(self): rng.random()",
        "Tuna",
        "import numpy\nrng = numpy.random.default_rng()",
    ),
    "line 2: `random`": ("rng = random.Random()",),
    r"line 3: every fish has a move\(self, there\)": ("def move(self): pass",),
    "line 3: ok_to_move gives no answer": ("def ok_to_move(self, there): self.is_empty(there)",),
    "line 3: `type` cannot tell .* self.is_kin": (
        "def breed(self): return type(self.fish_at(self.ahead())) is type(self)",
    ),
    "line 3: `type` cannot tell one": ("def breed(self): return self.__class__ == Mine",),
    "line 3: `type` cannot": ("def breed(self): return isinstance(self, type(self))",),
    "line 3: `type`": ("def breed(self): return Mine in map(type, [self])",),
    "line 3: one object stands for each fish": ("def act(self): print(id(self))",),
    "line 7: @cache would give one ocean's dice": (
        "def act(self): weather(1)",
        "Tuna",
        "import functools\n@functools.cache\ndef weather(step):\n    return random.random()",
    ),
    "line 3: a docstring must be text": ("__doc__ = 5",),
    "line 3: SyntaxError": ("def act(self) pass",),
    "line 3: NameError": ("color = orchid",),
    "line 4: SystemExit": ("pass", "Tuna", "raise SystemExit"),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_class_that_cannot_work_is_refused_when_it_is_loaded(written, message):
    with pytest.raises(SpeciesError, match=f"mine.py, {message}"):
        written(*REFUSED[message])
    assert len(all_species()) == 15


# Each goes on line 5, in a turn of step 3.
MISTAKES = {
    "self.move(self.neighbor(Direction.NORTH))": "cannot move into a taken cell",
    "self.is_empty(self.ahead(13))": "at most 12 rows and columns",
    "self.move(self.ahead()); self.is_empty(self.ahead(12))": "at most 12 rows and columns",
    "self.move(self.ahead()); self.around(12)": "at most 12 rows and columns",
    "self.build_rock(self.location)": "a rock needs a cell that is_empty",
    "self.is_empty(Direction.NORTH)": "expected a location but got Direction.NORTH",
    "self.direction = 7": "expected a Direction",
    "self.count = 1 // (self.age - 3)": "ZeroDivisionError",
    "self.count = 2**53 + 1": "past the limit",
    "self.count = self.ahead()": r"cannot hold \(1, \d\): a fish can remember numbers",
    "self.seen = [1]": r"cannot hold \[1\]: a fish can remember numbers",
    "self.swim()": "no attribute 'swim'. Did you mean swim_to",
    "self.move(self.ahead)": "parentheses missing",
    "self.count_near(Tuna, 13)": "from 0 to 12 cells",
    "self.become(5)": "expected a species",
    "self.move(self.prey_neighbors()[0])": "IndexError",
    "self.move(self.choose(self.prey_neighbors()))": "nothing to choose",
    "self.location = self.ahead()": r"use self.move\(there\)",
    "self.gestation = 2.5": "a whole number of steps",
    "self.color = 'rde'": "is not a color",
    "self.eats = Tuna": "belongs to the whole species",
    "self.ahead(4 / 2)": "expected a whole number but got 2.0",
    "self.ahead(-1)": "cannot be negative",
    "self.count = sum(range(self.age / 2))": "TypeError",
    "self.direction = ((self.direction + 1) % 4).left()": "AttributeError",
    "self.other = 1": "give it a starting value in the class body",
    "raise KeyError('<b>')": "KeyError: '<b>'",
    "self.act()": "RecursionError",
    "while True: self.count = 1": "seems to loop forever",
    "x = 2\n        while x > 0: x = x * x": "seems to loop forever",
}


@pytest.mark.parametrize("line", MISTAKES)
def test_a_mistake_in_a_turn_names_its_line_and_leaves_the_last_whole_step(written, caplog, line):
    written(f"def act(self):\n    if self.age == 3:\n        {line}\ncount = 0\nseen = [[]]")
    picture = "# # # # # #\nMine> . . . . .\n# # # # # #\nT> . . . . ."
    ocean, expected = (Ocean.from_text(picture, seed=1, wrap=False) for _ in range(2))
    expected.step(2)
    with pytest.raises(
        SpeciesError, match=f"mine.py, line [3456]: Mine: .*{MISTAKES[line]}"
    ) as info:
        ocean.step(10)
    assert "line 5" in str(info.value) or line == "self.act()" or "\n" in line
    assert "slower" not in caplog.text
    assert ocean == expected


def test_a_missing_return_is_traced_to_its_method(written):
    species = written(
        "color = 'red'\ndef next_location(self):\n    if self.chance(0): return self.ahead()"
    )
    ocean = Ocean(8, seed=1)
    ocean.populate(species, 20)
    with pytest.raises(SpeciesError, match=r"mine.py, line 4: .* is a `return` missing"):
        ocean.step()


def test_a_failure_on_two_threads_costs_nothing_either(written):
    species = written("def act(self):\n    super().act()\n    assert self.age < 4")
    ocean = Ocean(400, seed=1, threads=2)
    ocean.populate(Tuna, 30_000)
    ocean.paint(species, range(400), 7)
    expected = ocean.copy()
    expected.step(3)
    with pytest.raises(SpeciesError, match="line 5"):
        ocean.step(50)
    assert ocean == expected
