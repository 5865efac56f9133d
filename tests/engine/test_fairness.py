"""The order of turns favors no direction and no species, and is as good as a whole shuffle."""

import numpy as np
import pytest

from wator import DewdneyShark, DewdneyTuna, Direction, FastFish, Ocean, Shark, SlowFish, Tuna

from . import shuffled_wator

# Small, oblong both ways, and large enough to be cut into tiles.
SHAPES = [(12, 12), (9, 300), (300, 9), (100, 100), (270, 270), (40, 2000)]


def assert_near(values, right, share):
    """Within four standard errors, which must themselves be within that share of the answer."""
    error = np.std(values, ddof=1) / len(values) ** 0.5
    assert abs(np.mean(values) - right) < 4 * error < share * right


def runs_for(cells, in_all):
    return range(max(8, in_all // cells))


def tracer_of(parent):
    class Tracer(parent):
        south = east = 0

        def move(self, there):
            self.south += (there == self.offset(1, 0)) - (there == self.offset(-1, 0))
            self.east += (there == self.offset(0, 1)) - (there == self.offset(0, -1))
            super().move(there)

    return Tracer


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("parent", [Tuna, DewdneyTuna, DewdneyShark])
def test_crowded_fish_spread_as_far_east_as_south(parent, shape):
    tracer, spreads = tracer_of(parent), []
    for seed in runs_for(cells := shape[0] * shape[1], 30_000)[:100]:
        ocean = Ocean(*shape, seed=seed)
        ocean.moves_only = True
        ocean.populate(tracer, int(0.9 * cells))
        ocean.step(30)
        table = [(fish.east, fish.south) for fish, _ in zip(ocean, range(4000), strict=False)]
        east, south = np.mean(np.square(table), axis=0)
        spreads.append(2 * east / (east + south))
    assert_near(spreads, 1, 0.06)


@pytest.mark.parametrize("side", [200, 300])
def test_a_colony_is_as_wide_as_it_is_high(side):
    shapes = []
    for seed in range(40):
        ocean = Ocean(side, seed=seed)
        ocean.configure(DewdneyTuna, gestation=3)
        ocean.place(DewdneyTuna, side // 2, side // 2)
        ocean.step(150)
        rows, cols = np.nonzero(ocean.to_array())
        shapes.append(cols.std() / rows.std())
    assert_near(shapes, 1, 0.04)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("original", [DewdneyTuna, DewdneyShark])
def test_a_rare_twin_keeps_its_share(original, shape):
    twin, rare, both = type("Twin", (original,), {}), [], []
    tenth = max(1, shape[0] * shape[1] * (3 if original is DewdneyTuna else 1) // 100)
    for seed in runs_for(shape[0] * shape[1], 8_000_000)[:1500]:
        ocean = Ocean(*shape, seed=seed)
        for species, tenths in (DewdneyTuna, 10), (DewdneyShark, 2), (twin, 1):
            is_prey = issubclass(species, DewdneyTuna)
            ocean.configure(species, **({"gestation": 3} if is_prey else {"starvation": 3}))
            ocean.populate(species, tenth * (9 if species is original else tenths))
        ocean.step(12)
        rare.append(ocean.count(twin))
        both.append(rare[-1] + ocean.count(original))
    surplus = (np.array(rare) - 0.1 * np.array(both)) / np.mean(both)
    assert_near(0.1 + surplus, 0.1, 0.25 if shape == (12, 12) else 0.05)


@pytest.mark.parametrize("side", [200, 300])
@pytest.mark.parametrize("pair", [(Tuna, Shark), (DewdneyTuna, DewdneyShark)])
def test_mean_populations_are_those_of_a_fully_shuffled_wator(pair, side):
    ocean = Ocean(side, seed=1)
    ocean.configure(pair[0], gestation=3)
    ocean.configure(pair[1], gestation=10, starvation=3)
    ocean.populate(pair[0], side * side * 3 // 10)
    ocean.populate(pair[1], side * side // 20)
    ocean.step(shuffled_wator.WARM_UP)
    ours = [counts.mean() / side**2 for counts in ocean.record(1500).values()]
    assert ours == pytest.approx(shuffled_wator.LONG_RUNS[pair[0] is DewdneyTuna], rel=0.01)


@pytest.mark.parametrize("looks_first", [False, True])
def test_those_figures_are_what_the_shuffled_wator_gives(looks_first):
    short_run = shuffled_wator.mean_shares(looks_first, side=80, steps=300)
    assert short_run == pytest.approx(shuffled_wator.LONG_RUNS[looks_first], rel=0.05)


class Rival(Tuna):
    """Wants the middle of its 7 by 7 block."""

    def act(self):
        there = self.offset(3 - self.row % 7, 3 - self.col % 7)
        if self.is_empty(there):
            self.swim_to(there)


class RareRival(Rival):
    pass


@pytest.mark.parametrize("side", [7, 126, 280], ids=["one crowd", "whole", "tiled"])
@pytest.mark.parametrize("rare_rivals", [1, 7])
def test_rivals_for_one_cell_win_it_equally_often_whatever_their_species(rare_rivals, side):
    rows, cols = np.mgrid[:side, :side]
    is_middle = (rows % 7 == 3) & (cols % 7 == 3)
    # A tile's border can part a crowd, so the rare ones take each place in it in turn.
    blocks = rows // 7 * (side // 7) + cols // 7
    places = rows % 7 * 7 + cols % 7
    places -= places > 24
    is_rare = ((places + blocks) % 48 < rare_rivals) & ~is_middle
    is_common = ~is_rare & ~is_middle
    start = Ocean(side, seed=0)
    start.paint(Rival, rows[is_common], cols[is_common])
    start.paint(RareRival, rows[is_rare], cols[is_rare])
    shares = []
    for seed in runs_for(side * side, 3_000_000)[:1500]:
        ocean = start.copy(seed=seed)
        ocean.step()
        winners = ocean.to_array()[is_middle]
        shares.append(np.mean(winners == ocean.codes[RareRival]))
    assert_near(shares, rare_rivals / 48, 0.8 if side == 7 else 0.15)


class Plant(Tuna):
    """May die in even steps, and sows the gaps near it in odd ones. Its label has no effect."""

    is_labeled = False

    def act(self):
        if self.ocean.steps % 2 == 0:
            if self.chance(0.1):
                self.die()
            return
        for place in range(49):
            there = self.offset(place // 7 - 3, place % 7 - 3)
            if self.is_empty(there):
                self.spawn(there, self.direction)

    def born(self, parent):
        self.is_labeled = parent.is_labeled


class TwinPlant(Plant):
    pass


@pytest.mark.parametrize("side", [60, 140], ids=["whole", "tiled"])
def test_a_neutral_tenth_fares_the_same_as_a_species_and_as_a_label(side):
    def share_after_a_while(seed, is_a_species):
        rows, cols = np.mgrid[:side, :side]
        is_tenth = np.random.default_rng(seed).random((side, side)) < 0.1
        ocean = Ocean(side, seed=seed)
        ocean.paint(Plant, rows[~is_tenth], cols[~is_tenth])
        species = TwinPlant if is_a_species else Plant
        ocean.paint(species, rows[is_tenth], cols[is_tenth], memory={"is_labeled": True})
        ocean.step(200)
        return np.mean(ocean.table()["is_labeled"])

    for is_a_species in False, True:
        seeds = runs_for(side * side, 50_000)
        assert_near([share_after_a_while(seed, is_a_species) for seed in seeds], 0.1, 0.5)


class Founder(Tuna):
    """It might make other species, so even those with no fish take part in a step."""

    def act(self):
        if self.row < 0:
            self.become(DewdneyTuna)
        super().act()


@pytest.mark.parametrize("order", ["fair", "reading"])
@pytest.mark.parametrize("side", [20, 135], ids=["whole", "tiled"])
@pytest.mark.parametrize("living", [(Founder, Shark), (Founder, FastFish, Shark, DewdneyShark)])
def test_a_run_is_the_same_with_extinct_species_on_any_threads_and_plain(living, side, order):
    def run(extinct=(), **options):
        ocean = Ocean(side, seed=5, order=order, **options)
        for species in extinct:
            ocean.place(species, 0, 0, Direction.NORTH)
            ocean.remove(0, 0)
        cells = np.random.default_rng(1).integers(3 * len(living), size=(side, side))
        for number, species in enumerate(living):
            ocean.paint(species, *np.nonzero(cells == number), Direction.NORTH)
        ocean.step(3)
        return [(type(fish), fish.row, fish.col, fish.direction) for fish in ocean]

    expected = run(threads=1)
    assert run(threads=3) == expected
    assert run(plain=True) == expected
    assert run(extinct=(Tuna, SlowFish, DewdneyShark), threads=2) == expected
