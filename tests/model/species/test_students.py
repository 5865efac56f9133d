"""What students write works, compiled or with a notice."""

import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

import wator
from wator import BasicFish, Ocean, Shark, SpeciesError, Tuna, load_species
from wator.model.fish.registry import registry
from wator.model.species import all_species, color_of, find_species
from wator.testing import check_contract, check_step, compiles

BEGINNERS = Path(__file__).with_name("beginners.py")


def ocean_of(species, **options):
    ocean = Ocean(8, seed=1, **options)
    ocean.populate(species, 20)
    return ocean


def test_twenty_beginners_species_all_work_and_compile(caplog):
    species = load_species(BEGINNERS)
    assert len(species) == len(list(filter(compiles, species))) == 20
    assert not caplog.text
    for each in species:
        check_contract(each)
    assert len({color_of(each) for each in all_species()}) == 35


def test_species_as_beginners_wish_to_write_them_all_work_and_compile():
    for species in load_species(BEGINNERS.with_name("wishes.py")):
        check_contract(species)
        assert compiles(species), species


IDIOMS = """
count = 0
home = Direction.EAST
TABLE = [3, 1, 2]

@property
def is_grown(self):
    return self.age > 2

@staticmethod
def twice(number, times=2):
    return number * times

def find_move_locs(self):
    locs = BasicFish.find_move_locs(self)
    alias = locs
    alias += [self.behind()]
    for loc in locs:
        if self.chance(0.3):
            locs.remove(loc)
    more = []
    more.extend(locs[1:])
    more.insert(0, self.location)
    if len(more) > 2:
        more[1] = more.pop()
    return (loc for loc in more + locs[:-1] if loc not in (self.left(), self.ahead_left()))

def act(self):
    for index, loc in enumerate(self.neighbors()):
        self.count += index * self.is_empty(loc) - self.TABLE[index % 3] // 2
    self.count, self.home = self.twice(self.count, times=-1) % 97, self.choose(Direction).left()
    self.count += round(math.sin(self.count) * 3) + max(n**2 for n in self.TABLE)
    if self.is_grown and all(self.distance_to(loc) < 2 for loc in self.empty_neighbors()):
        self.direction = (self.home + 1) % 4
    super().act()
    self.hunger -= 5
"""


def test_everyday_python_compiles_to_what_it_means(written):
    species = written(IDIOMS)
    check_contract(species)
    assert compiles(species)


MAYBES = """
def ok_to_move(self, there):
    if self.is_prey(there) or self.is_empty(there):
        return True

def next_location(self):
    best = way = None
    for direction in Direction:
        if self.chance(0.3):
            best, way = self.neighbor(direction), direction
    if way and way is not Direction.WEST and best != self.behind() and self.ok_to_move(best):
        return best
    if not best:
        self.direction = way or (2, 3, 0, 1)[self.direction]
    return super().next_location()
"""


def test_none_and_north_mean_the_same_compiled(written):
    species = written(MAYBES, "Shark")
    check_contract(species)
    assert compiles(species)


@pytest.mark.parametrize(
    "test",
    [
        "self.random_int(0, 3) is Direction.NORTH",
        "self.kept is Direction.NORTH",
        "~self.is_empty(self.ahead())",
        "self.direction * 0.5 > 0.7",
        "self.choose({'left', 'right'}) == 'left'",
    ],
)
def test_odd_python_means_the_same_too(written, test):
    body = f"""
        kept = 0
        def act(self):
            self.kept = self.direction
            if {test}:
                self.reverse()
            super().act()
    """
    check_contract(written(body))


def test_a_helper_in_another_file_can_use_the_fishs_memory(written, tmp_path):
    (tmp_path / "tiring.py").write_text("def tire(fish):\n    fish.tired += 1\n")
    ocean = ocean_of(written("tired = 0\ndef act(self): tiring.tire(self)", after="import tiring"))
    ocean.step(2)
    assert {fish.tired for fish in ocean} == {2}


def test_the_clock_is_refused_in_a_helpers_file_too(written, tmp_path):
    (tmp_path / "coins.py").write_text("import time\ndef toss():\n    return time.time()\n")
    with pytest.raises(SpeciesError, match=r"coins.py, line 3: `time`"):
        written("def act(self): coins.toss()", after="import coins")


NOTICED = {
    "line 3: nothing calls nextLocation. Did you mean next_location?": "def nextLocation(self): 1",
    "line 3: nothing calls Act. Did you mean act?": "def Act(self): 1",
    "line 3: nothing calls generate_child. Did you mean born(": "def generate_child(self, loc): 1",
    "line 3: nothing calls _init_. Did you mean __init__?": "def _init_(self): 1",
    "line 3: nothing uses colour. Did you mean color?": "colour = 'red'",
    "line 3: nothing uses image. Did you mean sprite": "image = 'nemo.png'",
    "line 3: `self.turn_left` does nothing without its paren": "def act(self): self.turn_left",
    "line 3: a direction never equals 'north': write Direction.NORTH": (
        "def breed(self): return self.direction == 'north'"
    ),
    "line 4: `Mine.turns += 1` changes something that all fish share, so Mine runs as plain": (
        "turns = 0\ndef act(self): Mine.turns += 1"
    ),
    "line 3: Wator counts hunger too: it keeps it from 0": "def __init__(self): self.hunger = 4",
    "line 3: Wator counts age too: it adds 1 to it in each": "def act(self): self.age += 1",
    "line 3: nothing uses lifetime: Wator counts it.": "lifetime = 6",
    "line 3: Mine tried to eat a fish that is not in its diet. To let it, list that species in the"
    " class body, as in `eats": "def act(self): self.eat(self.ahead())",
}


