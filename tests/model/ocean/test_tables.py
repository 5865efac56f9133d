"""Getting data in and out: tables, starting memory, observers and pictures."""

from enum import Enum
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from wator import Direction, Layer, Ocean, Shark, Tuna, save
from wator.model.species import color_of
from wator.view import style

NAN = np.nan


class Mood(Enum):
    CALM = 1
    ANGRY = 2


@pytest.fixture
def varied():
    class Varied(Tuna):
        meals = 0
        weight = 1.5
        sick = False
        mood = Mood.CALM
        way = Direction.NORTH

        def __init__(self):
            self.energy = 10.0
            self.note = None
            self.target = None

        def act(self):
            self.meals += self.random_int(0, 2)
            self.weight += self.random()
            self.energy -= 1
            self.sick = self.chance(0.5)
            self.mood = self.choose([Mood.CALM, Mood.ANGRY])
            self.way = self.random_direction()
            self.note = self.choose(["a", 3, 2.0, None])
            self.target = self.lifetime if self.sick else None
            self.gestation = 3 if self.sick else None
            self.color = "teal" if self.sick else (200, 100, self.meals)
            super().act()

    return Varied


def crowded(species, sharks=10):
    ocean = Ocean(9, 13, seed=1, plain=True)
    ocean.place_rock(0, 0)
    ocean.populate(species, 40)
    ocean.populate(Shark, sharks)
    ocean.step(5)
    return ocean


@pytest.mark.parametrize("sharks", [0, 10])
def test_the_table_has_what_each_fish_has(varied, sharks):
    ocean = crowded(varied, sharks)
    table, fish = ocean.table(), list(ocean)
    assert list(table)[:6] == ["species", "row", "col", "direction", "age", "hunger"]
    assert set(list(table)[6:]) == {name for each in fish for name in each.memory}
    assert table.pop("species").tolist() == [type(each).__name__ for each in fish]
    for name, column in table.items():
        for value, each in zip(column, fish, strict=True):
            wanted = each.memory.get(name) if name not in list(table)[:5] else getattr(each, name)
            if wanted is None:
                assert pd.isna(value)
            else:
                assert value == (np.inf if name == "gestation" and wanted > 1000 else wanted)


def test_pandas_gets_numbers_as_numbers(varied):
    ocean = crowded(varied)
    own, everyone = pd.DataFrame(ocean.table(varied)), pd.DataFrame(ocean.table())
    assert len(own) == ocean.count(varied) < len(everyone)
    kinds = {name: own[name].dtype.kind for name in ("meals", "energy", "sick", "target", "mood")}
    assert kinds == {"meals": "i", "energy": "f", "sick": "b", "target": "f", "mood": "O"}
    assert everyone.sick.mean() == own.sick.mean()
    assert (own.row - 100).max() < 0


def test_an_empty_table_keeps_its_columns(varied):
    ocean = Ocean(3)
    assert len(pd.DataFrame(ocean.table())) == 0
    ocean.populate(Shark, 2)
    ocean.populate(varied, 0)
    assert pd.DataFrame(ocean.table(varied)).energy.empty


def test_a_memory_does_not_hide_the_species_column():
    class Mimic(Tuna):
        def __init__(self):
            self.species = "Shark"

    table = Ocean.from_text("Mimic>").table()
    assert (table["species"][0], table["memory.species"][0]) == ("Mimic", "Shark")


def test_a_record_goes_by_class_and_gives_pandas_names():
    ocean = crowded(Tuna)
    record = ocean.record(3)
    assert list(record) == [Tuna, Shark]
    assert record[Shark] is record["Shark"]
    assert [each.__name__ for each in record.keys()] == ["Tuna", "Shark"]  # noqa: SIM118
    assert pd.DataFrame(record).iloc[-1].to_dict() == {
        species.__name__: count for species, count in ocean.counts().items()
    }


