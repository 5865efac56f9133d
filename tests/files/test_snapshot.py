"""Snapshots resume exactly, and cannot be made to do harm."""

import gzip
import json
import tracemalloc
from pathlib import Path

import pytest

from wator import BasicFish, Ocean, Shark, Tuna, load, save
from wator.model.species import all_species

FIRST_LINE = b"wator snapshot 3\n"

SAMPLE = """
.  X^ .  .  .  .
S^ .  #  .  X> T>
.  .  X> .  .  .
.  .  .  Xv .  .
"""


def define_counter():
    class Counter(BasicFish):
        """Rests every third turn."""

        turns = 0
        rested = False

        def act(self):
            self.turns += 1
            self.rested = self.turns % 3 == 0
            if not self.rested:
                super().act()

    return Counter


@pytest.fixture
def path(tmp_path):
    return tmp_path / "reef.wator"


def parts_of(path):
    header, _, arrays = gzip.decompress(path.read_bytes()[len(FIRST_LINE) :]).partition(b"\n")
    return json.loads(header), arrays


def forge(path, header, arrays):
    path.write_bytes(FIRST_LINE + gzip.compress(json.dumps(header).encode() + b"\n" + arrays, 1))


@pytest.mark.parametrize("options", [{}, {"wrap": False, "order": "reading"}])
def test_50_steps_save_load_and_50_more_equal_100_straight_for_all_species(path, options):
    define_counter()
    ocean = Ocean(17, 23, seed=4, plain=True, **options)
    ocean.place_rock(3, 3)
    for species in all_species():
        ocean.configure(species, gestation=40)
        ocean.populate(species, 4)
    ocean.step(50)
    save(ocean, path)
    resumed = load(path)
    assert resumed == ocean
    for each in (ocean, resumed):
        each.step(50)
    assert resumed == ocean
    assert [fish.memory for fish in resumed] == [fish.memory for fish in ocean]


def test_the_sample_of_format_1_still_opens_whole_and_runs_on(path):
    counter = define_counter()
    ocean = load(Path(__file__).parent / "samples" / "format-1.wator")
    assert (ocean.steps, ocean.seed, ocean.wrap) == (5, 11, False)
    assert ocean.life(Shark) == {"gestation": None, "starvation": 30}
    assert ocean.to_text({"X": counter}).split() == SAMPLE.split()
    memories = [fish.memory for fish in ocean if type(fish) is counter]
    assert memories == [
        {"rested": False, "turns": 1},
        {"rested": False, "turns": 1},
        {"rested": False, "turns": 5},
        {"rested": False, "turns": 5},
    ]
    save(ocean, path)
    saved_again = load(path)
    assert saved_again == ocean
    for each in (ocean, saved_again):
        each.step(6)
    assert saved_again == ocean
    assert max(fish.memory["turns"] for fish in ocean if type(fish) is counter) == 11


def test_a_snapshot_with_an_unknown_species_says_to_load_it_first(path):
    save(Ocean.from_text("T> ."), path)
    header, arrays = parts_of(path)
    header["species"][0]["name"] = "Kraken"
    forge(path, header, arrays)
    with pytest.raises(ValueError, match=r"Kraken.*load that species first"):
        load(path)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "not a Wator snapshot"),
        (b"\x80\x04\x95 a pickle", "not a Wator snapshot"),
        (b"wator snapshot 4\n", "has format 4; this Wator reads up to 3"),
        (FIRST_LINE + b"not gzip", "damaged"),
        (FIRST_LINE + gzip.compress(b"[" * 100_000), "header cannot be read"),
    ],
    ids=["empty", "pickle", "newer", "unpacked", "nested"],
)
def test_what_is_not_a_snapshot_of_this_format_is_named(path, content, reason):
    path.write_bytes(content)
    with pytest.raises(ValueError, match=reason):
        load(path)


@pytest.mark.parametrize(
    ("claim", "padding", "reason"),
    [
        ({"rows": 10**9}, 0, "rows must be at most 10,000"),
        ({"rows": 10_000, "cols": 10_000}, 0, "cut short"),
        ({}, 10**8, "more than its header says"),
        ({"pad": "x" * 10**7}, 0, "header cannot be read"),
    ],
    ids=["past the limit", "claims much", "unpacks to much", "endless header"],
)
def test_a_small_file_that_stands_for_a_huge_one_is_refused_in_little_memory(
    path, claim, padding, reason
):
    ocean = Ocean(5)
    ocean.populate(Tuna, 5)
    save(ocean, path)
    header, arrays = parts_of(path)
    forge(path, header | claim, arrays + bytes(padding))
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=reason):
            load(path)
        assert tracemalloc.get_traced_memory()[1] < 8 * 2**20
    finally:
        tracemalloc.stop()
