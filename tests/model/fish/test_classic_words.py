"""The words that the classic models need: before_step, around, long moves, jumps and rocks."""

from collections import Counter

import numpy as np
import pytest

from wator import Layer, Ocean, SpeciesError, Tuna, load, save
from wator.activities.fouls import refuse_fouls
from wator.model.fish.layer import known_layers
from wator.model.species import programs
from wator.model.species.referee import with_referee
from wator.testing import check_chances, check_step

LIFE = """
    alive = False
    living = 0
    def before_step(self):
        self.living = sum(self.fish_at(there).alive for there in self.around())
    def act(self):
        self.alive = self.living == 3 or (self.alive and self.living == 2)
"""
EVERYTHING = """
    gestation, seen = 4, 0
    def before_step(self):
        self.seen = self.count_around(Mine, 2)
        self.maybe_turn(0.2, 0.2)
    def act(self):
        there = self.offset(self.random_int(-12, 12), self.random_int(-12, 12))
        action = self.random_int(0, 7)
        if self.is_rock(there):
            self.remove_rock(there)
        elif self.is_empty(there):
            self.build_rock(there) if action == 0 else self.move(there)
        elif action == 0:
            self.fish_at(there).die()
        elif action == 1:
            self.fish_at(there).become(Other if self.is_kin(there) else Mine)
        else:
            self.swap(there)
        if self.seen > 6:
            self.jump()
"""
OTHER = "class Other(Tuna):\n    def act(self): self.hunger = 0 * self.lifetime; super().act()"


def stepped(picture, steps=1, **options):
    """The same compiled and plain."""
    oceans = [Ocean.from_text(picture, seed=1, plain=each, **options) for each in (False, True)]
    for ocean in oceans:
        ocean.step(steps)
    assert oceans[0] == oceans[1]
    assert not any(map(programs.is_plain, oceans[0].species))
    return oceans[0]


@pytest.mark.parametrize(("side", "order"), [(7, "fair"), (140, "fair"), (140, "reading")])
def test_every_before_step_runs_before_any_turn(written, side, order):
    cell, ocean = written(LIFE, "Tuna"), Ocean(side, seed=1, order=order)
    alive = np.random.default_rng(1).random((side, side)) < 0.4
    ocean.paint(cell, *np.mgrid[:side, :side], memory={"alive": alive})
    for _ in range(5):
        shifts = [(rows, cols) for rows in (-1, 0, 1) for cols in (-1, 0, 1) if rows or cols]
        living = sum(np.roll(alive, shift, (0, 1)).astype(int) for shift in shifts)
        alive = (living == 3) | (alive & (living == 2))
    ocean.step(5)
    assert np.array_equal(ocean.table()["alive"].reshape(side, side), alive)
    assert not programs.is_plain(cell)


@pytest.mark.parametrize(
    "line",
    [
        "self.move(self.location)",
        "self.die()",
        "self.jump()",
        "self.age = 0",
        "food[self.location] = 1",
        "self.build_rock(self.behind())",
        "self.fish_at(self.ahead()).turn_left()",
        "self.fish_at(self.ahead()).die()",
    ],
)
def test_before_step_changes_nothing_but_the_fish_itself(written, line):
    written(f"def before_step(self): {line}", after="food = Layer('food')")
    with pytest.raises(SpeciesError, match=r"line 3: .*before_step may sense, turn and assign"):
        Ocean.from_text(". Mine> T>").step()


def test_around_is_in_reading_order_and_count_around_counts_subclasses(written, capsys):
    written("def act(self): print(self.around(), len(self.around(2)), self.count_around(Tuna))")
    stepped("T> # #\n# Mine^ DT>\nB> # #", order="reading", wrap=False)
    cells = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1), (2, 2)]
    assert capsys.readouterr().out == f"{cells} 24 2\n" * 2


def test_a_fish_moves_as_far_as_it_sees_and_can_be_followed(written, tmp_path):
    written("def act(self): self.move(self.ahead(12))")
    ocean = Ocean.from_text("Mine>" + " ." * 29)
    ocean.follow(0, 0)
    ocean.step(3)
    assert ocean.followed == (0, 6)
    save(ocean, tmp_path / "a.wator")
    for each in (ocean, ocean.copy(), load(tmp_path / "a.wator")):
        assert each.details((0, 6)).moved_cols == 12


def test_jumpers_go_evenly_to_empty_cells_with_their_memory(written):
    jumper = written("gestation, turns = None, 0\ndef act(self): self.turns += 1; self.jump()")
    ocean, landings = Ocean.from_text("Mine> # . . .", seed=1), Counter()
    ocean.follow(0, 0)
    for _ in range(1200):
        before = ocean.followed
        ocean.step()
        assert ocean.followed != before
        landings[ocean.followed] += 1
    assert ocean[ocean.followed].turns == 1200
    assert [landings[0, col] for col in (0, 2, 3, 4)] == pytest.approx([300] * 4, abs=45)
    assert not programs.is_plain(jumper)


