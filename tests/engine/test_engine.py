"""The same seed gives the same ocean: compiled or not, on any threads, from any cache."""

import os
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wator import DarterFish, FastFish, Ocean, Shark, Tuna
from wator.model.species import all_species, default_life, is_built_in
from wator.testing import compiles

SPECIES = [species for species in all_species() if is_built_in(species)]
WAITS = st.none() | st.integers(1, 6)
LIVES = {"gestation": WAITS, "starvation": WAITS, "breed_chance": st.floats(0, 0.5)}
LIVES["death_chance"] = LIVES["breed_chance"]


def test_every_built_in_species_compiles():
    assert all(map(compiles, SPECIES))
    assert len(SPECIES) == 15


@settings(max_examples=120)
@given(st.data(), st.integers(1, 9), st.sampled_from([1, 2, 3, 7, 63, 64, 65, 130]))
def test_compiled_and_plain_give_identical_oceans(data, rows, cols):
    options = {
        "wrap": data.draw(st.booleans()),
        "order": data.draw(st.sampled_from(["fair", "reading"])),
        "seed": data.draw(st.integers(0, 2**63 - 1)),
    }
    oceans = [Ocean(rows, cols, plain=plain, **options) for plain in (False, True)]
    chosen = data.draw(st.lists(st.sampled_from(SPECIES), min_size=1, max_size=4, unique=True))
    for species in chosen:
        life = data.draw(st.fixed_dictionaries({n: LIVES[n] for n in default_life(species)}))
        count = data.draw(st.integers(0, -(-rows * cols // 5)))
        for ocean in oceans:
            ocean.configure(species, **life)
            ocean.populate(species, min(count, rows * cols - sum(ocean.counts().values())))
    rock = data.draw(st.integers(0, rows - 1)), data.draw(st.integers(0, cols - 1))
    for ocean in oceans:
        if rows * cols > 1:
            ocean.place_rock(*rock)
        ocean.step(6)
    assert oceans[0] == oceans[1]
    assert Counter(map(type, oceans[0])) == Counter(oceans[0].counts())


def large_ocean(species=(Tuna, FastFish, DarterFish, Shark), fish=20_000, **options):
    ocean = Ocean(331, 409, seed=5, **options)
    for each in species:
        ocean.populate(each, fish)
    return ocean


@pytest.mark.parametrize("wrap", [True, False])
def test_any_number_of_threads_gives_the_same_ocean(wrap):
    one, *others = (large_ocean(wrap=wrap, threads=threads) for threads in (1, 2, 7))
    counts = {species: column.tolist() for species, column in one.record(30).items()}
    for other in others:
        assert {species: c.tolist() for species, c in other.record(30).items()} == counts
        assert other == one


def test_tiles_are_the_same_compiled_and_plain():
    fast, plain = (large_ocean(fish=3000, plain=plain) for plain in (False, True))
    fast.step(2)
    plain.step(2)
    assert fast == plain


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_with_no_breeding_or_sharks_no_fish_is_ever_lost(threads):
    ocean = large_ocean((Tuna, FastFish), 40_000, threads=threads)
    for species in ocean.species:
        ocean.configure(species, gestation=None)
    ocean.step(40)
    assert (ocean.to_array() != 0).sum() == 80_000


def test_steps_come_out_the_same_however_they_are_grouped():
    together, apart = large_ocean(), large_ocean()
    together.step(12)
    for _ in range(12):
        apart.step()
    assert together == apart


def test_the_order_in_which_species_were_added_does_not_matter():
    oceans = [Ocean(12, seed=1), Ocean(12, seed=1)]
    for species in (Shark, DarterFish, Tuna):
        oceans[1].configure(species)
    for ocean in oceans:
        for species in (Tuna, DarterFish, Shark):
            ocean.populate(species, 20)
        ocean.step(10)
    assert (oceans[0].to_array() == oceans[1].to_array()).all()


def test_a_seed_gives_this_very_ocean_on_any_machine():
    ocean = large_ocean()
    ocean.step(20)
    assert list(ocean.counts().values()) == [2080, 20853, 1215, 2302]


SCRIPT = """
import sys, wator
ocean = wator.Ocean(20, seed=1)
ocean.populate(wator.Tuna, 30)
ocean.step(12)
print(ocean.count(wator.Tuna), "pygame" in sys.modules)
"""


def run_script(cache):
    environment = os.environ | {"WATOR_CACHE": str(cache)}
    done = subprocess.run([sys.executable, "-c", SCRIPT], env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


def test_machine_code_is_kept_and_a_damaged_or_unwritable_cache_is_no_harm(tmp_path):
    expected = run_script(tmp_path)
    assert expected.split()[-1] == b"False"
    kept = {file: file.stat().st_mtime_ns for file in tmp_path.iterdir()}
    assert len(kept) == 3
    assert run_script(tmp_path) == expected
    assert {file: file.stat().st_mtime_ns for file in tmp_path.iterdir()} == kept

    cut, altered, _ = kept
    cut.write_bytes(cut.read_bytes()[:100])
    altered.write_bytes(altered.read_bytes()[:200] + b"damage" + altered.read_bytes()[206:])
    assert run_script(tmp_path) == expected
    assert run_script(cut / "a folder inside a file") == expected


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has these quotas")
@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 64),
        ({"cpu.max": "max 100000"}, 64),
        ({"cpu.max": "250000 100000"}, 3),
        ({"cpu.max": "10000 100000"}, 1),
        ({"cpu.max": "9900000 100000"}, 64),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
        ({"cpu/cpu.cfs_quota_us": "200000", "cpu/cpu.cfs_period_us": "100000"}, 2),
    ],
)
def test_a_containers_quota_limits_the_cores(files, cores, tmp_path, monkeypatch):
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr("wator.engine.engine.CGROUP", tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64))
    assert Ocean(4).threads == cores
