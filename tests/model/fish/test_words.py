"""Heredity, memory, diets, sight and layers do what the vocabulary says, compiled and plain."""

import pickle
import random

import numpy as np
import pytest

from wator import (
    Layer,
    Ocean,
    Shark,
    load,
    load_species,
    save,
)
from wator.errors import UserError
from wator.model.species import programs
from wator.simulation.timeline import Timeline
from wator.testing import check_chances, check_step

EVERYTHING = """
import random
from enum import Enum
from wator import *

plankton = Layer("plankton", start=1.0, grow=0.02, spread=0.1, fade=0.01)

class Plan(Enum):
    GRAZE = 1
    FLEE = 2

class Grazer(Tuna):
    greed = Setting(0.5, low=0, high=1)
    plan, mood, way, sick = Plan.GRAZE, "calm", None, False

    def __init__(self):
        super().__init__()
        self.__luck = random.random()
        self.energy = 10.0

    def born(self, parent):
        parent.energy /= 2
        self.energy = parent.energy
        self.gestation = max(1, parent.gestation + self.random_int(-1, 1))

    def act(self):
        bite = plankton[self.location] * self.greed
        plankton[self.location] -= bite
        self.energy += bite - 0.2 * self.__luck
        self.color = "orange" if self.energy < 5 else (0, 100, 200)
        danger = self.nearest(Hunter, 12 if self.sick else 2)
        self.plan = Plan.FLEE if danger else Plan.GRAZE
        self.mood = "scared" if danger else "calm"
        self.way = danger and self.direction_to(danger)
        if self.is_kin(self.ahead()) and self.chance(0.1):
            self.fish_at(self.ahead()).sick = True
            self.swap(self.ahead())
        elif self.lifetime > 6 and self.gauss(0, 1) > 2:
            self.become(Hunter)
        else:
            super().act()

class Hunter(BasicFish):
    eats = ("Grazer",)
    energy = 0.0

    def act(self):
        self.energy += 1 if self.eat(self.ahead()) else -0.5
        if self.energy < 0:
            self.die()
        elif self.is_empty(self.behind(3)) and self.chance(0.1):
            self.spawn(self.behind(3), self.direction, Grazer).sick = True
        super().act()
"""


@pytest.fixture(params=["compiled", "plain"])
def after(request):
    """The ocean of a picture, some steps later. If it is to be compiled, all of it must be."""

    def after(picture, steps=1, **options):
        options = {"seed": 1, "wrap": False, "plain": request.param == "plain"} | options
        ocean = Ocean.from_text(picture, **options)
        ocean.step(steps)
        assert not any(map(programs.is_plain, ocean.species))
        return ocean

    return after


