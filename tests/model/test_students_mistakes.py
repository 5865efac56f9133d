"""What students get wrong is refused with their own file, the line, and the way out."""

import pytest

from wator import Ocean, SpeciesError, Tuna
from wator.model.species import all_species

REFUSED = {
    "line 2: Mine has no ok_to_move method: add it, or extend BasicFish": ("pass", "Fish"),
    "line 4: `random` would make .* self.chance": ("def act(self):\n    random.random()",),
    "line 4: `time` would make": ("def act(self):\n    time.time()",),
    "line 4: `random`": ("def act(self):\n    from numpy.random import rand",),
    "line 6: `random`": (
        "def act(self): f()",
        "Tuna",
        "from random import choice\ndef f():\n choice",
    ),
    "line 7: `random`": ("def act(self): f()", "Tuna", "import numpy\n\ndef f():\n numpy.random"),
    "line 3: a fish has no __init__: give starting values": ("def __init__(self): self.n = 0",),
    "line 2: 'orchd' is not a color": ("color = 'orchd'",),
    "line 2: Mine.gestation must be at least 1": ("gestation = 0",),
    "line 2: starvation has no effect on a BasicFish": ("starvation = 5",),
    "line 2: every fish already has a reverse": ("reverse = False",),
    "line 2: every fish already has a _swim": ("def _swim(self): pass",),
    "line 3: `random` would": ("laziness = random.random()",),
    "line 3: `random` would make a run": (
        "def act(self): rng.random()",
        "Tuna",
        "import numpy\nrng = numpy.random.default_rng()",
    ),
    "line 2: `random`": ("rng = random.Random()",),
    r"line 3: every fish has a move\(self, there\)": ("def move(self): pass",),
    "line 3: ok_to_move gives no answer": ("def ok_to_move(self, there): self.is_empty(there)",),
    "line 4: write `self.n` .* or `Mine.n`": ("n = 0\ndef act(self): type(self).n += 1",),
    "line 4: write `self.m` .* or `Mine.m`": ("m = 0\ndef act(self): self.__class__.m = 1",),
    "line 2: a docstring must be text": ("__doc__ = 5",),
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
    "self.is_empty(self.ahead(4))": "at most 3 cells",
    "self.move(self.ahead(3)); self.move(self.ahead())": "at most 3 cells",
    "self.is_empty(Direction.NORTH)": "expected a location but got <Direction.NORTH",
    "self.direction = 7": "expected a Direction",
    "self.count = 1 // (self.age - 3)": "ZeroDivisionError",
    "self.count = 0.5": "start it as 0.0",
    "self.count = self.ahead()": "a fish can remember a whole number",
    "self.move(self.prey_neighbors()[0])": "IndexError",
    "self.move(self.choose(self.prey_neighbors()))": "nothing to choose",
    "self.location = self.ahead()": r"use self.move\(there\)",
    "self.gestation = 3": "a setting of the whole species",
    "self.color = 'red'": "a setting of the whole species",
    "self.ahead(4 / 2)": "expected a whole number but got 2.0",
    "self.ahead(-1)": "cannot be negative",
    "self.count = sum(range(self.age / 2))": "TypeError",
    "self.direction = ((self.direction + 1) % 4).left()": "AttributeError",
    "self.seen[0].append(1)": "seen would be shared",
    "self.other = 1": "give it a starting value in the class body",
    "self.seen.append(1)": "seen would be shared by every fish",
    "raise KeyError('<b>')": "KeyError: '<b>'",
    "self.act()": "RecursionError",
    "while True: self.count = 1": "seems to loop forever",
}


@pytest.mark.parametrize("line", MISTAKES)
def test_a_mistake_in_a_turn_names_its_line_and_leaves_the_last_whole_step(written, line):
    written(f"def act(self):\n    if self.age == 3:\n        {line}\ncount = 0\nseen = [[]]")
    picture = "# # # # # #\nMine> . . . . .\n# # # # # #\nT> . . . . ."
    ocean, expected = (Ocean.from_text(picture, seed=1, wrap=False) for _ in range(2))
    expected.step(2)
    with pytest.raises(
        SpeciesError, match=f"mine.py, line [345]: Mine: .*{MISTAKES[line]}"
    ) as info:
        ocean.step(10)
    assert "line 5" in str(info.value) or line == "self.act()"
    assert ocean == expected


def test_a_missing_return_is_traced_to_its_method(written):
    species = written(
        "color = 'red'\ndef next_location(self):\n    if self.age > 99: return self.ahead()"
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
