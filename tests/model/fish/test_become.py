"""A fish keeps whatever any species that it has been, or its placing, gave it."""

from textwrap import dedent

import pytest

from wator import Direction, Ocean, Shark, load, load_species, save
from wator.model.species import programs

pytestmark = pytest.mark.parametrize("plain", [False, True])

ILLNESS = """
    class Ill(Tuna):
        frailty = 0.0
        def act(self):
            if self.chance(self.frailty) or self.lifetime >= 20:
                self.die()

    class Frail(Tuna):
        def __init__(self): self.frailty = 1.0
        def act(self): self.become(Ill)

    class Sturdy(Tuna):
        def act(self):
            if self.ocean.steps == 9: self.become(Ill)
"""


@pytest.fixture
def classes(tmp_path):
    """Loads a file, and checks at the end that all of it has compiled."""
    loaded = {}

    def load_text(text):
        (path := tmp_path / "life.py").write_text("from wator import *\n" + dedent(text))
        loaded.update({each.__name__: each for each in load_species(path)})
        return loaded

    yield load_text
    assert not any(map(programs.is_plain, loaded.values()))


def test_it_keeps_its_heading_its_age_and_all_its_memory(classes, plain):
    classes("""
        class Young(Tuna):
            kept = unused = 0
            def act(self):
                self.kept = self.unused = 5
                self.become(Adult)
                self.reverse()

        class Adult(Tuna):
            kept = new = 1
            def act(self): self.kept = self.new = 0
    """)
    ocean = Ocean.from_text("Young> .", plain=plain)
    ocean.step()
    (fish,) = ocean
    assert (type(fish).__name__, fish.direction, fish.age) == ("Adult", Direction.WEST, 1)
    assert fish.memory == {"kept": 5, "unused": 5, "new": 1}
    assert sorted(ocean.counts().values()) == [0, 1]


@pytest.mark.parametrize(("name", "steps"), [("Frail", 2), ("Sturdy", 20)])
def test_it_keeps_a_memory_that_is_only_read_and_its_lifetime(classes, name, steps, plain):
    classes(ILLNESS)
    ocean = Ocean.from_text(f"{name} .", plain=plain)
    ocean.step(steps - 1)
    assert len(list(ocean)) == 1
    ocean.step()
    assert not list(ocean)


def test_fish_that_were_given_nothing_still_follow_the_setting(classes, plain, tmp_path):
    ill = classes(ILLNESS)["Ill"]
    ocean = Ocean.from_text("Ill .", plain=plain)
    ocean.step(3)
    ocean.place(classes(ILLNESS)["Frail"], 0, 1)
    ocean.step()
    ocean.configure(ill, frailty=0.25)
    save(ocean, tmp_path / "a.wator")
    for each in (ocean, load(tmp_path / "a.wator")):
        assert [(fish.frailty, fish.lifetime) for fish in each] == [(0.25, 4), (1.0, 1)]
        assert each.table()["frailty"].tolist() == [0.25, 1.0]
    ocean.configure(ill, frailty=1.0)
    ocean.step()
    assert not list(ocean)


def test_a_memory_comes_back_through_a_species_that_never_names_it(classes, plain):
    classes("""
        class Awake(Tuna):
            days, mood, is_keen = 0, None, False
            def act(self):
                self.days += 1
                self.mood, self.is_keen = self.mood or "calm", not self.is_keen
                self.become(Asleep)

        class Asleep(Tuna):
            def act(self): self.become(Awake)
    """)
    ocean = Ocean.from_text("Awake Asleep", plain=plain)
    ocean.step(5)
    assert [(f.days, f.mood, f.is_keen) for f in ocean] == [(3, "calm", True), (2, "calm", False)]


def test_it_keeps_them_when_the_new_species_is_worked_out_in_the_turn(classes, plain):
    classes("""
        class Follower(Tuna):
            def __init__(self): self.gestation = 3
            def act(self): self.become(type(self.fish_at(self.ahead())))
    """)
    ocean = Ocean.from_text("Follower> S>", plain=plain)
    ocean.moves_only = True
    ocean.step(6)
    ocean.moves_only = False
    assert [(type(fish), fish.gestation) for fish in ocean] == [(Shark, 3), (Shark, 8)]


def test_placing_gives_a_memory_that_the_species_only_reads(classes, plain, tmp_path):
    ill = classes(ILLNESS)["Ill"]
    ocean = Ocean(4, seed=1, plain=plain)
    ocean.populate(ill, 3)
    ocean.populate(ill, 4, memory={"frailty": [0.0, 1.0, 1.0, 0.0]})
    with pytest.raises(ValueError, match="remembers nothing called 'fraility'"):
        ocean.populate(ill, 1, memory={"frailty": 1.0, "fraility": 1.0})
    save(ocean, tmp_path / "a.wator")
    for each in (ocean, load(tmp_path / "a.wator")):
        each.step()
        assert each.count(ill) == 5


def test_a_placing_that_fails_leaves_other_species_memories_as_they_were(classes, plain):
    loaded = classes("""
        class Counter(Tuna):
            turns = 0
            def act(self): self.turns += 1

        class Broken(Tuna):
            def __init__(self): self.energy = 1 // self.row
            def act(self): self.become(Counter)
    """)
    ocean = Ocean.from_text("Counter .", plain=plain)
    ocean.step(2)
    before = ocean.copy()
    with pytest.raises(ValueError, match="ZeroDivisionError"):
        ocean.place(loaded["Broken"], 0, 1)
    assert ocean == before
