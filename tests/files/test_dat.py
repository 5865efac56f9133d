"""The case study's .dat files, and the numbers that its Java program gives for them."""

import csv
import math
import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from wator import BasicFish, CircleFish, DarterFish, Direction, SlowFish, Tuna, load
from wator.files import open_file

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the case study's files are not here")


def fish_in(ocean):
    return {(type(f).__name__, f.row, f.col, f.direction.name.title()) for f in ocean}


def table(name):
    with (DATA / name).open(newline="") as file:
        return list(csv.DictReader(file))


def all_as(species, ocean):
    for fish in list(ocean):
        ocean.place(species, fish.row, fish.col, fish.direction)
    return ocean


@pytest.fixture
def dat(tmp_path):
    def written(text):
        path = tmp_path / "sea.dat"
        path.write_bytes(text.encode())
        return path

    return written


@needs_data
def test_all_24_real_files_open_with_every_fish():
    paths = sorted(DATA.glob("*/*.dat"))
    assert len(paths) == 24
    for path in paths:
        assert len(list(load(path))) == path.read_text().count("Fish"), path


@needs_data
def test_darters_follow_the_java_trajectories_exactly():
    expected = defaultdict(lambda: defaultdict(set))
    for row in table("darter_trajectories.csv"):
        fish = (row["class"], int(row["row"]), int(row["col"]), row["direction"])
        expected[row["start"]][int(row["step"])].add(fish)
    assert len(expected) == 3
    for start, steps in expected.items():
        ocean = all_as(DarterFish, load(DATA / start))
        ocean.moves_only = True
        for step in range(31):
            assert fish_in(ocean) == steps[step], (start, step)
            ocean.step()


@needs_data
def test_the_case_studys_own_darter_test_passes():
    ocean = all_as(DarterFish, load(DATA / "bounded/testDarters.dat"))
    ocean.configure(DarterFish, breed_chance=0, death_chance=0)
    ocean.step()
    expected = all_as(DarterFish, load(DATA / "bounded/testDartersExpResults2.dat"))
    assert fish_in(ocean) == fish_in(expected)


@needs_data
@pytest.mark.parametrize(
    ("java_name", "species"),
    [("Fish", BasicFish), ("DarterFish", DarterFish), ("SlowFish", SlowFish)],
)
def test_populations_match_the_java_program(java_name, species):
    runs, start = 1_000, open_file(DATA / "bounded/fish.dat")
    oceans = (all_as(species, start.changed({"seed": seed}).build()) for seed in range(runs))
    means = np.mean([ocean.record(40)[species] for ocean in oceans], axis=0)
    rows = [row for row in table("population.csv") if row["as_class"] == java_name]
    assert len(rows) == 5
    for row in rows:
        margin = 4 * math.sqrt(float(row["se"]) ** 2 + float(row["sd"]) ** 2 / runs)
        assert means[int(row["step"]) - 1] == pytest.approx(float(row["mean"]), abs=margin)


def test_a_bounded_file_has_walls_reading_order_and_the_case_studys_life(dat):
    ocean = load(dat("bounded 3 5\nFish 2 4 West\nTuna 0 0 East\n"))
    assert (ocean.rows, ocean.cols, ocean.wrap, ocean.order) == (3, 5, False, "reading")
    assert fish_in(ocean) == {("BasicFish", 2, 4, "West"), ("Tuna", 0, 0, "East")}
    life = {"gestation": None, "breed_chance": 1 / 7, "death_chance": 1 / 5}
    assert ocean.life(BasicFish) == ocean.life(CircleFish) == life
    assert ocean.life(Tuna) == {"gestation": 10}


def test_an_unbounded_file_is_a_torus_with_the_view_on_the_fish_and_says_so(dat, caplog):
    opened = open_file(dat("unbounded Fish -1 2050 North"))
    ocean = opened.build()
    assert (ocean.rows, ocean.cols, ocean.wrap, opened.centered) == (1024, 1024, True, True)
    assert fish_in(ocean) == {("BasicFish", 1023, 2, "North")}
    assert "1024 by 1024 torus" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "bounded 4 4\r\nSlowFish 1 2 East\r\n",
        "bounded 4 4\rSlowFish 1 2 East\r",
        "\ufeffbounded 4 4\nSlowFish 1 2 East",
        "\n\nBOUNDED\t4\n4 slowfish 1\n\n2   eAsT  \n\n",
        "bounded 4 4\nedu.school.fish.SlowFish 1 2 90\n",
    ],
)
def test_line_ends_case_a_bom_and_a_package_mean_nothing(dat, text):
    assert fish_in(load(dat(text))) == {("SlowFish", 1, 2, "East")}


@pytest.mark.parametrize(
    ("direction", "words"),
    [
        (Direction.NORTH, "North Northwest 0 44 315 360 -45"),
        (Direction.EAST, "East Northeast 45 134 450"),
        (Direction.SOUTH, "South Southeast 135 224 -180"),
        (Direction.WEST, "West Southwest 225 314 -46"),
    ],
)
def test_a_direction_rounds_clockwise(dat, direction, words):
    for word in words.split():
        assert load(dat(f"bounded 1 1 Fish 0 0 {word}"))[0, 0].direction == direction, word


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "line 1: the file ends where bounded or unbounded should be"),
        ("ocean 3 3", "line 1: a .dat file begins with bounded or unbounded"),
        ("bounded 10001 3", "line 1: rows must be at most 10,000"),
        ("bounded 3 3\rFish 1 1 East\rFish 1 1 West", "line 3: cell (1, 1) is already taken"),
        ("unbounded\nFish 0 0 East\nFish 1024 0 East", "line 3: cell (0, 0) is already taken"),
        ("bounded 3 3\r\n\r\nFish 3 0 East", "line 3: cell (3, 0) is outside the 3x3 ocean"),
        ("bounded 3 3\nFish 0 -1 East", "line 2: cell (0, -1) is outside"),
        (f"bounded 3 3\nFish 0\n{10**30} East", f"line 3: cell (0, {10**30}) is outside"),
        ("bounded 3 3\nFish 1 1 0\nFish 1 1 0\nFish 5 5 Up", "line 3: cell (1, 1) is already"),
        ("bounded 3 3\nFish 5 5\nUp", "line 2: cell (5, 5) is outside"),
        ("bounded 3 3\nFish 1.5 0 East", "line 2: the row must be a whole number"),
        ("bounded 3 3\nFish 1 0 Up", "line 2: a direction is a compass name or whole degrees"),
        ("bounded 3 3\nFish 1 0\n\n", "line 2: the file ends where the direction should be"),
    ],
)
def test_a_fault_refuses_the_file_with_its_line(dat, text, reason):
    with pytest.raises(ValueError, match=re.escape(f"sea.dat: {reason}")):
        load(dat(text))


def test_an_unknown_class_says_to_load_it_first(dat):
    with pytest.raises(ValueError, match=r"line 2: .*Kraken.*[Ll]oad"):
        load(dat("bounded 3 3\nKraken 1 1 East"))
