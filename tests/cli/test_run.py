"""`wator run`, the options that all commands share, and `wator species`."""

from pathlib import Path

import pytest
from PIL import Image

from wator import DarterFish, Ocean, Shark, Tuna, load, save
from wator.model.species import all_species


def test_k_steps_give_rows_0_to_k_with_the_counts_of_the_python_api(wator):
    result = wator("run --size 20 --seed 3 --steps 0 --save start.wator")
    assert (result.out, result.err) == ("step,Tuna,Shark\n0,120,20\n", "seed 3\n")
    ocean, lines = load("start.wator"), ["step,Tuna,Shark"]
    for step in range(101):
        lines.append(f"{step},{ocean.count(Tuna)},{ocean.count(Shark)}")
        ocean.step()
    assert wator("run --size 20 --seed 3 --steps 100").out.splitlines() == lines


def test_a_random_seed_is_shown_and_replays(wator):
    first = wator("run --size 20 --steps 20")
    assert wator(f"run --size 20 --steps 20 --{first.err}") == first


def test_plain_python_and_threads_change_nothing(wator):
    line = "run --size 16 --seed 1 --steps 20"
    assert wator(line).rows == wator(f"{line} --plain").rows == wator(f"{line} --threads 2").rows


def test_every_option_reaches_the_ocean(wator):
    result = wator(
        "run --steps 0 --save o.wator --size 14x32 --walls --order reading --seed 9 --moves-only"
        " --tuna 200 --tuna-gestation 3 --sharks 20 --shark-gestation 11 --shark-starvation never"
        " --add darterfish=50 --set DarterFish.gestation=5 --set DarterFish.death_chance=1/4"
    )
    assert result.out == "step,Tuna,Shark,DarterFish\n0,200,20,50\n"
    ocean = load("o.wator")
    assert (ocean.rows, ocean.cols, ocean.wrap, ocean.seed) == (14, 32, False, 9)
    assert (ocean.order, ocean.moves_only) == ("reading", True)
    assert ocean.life(Tuna) == {"gestation": 3}
    assert ocean.life(Shark) == {"gestation": 11, "starvation": None}
    assert ocean.life(DarterFish) == {"gestation": 5, "breed_chance": 0, "death_chance": 0.25}


def test_only_the_species_present_get_a_column(wator):
    assert wator("run --size 10 --sharks 0 --steps 0").out == "step,Tuna\n0,30\n"
    assert wator("run --tuna 0 --sharks 0 --steps 2").out == "step\n0\n1\n2\n"


def test_options_override_a_scenario(wator):
    Path("s.toml").write_text("format = 1\nsize = 50\n[species]\nTuna = {}\nShark.count = 9")
    assert wator("run s.toml --size 10 --steps 0").out == "step,Tuna,Shark\n0,30,9\n"
    assert wator("run s.toml --sharks 2 --steps 0").out == "step,Tuna,Shark\n0,750,2\n"


def test_a_dat_file_runs_with_the_seed_given(wator):
    Path("f.dat").write_text("bounded 12 12\nFish 5 5 North\nSlowFish 3 3 South")
    first = wator("run f.dat --seed 4 --steps 20")
    assert first.out.startswith("step,BasicFish,SlowFish\n0,1,1\n")
    assert wator("run f.dat --seed 4 --steps 20") == first


def test_a_saved_run_resumes_with_its_own_step_numbers(wator):
    whole = wator("run --size 24 --seed 2 --steps 100").rows
    wator("run --size 24 --seed 2 --steps 50 --save half.wator")
    assert wator("run half.wator --steps 50").rows == whole[50:]


def test_a_snapshot_takes_new_settings_and_species_but_keeps_its_fish(wator):
    ocean = Ocean(9, seed=1)
    ocean.populate(Tuna, 10)
    save(ocean, "a.wator")
    wator("run a.wator --steps 0 --save b.wator --seed 2 --walls --sharks 3 --tuna-gestation 4")
    changed = load("b.wator")
    assert (changed.seed, changed.wrap, changed.life(Tuna)) == (2, False, {"gestation": 4})
    assert changed.counts() == {Tuna: 10, Shark: 3}
    assert all(type(changed[fish.row, fish.col]) is Tuna for fish in ocean)