@pytest.mark.parametrize("notice", NOTICED)
def test_a_likely_slip_gets_a_notice(written, caplog, notice):
    ocean_of(written(NOTICED[notice])).step()
    assert f"mine.py, {notice}" in caplog.text
    assert len(caplog.records) == 1


def test_a_method_that_is_not_indented_gets_a_notice(written, caplog):
    written("color = 'red'", after="def act(self): pass")
    assert "line 4: nothing calls act. Did you mean to indent it into Mine?" in caplog.text


def test_a_snapshot_of_homework_does_not_open_as_the_built_in(tmp_path):
    built_in = find_species("DarterFish")

    class DarterFish(BasicFish):
        pass

    wator.save(ocean_of(DarterFish), tmp_path / "homework.wator")
    registry["DarterFish"] = built_in
    with pytest.raises(ValueError, match="not the built-in one: load that species first"):
        wator.load(tmp_path / "homework.wator")


def test_memory_is_each_fishs_own_and_newborns_start_afresh(written):
    species = written("""
        gestation = 3
        turns = 5
        seen_rock = False
        def act(self):
            self.turns += 1
            self.seen_rock = self.seen_rock or self.is_rock(self.behind())
            self.move(self.ahead())
    """)
    ocean = Ocean.from_text("Mine> . . . .\n. Mine> . . .", wrap=False)
    ocean.step(3)
    assert [(fish.turns, fish.seen_rock) for fish in ocean] == [
        *[(5, False), (8, True)],
        *[(5, False), (8, False)],
    ]
    assert species.turns == 5


def test_looking_at_an_ocean_with_a_forgotten_species_loses_no_memory(written):
    ocean = ocean_of(written("turns = 0\ndef act(self): self.turns += 1"), plain=True)

    class Wide(Tuna):
        first, second = 0, 0

        def act(self):
            self.first = self.second = 1

    ocean.configure(Wide)
    for _ in range(3):
        ocean.step()
        assert ocean == ocean.copy()
    assert {fish.turns for fish in ocean} == {3}


def test_ageing_and_hunger_go_on_when_act_does_nothing(written):
    ocean = Ocean(3)
    ocean.place(written("def act(self): pass", "Shark"), 1, 1)
    ocean.step(6)
    assert (ocean[1, 1].age, ocean[1, 1].hunger) == (6, 6)
    ocean.step()
    assert ocean[1, 1] is None


def test_a_class_with_a_built_ins_name_replaces_it_with_a_notice(caplog):
    ocean = Ocean.from_text("C> . .", wrap=False)

    class CircleFish(wator.DarterFish):
        pass

    assert "your CircleFish replaces the built-in" in caplog.text
    assert find_species("CircleFish") is CircleFish
    ocean.replace_species(CircleFish)
    ocean.step()
    assert ocean.to_text() == ".  .  C>"


def test_a_reloaded_species_keeps_its_fish_and_their_memory(written):
    ocean = ocean_of(written("turns = 0\ndef act(self): self.turns += 1"), plain=True)
    ocean.step(2)
    body = "extra = 7\nturns = 0\ndef act(self): self.turns += 10; self.extra += 1"
    ocean.replace_species(written(body, "Shark"))
    ocean.step()
    assert [fish.memory for fish in ocean] == [{"extra": 8, "turns": 12}] * 20
    assert all(isinstance(fish, Shark) for fish in ocean)


def test_a_constant_that_is_changed_between_steps_takes_effect():
    class Rower(BasicFish):
        STRIDE = 1

        def next_location(self):
            return self.ahead(self.STRIDE)

    ocean = Ocean.from_text("Rower> . . . .")
    ocean.step()
    Rower.STRIDE = 3
    ocean.step()
    assert ocean[0, 4] is not None


def test_a_turn_that_outgrows_compiled_code_goes_on_as_plain_python(written, caplog):
    species = written(
        """
        big = 0
        def act(self):
            self.big = (self.age * 10**9 * 10**9 * 10**9) % 1000003 if self.age > 2 else 0
    """.replace("10**9", "1_000_000_000")
    )
    ocean = Ocean.from_text("Mine^")
    ocean.step(5)
    assert ocean[0, 0].big == 5 * 10**27 % 1000003
    assert not compiles(species)
    assert "mine.py, line 5: `self.age * 1000000000 * " in caplog.text
    assert "needs a number that is too large" in caplog.text


def test_a_cannibal_eats_its_kind_but_with_moves_only_nothing_is_eaten(written):
    written(
        "def next_location(self): return self.ahead()\ndef ok_to_move(self, there): return True",
        "Shark",
    )
    check_step("Mine> DS^", ". Mine>", moves_only=False)
    check_step("Mine> DS^", "Mine> DS^")
    check_step("Mine>", "Mine>", moves_only=False, wrap=True)


@pytest.mark.parametrize(
    "encode", [lambda t: t.encode("utf-8-sig"), lambda t: t.replace("\n", "\r\n").encode()]
)
def test_a_file_saved_on_windows_loads_the_same(tmp_path, encode):
    path = tmp_path / "random.py"
    path.write_bytes(encode('from wator import *\nclass Piraña(DarterFish):\n    """Ñam."""\n'))
    (species,) = load_species(path)
    assert (species.__name__, species.__doc__) == ("Piraña", "Ñam.")


def test_a_class_typed_at_a_prompt_runs_plain_with_its_memory():
    script = """
        from wator import *
        class Typed(Tuna):
            turns = 0
            def act(self): self.turns += 1
        ocean = Ocean.from_text("Typed Typed")
        ocean.step(3)
        print([fish.turns for fish in ocean])
    """
    done = subprocess.run(
        [sys.executable, "-"], input=dedent(script), capture_output=True, text=True
    )
    assert done.stdout == "[3, 3]\n"
    assert "runs as plain Python" in done.stderr
