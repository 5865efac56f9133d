"""What a script or a reload changes takes effect, and what was saved comes back."""

import pytest

from wator import (
    BasicFish,
    CircleFish,
    Ocean,
    Shark,
    SpeciesError,
    Tuna,
    load,
    load_species,
    save,
)
from wator.errors import UserError
from wator.model.fish.registry import registry

BOTH_WAYS = pytest.mark.parametrize("plain", [False, True])
USES_HELPER = """
from wator import Tuna
import util
from util import amount

class Mine(Tuna):
    seen = 0

    def act(self):
        self.seen = amount() + util.BASE
"""
COUNTS_TURNS = """
def act(self):
    totals["turns"] += 1
    if totals["turns"] % 3:
        super().act()
"""


def one_fish(species, steps=1, **options):
    ocean = Ocean(5, seed=1, **options)
    ocean.place(species, 2, 2)
    ocean.step(steps)
    return ocean


def with_helper(folder, number):
    folder.mkdir(exist_ok=True)
    (folder / "util.py").write_text(f"BASE = {number}0\ndef amount():\n    return {number}\n")
    (folder / "fish.py").write_text(USES_HELPER)
    return load_species(folder / "fish.py")[0]


@BOTH_WAYS
def test_an_edited_helper_runs_as_edited(tmp_path, plain):
    for number in (1, 2):
        assert one_fish(with_helper(tmp_path, number), plain=plain)[2, 2].seen == 11 * number


@BOTH_WAYS
def test_each_folder_has_its_own_helper(tmp_path, plain):
    species = [with_helper(tmp_path / name, number) for number, name in enumerate("ab", 1)]
    assert [one_fish(each, plain=plain)[2, 2].seen for each in species] == [11, 22]


@BOTH_WAYS
def test_a_new_starting_value_counts_in_a_new_ocean(written, plain):
    species = written("energy = 10\ndef act(self): self.energy -= 1")
    for species.energy in (10, 50):
        assert one_fish(species, plain=plain)[2, 2].energy == species.energy - 1


@BOTH_WAYS
def test_a_list_constant_can_be_replaced_or_changed_while_its_ocean_lives(written, plain):
    species = written("STEPS = [1]\nseen = 0\ndef act(self): self.seen = sum(self.STEPS)")
    ocean = one_fish(species, plain=plain)
    for change, seen in (
        (lambda: setattr(species, "STEPS", [2]), 2),
        (lambda: species.STEPS.append(3), 5),
    ):
        change()
        ocean.step()
        assert ocean[2, 2].seen == seen


def test_each_ocean_and_each_copy_has_its_own_shared_values(written):
    species = written(COUNTS_TURNS, after="totals = {'turns': 0}")
    totals, live = species._scope["totals"], one_fish(species, 4)
    assert one_fish(species, 4) == live
    live.copy().step(3)
    live.step()
    assert totals == {"turns": 5}


def test_a_snapshot_holds_shared_values(written, tmp_path):
    ocean = one_fish(written(COUNTS_TURNS, after="totals = {'turns': 0}"), 4)
    save(ocean, tmp_path / "a.wator")
    ocean.step(9)
    written(COUNTS_TURNS, after="totals = {'turns': 0}")
    resumed = load(tmp_path / "a.wator")
    resumed.step(9)
    assert resumed.to_text() == ocean.to_text()


def test_an_ocean_keeps_its_class_until_it_is_handed_another(written):
    ocean = one_fish(written("seen = 0\ndef act(self): self.seen = 1"))
    new = written("seen = 0\ndef act(self): self.seen = 2")
    ocean.configure(new, gestation=5)
    for each in (ocean, ocean.copy()):
        each.step()
        assert each[2, 2].seen == 1
    ocean.replace_species(new)
    ocean.step()
    assert (ocean[2, 2].seen, ocean[2, 2].gestation) == (2, 5)


def test_a_species_number_never_changes_once_it_has_been_shown():
    ocean = one_fish(Shark, 0)
    number = ocean.to_array()[2, 2]
    ocean.place(Tuna, 0, 0)
    ocean.place(BasicFish, 0, 1)
    assert ocean.to_array()[2, 2] == number == ocean.codes[Shark]
    assert len(set(ocean.codes.values())) == 3


def test_an_age_that_never_comes_is_refused_with_the_way_out(written):
    with pytest.raises(SpeciesError, match=r"line 4: .*age stops at 10.*self\.lifetime"):
        one_fish(written("def act(self):\n    if self.age > 40: self.die()"))


@pytest.mark.parametrize("name", ["S", "T", "B", "C"])
def test_a_class_named_like_a_letter_of_the_layouts_comes_back(tmp_path, name):
    ocean = Ocean.from_text("S> T> B> C> .", seed=1)
    ocean.place(type(name, (Tuna,), {}), 0, 4)
    save(ocean, tmp_path / "a.toml")
    for again in load(tmp_path / "a.toml"), Ocean.from_text(ocean.to_text(), legend=ocean.legend()):
        assert list(map(type, again)) == list(map(type, ocean))


@pytest.mark.parametrize("suffix", [".toml", ".wator"])
def test_homework_does_not_open_as_the_built_in(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    save(one_fish(type("CircleFish", (BasicFish,), {}), 0), path)
    registry["CircleFish"] = CircleFish
    with pytest.raises(UserError, match=r"load that (species|file) first"):
        load(path)


def test_a_snapshot_opens_after_a_memory_is_renamed_and_says_so(written, tmp_path, caplog):
    body = "kept = {0} = 0\ndef act(self): self.kept = self.{0} = 7"
    save(one_fish(written(body.format("fuel"))), tmp_path / "a.wator")
    written(body.format("energy"))
    assert load(tmp_path / "a.wator")[2, 2].memory == {"kept": 7, "energy": 0}
    assert "energy" in caplog.text


def test_a_snapshot_opens_without_a_species_that_has_died_out(written, tmp_path):
    ocean = one_fish(written("def act(self): self.die()"))
    ocean.place(Tuna, 0, 0)
    save(ocean, tmp_path / "a.wator")
    del registry["Mine"]
    assert load(tmp_path / "a.wator").counts() == {Tuna: 1}