def test_jumpers_go_in_a_shuffled_order_and_stay_if_there_is_no_room(written):
    written("def act(self): self.jump()")
    check_step("Mine> Mine<", "Mine> Mine<")
    chances = {". Mine< Mine>": 0, "Mine< . Mine>": 1 / 2, ". Mine> Mine<": 1 / 2}
    check_chances("Mine> Mine< .", chances)
    ends = Counter()
    for seed in range(300):
        ocean = Ocean.from_text("Mine> Mine< .", seed=seed)
        ocean.step()
        ends[ocean[0, 2].direction] += 1
    assert list(ends.values()) == pytest.approx([150, 150], abs=30)


def test_a_fish_builds_and_removes_rock_but_no_wall(written):
    written(
        """
        def act(self):
            self.build_rock(self.behind())
            for there in (self.ahead(), self.ahead(2), self.left(), self.location):
                self.remove_rock(there)
            self.move(self.next_location() if self.is_empty(self.left()) else self.location)
        """
    )
    assert stepped(". Mine> #", wrap=False).to_text().split() == ["#", "Mine>", "."]


def test_a_neighbor_dies_or_changes_at_once_and_has_had_its_turn(written):
    written(
        """
        bites = 0
        def act(self):
            self.bites += 1
            if self.holds(self.ahead(), Tuna):
                self.fish_at(self.ahead()).become(Mine)
            if self.is_shark(self.behind()):
                self.fish_at(self.behind()).die()
                assert self.is_empty(self.behind())
        """
    )
    ocean = stepped("Mine> T> T> # S>", order="reading")
    assert ocean.to_text().split() == ["Mine>", "Mine>", "T>", "#", "."]
    assert [fish.bites for fish in ocean if fish.col < 2] == [1, 0]
    assert +Counter(ocean.counts()) == Counter(map(type, ocean))


def test_they_give_one_ocean_compiled_plain_on_threads_and_across_a_snapshot(written, tmp_path):
    mine = written(EVERYTHING, "Tuna", OTHER)
    start = Ocean(140, seed=1, threads=1)
    start.populate(mine, 3000)
    start.populate(Tuna, 500)
    threaded, plain, halves = start.copy(), start.copy(plain=True), start.copy()
    threaded.threads = 3
    halves.step(2)
    save(halves, tmp_path / "a.wator")
    halves = load(tmp_path / "a.wator")
    for ocean in (start, threaded, plain, halves):
        ocean.step(5 - ocean.steps)
    assert start == threaded == plain == halves
    assert +Counter(start.counts()) == Counter(map(type, start))
    assert not programs.is_plain(mine)


def test_each_fish_can_be_traced_back_to_where_it_began_the_step(written):
    body = EVERYTHING + "        self.name += 0\n    name = -1"
    ocean = Ocean(30, seed=1)
    ocean.populate(written(body, "Tuna", OTHER), 400, memory={"name": range(400)})
    before = {fish.name: (fish.row, fish.col) for fish in ocean}
    ocean.step()
    for fish in ocean:
        moved = ocean.details((fish.row, fish.col))
        if not moved.was_born:
            start = (fish.row - moved.moved_rows) % 30, (fish.col - moved.moved_cols) % 30
            assert before[fish.name] == start


def test_a_layer_grows_up_to_another_layers_numbers(tmp_path):
    hills = Layer("hills")
    sugar = Layer("sugar", grow=1, most=hills)
    ocean = Ocean(1, 3)
    ocean.layer(sugar)
    ocean.layer("hills")[:] = [0, 1.5, 4]
    ocean.step()
    with pytest.raises(ValueError, match="sugar grows up to hills"):
        ocean.configure(sugar, most=9)
    save(ocean, tmp_path / "a.wator")
    del known_layers["hills"], known_layers["sugar"]
    for each in (ocean, load(tmp_path / "a.wator")):
        each.step(2)
        assert each.layer("sugar").tolist() == [[0, 1.5, 3]]


OWN_NAMES = """
    jump = 2
    def __init__(self): self.around = 0
    def before_step(self, amount): self.around += amount
    def build_rock(self): return 1
    def act(self): self.before_step(self.jump + self.build_rock())
"""


def test_a_species_with_its_own_use_for_these_names_goes_on_working(written):
    species = written(OWN_NAMES)
    ocean = stepped("Mine>", 2)
    ocean.configure(species, jump=5)
    ocean.step()
    assert ocean[0, 0].around == 12
    refuse_fouls("class Mine(Tuna):" + OWN_NAMES, "mine.py")


@pytest.mark.parametrize("line", ["Tuna.jump(self)", "Tuna.remove_rock(self, self.ahead())"])
def test_an_entrant_cannot_reach_them_past_names_of_its_own(written, line):
    ocean = Ocean(3)
    ocean.place(with_referee(written(f"jump = remove_rock = 1\ndef act(self): {line}")), 0, 0)
    with pytest.raises(SpeciesError, match="the arena does the rest"):
        ocean.step()
