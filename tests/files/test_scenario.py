"""Scenarios as people type them, and layouts saved as scenarios."""

import re

import pytest

from wator import DarterFish, Direction, Layer, Ocean, Shark, SlowFish, Tuna, load, save
from wator.model.species import all_species
from wator.validation import MAX_TEXT_BYTES

REEF = """\
format = 1
size = "14x32"
wrap = false
seed = 7

[species.Tuna]
count = 200
gestation = 3

[species.Shark]
starvation = "never"
"""


@pytest.fixture
def scenario(tmp_path):
    def loaded(text, name="reef.toml"):
        (tmp_path / name).write_bytes(text.encode())
        return load(tmp_path / name)

    return loaded


def test_a_scenario_gives_the_size_edges_seed_counts_and_life(scenario):
    ocean = scenario(REEF)
    assert (ocean.rows, ocean.cols, ocean.wrap, ocean.seed) == (14, 32, False, 7)
    assert ocean.counts() == {Tuna: 200, Shark: round(0.05 * 14 * 32)}
    assert ocean.life(Tuna) == {"gestation": 3}
    assert ocean.life(Shark) == {"gestation": 8, "starvation": None}


@pytest.mark.parametrize(
    "text",
    [
        REEF.replace("\n", "\r\n"),
        REEF.replace("\n", "\r"),
        "\ufeff" + REEF,
        REEF.replace("\n", "  \n\n"),
        REEF.replace("Tuna", "TUNA").replace("never", "Never").replace("14x32", "14 X 32"),
        REEF.replace('size = "14x32"', "rows = 14\ncols = 32"),
    ],
)
def test_files_as_people_save_them_read_the_same(scenario, text):
    assert scenario(text, "REEF.TOML") == scenario(REEF)


def test_only_the_listed_species_swim(scenario):
    assert scenario("format = 1\nspecies.DarterFish.count = 9").counts() == {DarterFish: 9}


def test_a_picture_gives_the_size_and_nothing_is_scattered_unasked(scenario):
    ocean = scenario("format = 1\npicture = '''\n  T> . #\n\n  . S^ .\n'''\n")
    assert ocean.to_text().split() == ["T>", ".", "#", ".", "S^", "."]
    assert (ocean.rows, ocean.cols) == (2, 3)


def test_single_fish_rocks_and_counts_share_the_ocean(scenario):
    ocean = scenario(
        """format = 1
        size = 2
        rocks = [[0, 0]]
        fish = [{species = "shark", row = 1, col = 1, direction = "west", age = 4, hunger = 2}]
        species.Tuna.count = 2"""
    )
    shark = ocean[1, 1]
    assert (type(shark), shark.direction, shark.age, shark.hunger) == (Shark, Direction.WEST, 4, 2)
    assert (type(ocean[0, 1]), type(ocean[1, 0])) == (Tuna, Tuna)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("sise = 3", "sise is not a setting; did you mean size?"),
        ("[species.Tuna]\ngestaton = 3", "Tuna has no setting 'gestaton'; did you mean gestation?"),
        ("[species.Tuna]\nseed = 3", "move it above the first [table]"),
        ("[tuna]\ncount = 3", "did you mean species.Tuna?"),
        ("[species.Sharks]", "Shark"),
        ("[species.Tuna]\nstarvation = 3", "Tuna has no setting 'starvation'"),
        ("[species.Tuna]\n[species.tuna]", "lists Tuna twice"),
        ("size = 10001", "size must be at most 10,000"),
        ("size = 3\nrows = 3", "either size, or rows and cols"),
        ("size = 5\nspecies.Tuna.count = 26", "26 fish (26 Tuna) do not fit in 25 empty cells"),
        ("size = 3\npicture = '. .'", "the size is 3x3, but the picture is 1x2"),
        ("picture = '''. .\n. . .'''", "row"),
        ("picture = '. Q?'", "Q?"),
        ("size = 3\nrocks = [[3, 0]]", "cell (3, 0) is outside the 3x3 ocean"),
        ("picture = '# .'\nfish = [{species = 'Tuna', row = 0, col = 0}]", "filled twice"),
        ("fish = [{species = 'Tuna', row = 0, column = 0}]", "did you mean col?"),
        ("fish = [{species = 'Tuna', row = 0, col = 0, direction = 1}]", "must be north, east"),
        ("size = = 3", "not valid TOML: Invalid value (at line 2"),
        pytest.param("rocks = " + "[" * 5_000, "nested too deeply", id="nesting"),
        pytest.param("a.'b'." * 5_000 + "c = 1", "nested too deeply", id="dotted key"),
    ],
)
def test_a_fault_names_the_file_and_the_cause(scenario, text, reason):
    with pytest.raises(ValueError, match=rf"reef\.toml: .*{re.escape(reason)}"):
        scenario("format = 1\n" + text)