@pytest.fixture
def everything(tmp_path):
    def ocean(rows=20, cols=24, **options):
        ocean = Ocean(rows, cols, seed=2, **options)
        ocean.place_rock(1, 1)
        ocean.populate(grazer, rows * cols // 4)
        ocean.configure(hunter, energy=3)
        ocean.populate(hunter, rows * cols // 30)
        return ocean

    (tmp_path / "all.py").write_text(EVERYTHING)
    grazer, hunter = load_species(tmp_path / "all.py")
    yield ocean
    assert not programs.is_plain(grazer)
    assert not programs.is_plain(hunter)


def memories(ocean):
    return [(type(fish).__name__, fish.row, fish.col, repr(fish.memory)) for fish in ocean]


def test_all_the_words_together_are_the_same_compiled_and_plain(everything):
    compiled, plain = everything(), everything(plain=True)
    for ocean in (compiled, plain):
        ocean.step(20)
    assert compiled == plain
    assert min(compiled.counts().values()) > 0


def test_they_are_the_same_on_any_number_of_threads(everything):
    one, *others = (everything(260, 270, threads=threads) for threads in (1, 2, 5))
    for ocean in (one, *others):
        ocean.step(12)
    assert others == [one, one]
    assert sum(one.counts().values()) == len(list(one))


def test_they_last_across_saving_pickling_and_reloading(everything, tmp_path):
    ocean = everything()
    ocean.configure(ocean.layers[0], grow=0.3)
    ocean.configure(ocean.species[0], greed=0.9)
    ocean.step(8)
    save(ocean, tmp_path / "a.wator")
    reloaded, twins = ocean.copy(), [pickle.loads(pickle.dumps(ocean))]
    for species in load_species(tmp_path / "all.py"):
        reloaded.replace_species(species)
    twins += [reloaded, load(tmp_path / "a.wator")]
    for each in (ocean, *twins):
        each.step(8)
    for twin in twins:
        assert memories(twin) == memories(ocean)
        assert (twin.layer("plankton") == ocean.layer("plankton")).all()


def test_they_last_across_rewinding(everything):
    ocean, seen = everything(), []
    timeline = Timeline(ocean, 3 * ocean.nbytes)
    for _ in range(15):
        seen.append(ocean.copy())
        timeline.advance(1)
    for step in (9, 2, 14, 0):
        timeline.go_to(step)
        assert ocean == seen[step]


@pytest.mark.parametrize("birth", ["pass", "self.spawn(self.behind(), self.direction)"])
def test_a_newborn_runs_init_and_then_born(written, after, birth):
    body = f"""
    gestation, breed_chance = 1, 0
    def __init__(self): self.story = 1
    def born(self, parent): self.story, parent.story = self.story * 10 + 2, 9
    def act(self): {birth if birth != "pass" else "self.move(self.ahead())"}
    """
    written(body)
    assert [fish.story for fish in after(". Mine> .")] == [12, 9]


def test_memory_gives_back_what_it_was_given(written, after):
    values = "[None, 'x', '', 3, 3.0, True, Direction.WEST, Kind.A, -0.5]"
    body = f"it = None\ndef act(self): self.it = {values}[self.col]"
    species = written(body, after="import enum\nclass Kind(enum.Enum): A = 1")
    got = [fish.it for fish in after("Mine> " * 9)]
    assert repr(got) == repr(eval(values, species._scope))


def test_a_setting_changes_with_no_new_compile(written):
    species = written(
        """
        greed = Setting(0.5, low=0, high=1)
        rate = 2
        got = 0.0
        def act(self):
            self.got += self.greed * self.rate
        """
    )
    ocean = Ocean.from_text("Mine> .")
    ocean.step()
    ocean.configure(species, greed=0.25, rate=8, got=100)
    ocean.place(species, 0, 1)
    assert ocean.compiling_left() is None
    ocean.step()
    assert [fish.got for fish in ocean] == [3, 102]
    with pytest.raises(UserError, match=r"Mine\.greed must be at most 1"):
        ocean.configure(species, greed=2)


def test_a_life_setting_of_ones_own_starts_from_the_oceans(written):
    species = written("def act(self): self.gestation += self.col")
    ocean = Ocean(1, 3)
    ocean.configure(species, gestation=20)
    ocean.populate(species, 3)
    ocean.step(2)
    assert [fish.gestation for fish in ocean] == [20, 22, 24]


def test_lifetime_counts_on_where_age_starts_again(written, after):
    body = """
    gestation, seen = 2, 0
    def act(self):
        self.seen = self.lifetime
        if self.is_empty(self.ahead()) and self.lifetime > self.ocean.steps:
            self.move(self.ahead())
    """
    written(body)
    *_, child, parent = after("Mine> . . . . . .", 5)
    assert (parent.seen, parent.lifetime, parent.age, child.lifetime) == (5, 5, 1, 1)


def test_a_fish_that_has_been_swapped_has_had_its_turn(written, after):
    written("turns = 0\ndef act(self): self.turns += 1; self.swap(self.ahead())")
    ocean = after("Mine> Mine^ .", order="reading")
    assert [(fish.direction, fish.turns) for fish in ocean] == [(0, 0), (1, 1)]


def test_a_diet_takes_in_subclasses_and_nothing_else(written, after):
    written(
        """
        eats = ('Tuna',)
        ate = 0
        def act(self):
            self.ate = sum([self.eat(x) for x in self.neighbors()])
        """
    )
    ocean = after("# DT^ #\nB> Mine^ #\n# T^ #")
    assert [type(fish).__name__ for fish in ocean] == ["BasicFish", "Mine"]
    assert ocean[1, 1].ate == 2


def test_a_fish_sees_twelve_cells(written, after):
    body = """
    count = far = 0
    def act(self):
        self.count = self.count_near(Mine, 12)
        there = self.nearest(Mine, 12)
        self.far = there and there.col
    """
    written(body)
    ocean = after("Mine> " + ". " * 11 + "Mine> Mine> " + ". " * 12 + "Mine>")
    assert [(fish.count, fish.far) for fish in ocean] == [(1, 12), (2, 13), (1, 12), (0, None)]


def test_nearest_settles_a_tie_evenly(written):
    written("def act(self): self.direction = self.direction_to(self.nearest(Tuna, 3))")
    check_chances("T^ # Mine^ # T^", {"T^ # Mine< # T^": 0.5, "T^ # Mine> # T^": 0.5})


def test_random_draws_from_the_oceans_seed_and_leaves_pythons_own_alone(written, after):
    written("got = 0.0\ndef act(self): self.got = random.gauss(3, 2)")
    state = random.getstate()
    first, again, other = ([f.got for f in after("Mine> " * 900, seed=s)] for s in (1, 1, 2))
    assert first == again != other
    assert (np.mean(first), np.std(first)) == pytest.approx((3, 2), abs=0.2)
    assert random.getstate() == state


def test_a_layer_spreads_then_fades_then_grows():
    ocean = Ocean.from_text(". # .\n. . .\n. . .", wrap=False)
    scent = Layer("scent", spread=0.4, fade=0.5, grow=0.25, most=1)
    ocean.layer(scent)[1, 1] = 8
    ocean.step()
    expected = [[0.25, 0, 0.25], [0.65, 2.8, 0.65], [0.25, 0.65, 0.25]]
    assert ocean.layer("scent") == pytest.approx(np.array(expected))


def test_an_ocean_has_at_most_eight_layers():
    ocean = Ocean(3)
    for number in range(8):
        ocean.layer(Layer(f"layer_{number}"))
    with pytest.raises(UserError, match="at most 8 layers"):
        ocean.layer(Layer("ninth"))


def test_a_fish_prints_its_cell_and_heading_as_a_student_expects(written, after, capsys):
    written(
        """
        def act(self):
            print(f'at {self.location}, facing', self.direction, self.fish_at(self.ahead()))
        """
    )
    after(". Mine> .")
    assert capsys.readouterr().out == "at (0, 1), facing EAST None\n"


def test_overriding_empty_neighbors_narrows_a_basic_fishs_moves(written):
    written(
        """
        def empty_neighbors(self):
            return [x for x in super().empty_neighbors() if x == self.left()]
        """
    )
    check_step(". Mine^ .", "Mine< . .")


def test_a_species_pays_only_for_what_it_uses(written):
    def bytes_a_cell(species):
        ocean = Ocean(200)
        ocean.populate(species, 1)
        return round(ocean.nbytes / 200**2)

    sick = written("sick = False\ndef act(self): self.sick = True")
    assert bytes_a_cell(sick) == bytes_a_cell(Shark) <= 6