def test_populate_deals_out_starting_memory_in_no_order_of_place(varied):
    ocean, numbers = Ocean(400, seed=1, plain=True), np.arange(1000)
    ocean.populate(varied, 1000, memory={"meals": numbers, "energy": numbers / 2, "sick": True})
    fish = pd.DataFrame(ocean.table())
    assert sorted(fish.meals) == numbers.tolist()
    assert (fish.energy == fish.meals / 2).all() and fish.sick.all()
    assert abs(fish.meals.corr(fish.row)) < 0.1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"count": 3, "memory": {"meals": [1, 2]}}, "one for each of the 3 fish"),
        ({"count": 3, "memory": {"meal": 1}}, "remembers nothing called 'meal'"),
        ({"count": 3, "memory": 5}, "memory goes by name"),
        ({"count": 3, "density": 0.1}, "either a count or a density"),
        ({"density": 30}, "density must be at most 1"),
        ({"density": float("nan")}, "density must be"),
    ],
)
def test_a_bad_populate_changes_nothing(varied, options, cause):
    ocean = Ocean(5, seed=1)
    with pytest.raises(ValueError, match=cause):
        ocean.populate(varied, **options)
    assert ocean == Ocean(5, seed=1)


@pytest.mark.parametrize("name", ["energy", "age", "direction", "new_name"])
def test_assigning_to_a_copy_of_a_fish_says_that_it_changes_nothing(varied, name):
    ocean = Ocean.from_text("Varied>")
    for fish in (ocean[0, 0], *ocean):
        assert type(fish) is varied
        with pytest.raises(ValueError, match=f"its {name} changes nothing in the ocean"):
            setattr(fish, name, 1)


def test_a_plain_function_can_observe():
    ocean, seen = Ocean(10), []
    ocean.attach(seen.append)
    ocean.populate(Tuna, density=0.25)
    ocean.step()
    ocean.detach(seen.append)
    ocean.moves_only = True
    assert seen == [ocean, ocean]
    with pytest.raises(ValueError, match="not attached"):
        ocean.detach(seen.append)


def test_a_picture_has_a_block_for_each_cell_in_the_windows_colors(varied, tmp_path):
    ocean = Ocean.from_text("T> # . . . . .")
    ocean.place(varied, 0, 3, memory={"color": "orchid"})
    ocean.place(varied, 0, 4, memory={"color": (0, 0, 9)})
    ocean.layer(Layer("ink", color="white"))[0, 5:] = 0.5, 1
    save(ocean, tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes() == ocean._repr_png_()
    pixels = np.array(Image.open(tmp_path / "a.png"))
    assert pixels.shape == (24, 7 * 24, 3)
    *cells, half, full = map(tuple, pixels[23, 23::24].tolist())
    dark = style.visible((0, 0, 9))
    assert cells == [color_of(Tuna), style.STONE, style.DEPTHS, (218, 112, 214), dark]
    assert style.DEPTHS < half < full


def test_a_notebook_gets_a_huge_ocean_small():
    ocean = Ocean(3000, 30)
    assert Image.open(BytesIO(ocean._repr_png_())).size == (10, 1000)
    assert Image.open(BytesIO(ocean.to_png())).size == (30, 3000)


# One thing about every fish at once.


def values_of(ocean, name):
    return pytest.approx(ocean.readings().of(name).values[0].tolist(), nan_ok=True)


def test_age_is_of_every_fish_and_hunger_of_those_that_eat():
    ocean = Ocean.from_text(". . . #")
    ocean.place(Tuna, 0, 0, age=3)
    ocean.place(Shark, 0, 1, age=5, hunger=2)
    assert values_of(ocean, "age") == [3, 5, NAN, NAN]
    assert values_of(ocean, "hunger") == [NAN, 2, NAN, NAN]
    assert ocean.readings().colors() is None


def test_each_kind_of_memory_reads_as_numbers_or_labels():
    class Moody(Tuna):
        tired = False

        def __init__(self):
            self.mood, self.energy, self._secret = Mood.CALM, 10.0, 1

        def act(self):
            if self.col == 1:
                self.mood, self.energy, self.tired = Mood.ANGRY, None, self.lifetime >= 0
                self.gestation, self.color = None, "orchid"

    ocean = Ocean.from_text("M> M> T>", legend={"M": Moody, "T": Tuna}, plain=True)
    ocean.step(2)
    readings = ocean.readings()
    assert readings.names() == ("age", "hunger", "energy", "gestation", "lifetime", "mood", "tired")
    assert values_of(ocean, "energy") == [10, NAN, NAN]
    assert values_of(ocean, "gestation") == [10, NAN, NAN]
    assert values_of(ocean, "lifetime") == [2, 2, NAN]
    assert readings.of("mood").labels == ("ANGRY", "CALM")
    assert values_of(ocean, "mood") == [1, 0, NAN]
    assert readings.of("tired").labels == ("False", "True")
    assert values_of(ocean, "tired") == [0, 1, NAN]
    assert readings.colors()[0, 1:].tolist() == [0xFFDA70D6, 0]