@pytest.mark.parametrize(("text", "reason"), [("", "format = 1"), ("format = 2", "has format 2")])
def test_the_format_must_be_given_and_known(scenario, text, reason):
    with pytest.raises(ValueError, match=reason):
        scenario(text)


@pytest.mark.parametrize("name", ["big.toml", "big.dat"])
def test_a_text_file_past_the_limit_is_refused_unread(tmp_path, name):
    with (tmp_path / name).open("wb") as file:
        file.truncate(MAX_TEXT_BYTES + 1)
    with pytest.raises(ValueError, match="at most 64 MB"):
        load(tmp_path / name)


def test_text_in_another_encoding_says_how_to_save_it(tmp_path):
    (tmp_path / "reef.toml").write_text(REEF, encoding="utf-16")
    with pytest.raises(ValueError, match="save it again as UTF-8"):
        load(tmp_path / "reef.toml")


@pytest.mark.parametrize("rows", [3, 3_000], ids=["as a picture", "as a list"])
def test_a_hand_placed_layout_saves_as_a_scenario_and_plays_the_same(tmp_path, rows):
    class Minnow(SlowFish):
        pass

    ocean = Ocean(rows, 40, wrap=False, order="reading", seed=5, plain=True)
    ocean.configure(Shark, gestation=None, starvation=30)
    ocean.configure(Minnow, death_chance=1 / 7)
    ocean.place_rock(2, 7)
    for col, species in enumerate([Tuna, Shark, DarterFish, Minnow]):
        ocean.place(species, 1, col, Direction(col))
    save(ocean, tmp_path / "layout.toml")
    again = load(tmp_path / "layout.toml")
    assert (tmp_path / "layout.toml").stat().st_size < 2_000
    assert [again.life(kind) for kind in all_species()] == [ocean.life(k) for k in all_species()]
    for each in (ocean, again):
        each.step(5)
    assert again.to_text() == ocean.to_text()


def test_saving_a_run_as_a_scenario_says_what_is_left_out(tmp_path, caplog):
    ocean = Ocean(3)
    ocean.step()
    save(ocean, tmp_path / "layout.toml")
    assert "no ages, hunger or memory" in caplog.text


def test_a_layout_too_large_to_open_again_is_not_saved(tmp_path):
    ocean = Ocean(5_000)
    ocean.populate(Tuna, 1_200_000)
    with pytest.raises(ValueError, match=r"at most 64 MB; save this ocean as \.wator"):
        save(ocean, tmp_path / "layout.toml")
    assert not list(tmp_path.iterdir())


def test_a_layers_picture_is_stretched_over_the_ocean_but_not_its_rocks(scenario):
    Layer("hills")
    text = 'format = 1\nsize = "2x4"\nrocks = [[1, 3]]\n[layers.Hills]\npicture = ". 2.5"\ngrow = 1'
    ocean = scenario(text)
    assert ocean.layer("hills").tolist() == [[0, 0, 2.5, 2.5], [0, 0, 2.5, 0]]
    assert ocean.life(ocean.layers[0])["grow"] == 1


@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        ('"1 x"', "a cell is a number, or . for 0, not 'x'"),
        ('"1 inf"', "not 'inf'"),
        ('"1 2\\n3"', "row 1 of the picture has 1 cells, not 2"),
        ('""', "the picture is empty"),
        ("3", "a picture is text"),
    ],
)
def test_a_bad_picture_of_a_layer_names_the_layer_and_the_cause(scenario, picture, cause):
    Layer("hills")
    with pytest.raises(ValueError, match=f"hills.picture: .*{re.escape(cause)}"):
        scenario(f"format = 1\n[layers.hills]\npicture = {picture}")