def test_pictures_are_written_and_change_no_row(wator):
    line = "run --size 8 --seed 1 --steps 5"
    assert wator(f"{line} --png end.png --gif run.gif").rows == wator(line).rows
    with Image.open("end.png") as still, Image.open("run.gif") as film:
        assert len(still.getcolors(2**24)) > 5
        assert film.n_frames == 6


def test_a_long_run_is_filmed_at_even_strides_and_at_its_end(wator, monkeypatch):
    monkeypatch.setattr("wator.cli.run.MAX_GIF_FRAMES", 4)
    assert len(wator("run --size 8 --steps 25 --gif run.gif").rows) == 26
    with Image.open("run.gif") as film:
        assert film.n_frames == len([0, 7, 14, 21, 25])


def test_a_students_print_stays_out_of_the_table(wator):
    alone = "--size 9 --tuna 0 --sharks 0 --add Chatty=1 --moves-only"
    result = wator(f"run --fish chatty.py {alone} --steps 2")
    assert result.out == "step,Chatty\n0,1\n1,1\n2,1\n"
    assert (result.err.count("loading\n"), result.err.count("swimming\n")) == (1, 2)


def test_species_shows_the_tree_with_a_students_class_under_its_parent(wator):
    lines = wator("species --fish chatty.py").out.splitlines()
    assert [line.split()[0] for line in lines] == ["Fish", *(c.__name__ for c in all_species())]
    assert any(line.startswith("    Chatty ") and "Says what it does." in line for line in lines)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run", "required: --steps"),
        ("run --steps -1", "--steps must be at least 0"),
        ("run --steps 1 --colour red", "unrecognized arguments: --colour"),
        ("run --steps 1 --size 10001", "size must be at most 10,000"),
        ("run --steps 1 --size 3x", "size must be a whole number"),
        ("run --steps 1 --size 5 --tuna 26 --sharks 0", "do not fit in 25 empty cells"),
        ("run --steps 1 --tuna-gestation 1001", "Tuna.gestation must be at most 1,000"),
        ("run --steps 1 --add Darterfsh=3", "did you mean DarterFish?"),
        ("run --steps 1 --add Tuna", "Tuna.count must be a whole number"),
        ("run --steps 1 --set Tuna.gestation", "needs a value"),
        ("run --steps 1 --set Tuna.gestaton=3", "did you mean gestation?"),
        ("run --steps 1 --set gestation=3", "gestation belongs to a species"),
        (
            "run --steps 1 --set Tuna.starvation=3",
            "Tuna has no setting 'starvation'; it has gestation",
        ),
        ("run --steps 1 --fish nowhere.py", "nowhere.py"),
        ("run --steps 1 nowhere.toml", "nowhere.toml: there is no such file"),
        ("run --steps 1 tuna.wator --size 9", "a snapshot's size is fixed"),
        ("run --steps 1 tuna.wator --tuna 9", "count of Tuna is fixed"),
        ("run --steps 1 --save no/o.wator", "no such folder"),
        ("run --steps 1 --save o.csv", "must end in .wator or .toml"),
        ("run --steps 1 --png o.jpg", "must end in .png"),
        ("--size 0", "size must be at least 1"),
    ],
)
def test_bad_input_exits_2_with_one_line_before_any_work(wator, line, cause):
    save(Ocean.from_text("T> ."), "tuna.wator")
    status, out, err = wator(line)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err


def test_a_students_exception_names_their_line_and_saves_nothing(wator):
    Path("bad.py").write_text(Path("chatty.py").read_text().replace('"swimming"', "1 / 0"))
    result = wator("run --fish bad.py --size 9 --add Chatty=1 --steps 2 --gif run.gif")
    assert result.status == 2
    assert "bad.py, line 10" in result.err.splitlines()[-1]
    assert not list(Path().glob("*.gif")) + list(Path().glob(".*.tmp"))


def test_a_species_that_is_worked_out_in_a_turn_has_its_column(wator):
    fish = "import wator\nclass Mine(wator.Tuna):\n    def act(self): self.become({})"
    line = "run --size 8 --steps 1 --plain --sharks 0 --fish mine.py --add Mine=3"
    Path("mine.py").write_text(fish.format("getattr(wator, 'shark'.title())"))
    assert wator(line).rows[-1]["Shark"] == "3"
    Path("mine.py").write_text(fish.format("wator.Shark"))
    assert wator(line).rows[-1]["Shark"] == "3"
