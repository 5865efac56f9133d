"""Compiled fish do what Python does: the same ocean, the same printing, or the same error."""

import ctypes
import io
import math
import os
import warnings
from collections import Counter
from contextlib import redirect_stdout
from textwrap import dedent, indent

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from wator import Ocean, Shark, SpeciesError, load, load_species, save
from wator.compiler import lists, program
from wator.model.species import programs

from .random_species import FORGOT, SPECIES_IN_A_FILE, species_texts

# For a long search, set this to 2000 or more.
GENERATED_SPECIES = int(os.environ.get("WATOR_GENERATED_SPECIES", "30"))

# Where a fish can see all the way round, it is compiled in another way.
SHAPES = {
    "tiny torus": {"rows": 6, "cols": 7},
    "walls": {"rows": 6, "cols": 7, "wrap": False},
}


def result_of(species, plain, steps=4, shape="tiny torus"):
    with redirect_stdout(io.StringIO()) as printed:
        ocean = Ocean(**SHAPES[shape], seed=1, plain=plain)
        ocean.place_rock(2, 2)
        for each in (*species, Shark):
            ocean.populate(each, 3 if each is Shark else 7)
        try:
            ocean.step(steps)
        except SpeciesError as error:
            if "loop forever" in str(error):  # the clock decides which of its lines is named
                return ocean, "loop forever"
            return ocean, str(error)
    return ocean, printed.getvalue()


def assert_same_as_plain(*species, shape="tiny torus"):
    compiled, plain = (result_of(species, plain, shape=shape) for plain in (False, True))
    assert compiled[1] == plain[1]
    assert compiled[0] == plain[0]
    return plain[1]


def assert_nothing_leaks_or_is_lost(species, path, shape):
    ocean, printed = result_of(species, plain=False, shape=shape)
    assert FORGOT not in printed
    assert +Counter(ocean.counts()) == Counter(map(type, ocean))
    save(result_of(species, plain=False, steps=ocean.steps // 2, shape=shape)[0], path)
    resumed = load(path)
    with redirect_stdout(io.StringIO()):
        resumed.step(ocean.steps - resumed.steps)
    assert resumed == ocean


def test_generated_species_do_the_same_compiled_and_after_a_snapshot(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr("wator.engine.engine.FEW_TURNS", 2)  # since this ocean is tiny
    stayed_compiled = []

    @settings(
        max_examples=GENERATED_SPECIES // SPECIES_IN_A_FILE,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )
    @given(st.sampled_from(list(SHAPES)), species_texts)
    def compare(shape, text):
        (path := tmp_path / "mine.py").write_text(text)
        species = load_species(path)
        assert_same_as_plain(*species, shape=shape)
        assert_nothing_leaks_or_is_lost(species, tmp_path / "half.wator", shape)
        stayed_compiled.extend(not programs.is_plain(each) for each in species)

    with warnings.catch_warnings(action="ignore"):  # of Python's, about the odd code
        compare()
    assert "the compiler failed" not in caplog.text
    assert sum(stayed_compiled) > len(stayed_compiled) / 2, "or the compiler is hardly tested"


# Each once did another thing as machine code. With each goes a part of what it prints or raises.
HARD_CASES = {
    """
    best, top = self.location, 0
    for there, weight in zip([self.left(), self.ahead(), self.right()], [2, 3, 1]):
        if there in self.empty_neighbors() and weight > top:
            best, top = there, weight
    print(top)
    self.move(best)
    """: "3",
    """
    for number, there in enumerate(self.neighbors()):
        scores = [self.random(), self.random()]
        print(number, self.distance_to(there), max(scores) < 1)
    """: "3 1 True",
    """
    for there in self.neighbors():
        if self.is_shark(there):
            danger = True
    print(danger)
    """: "UnboundLocalError",
    "print(any([self.chance(0.3) for _ in self.neighbors()]), self.random())": "True",
    """
    a, b = 1, 1
    for _ in range(100):
        a, b = b, a + b
    print(a)
    """: "573147844013817084101",
    """
    best = math.inf
    for there in self.prey_neighbors():
        best = min(best, self.distance_to(there))
    print(int(best))
    """: "OverflowError",
    "print(sum([0.1 for _ in range(10)]))": str(sum([0.1] * 10)),
    """
    xs = ys = [self.age]
    for n in range(self.age + 20):
        xs.append(n)
        ys = ys if n % 2 else [n] + xs
    print(len(xs), ys[:2])
    """: "22 [20, 1]",
    """
    n = 0
    def change():
        nonlocal n
        n = sum([n for n in range(3)])
    change()
    print(n)
    """: "3",
    "xs = [1, self.chance(0.5)]\nxs += xs\nprint(xs)": "[1, True, 1, True]",
}


@pytest.mark.parametrize("body", HARD_CASES, ids=range(len(HARD_CASES)))
def test_a_hard_case_means_what_it_does_in_python(written, body):
    species = written("def act(self):\n" + indent(dedent(body), "    "))
    assert HARD_CASES[body] in assert_same_as_plain(species)


def test_every_function_of_math_compiles(written):
    arguments = {"acosh": "1 + x", "dist": "(x, 1), (2, 3)", "fma": "x, 2, 3", "ldexp": "x, n"}
    arguments |= dict.fromkeys(["comb", "gcd", "lcm", "perm"], "n + 2, 2")
    arguments |= dict.fromkeys(["factorial", "isqrt"], "n")
    arguments |= dict.fromkeys(["fsum", "prod"], "[x, 2, 0.1]") | {"sumprod": "[x, 2], [3, x]"}
    pairs = "atan2 copysign fmax fmin fmod hypot isclose nextafter pow remainder"
    arguments |= dict.fromkeys(pairs.split(), "x, 0.3")
    names = [name for name in dir(math) if name[0] != "_" and callable(getattr(math, name))]
    calls = "".join(f"    print(math.{name}({arguments.get(name, 'x')}))\n" for name in names)
    species = written(f"def act(self):\n    x, n = self.random(), self.age\n{calls}")
    assert "Error" not in assert_same_as_plain(species)
    assert not programs.is_plain(species)


FULL_LISTS = """
def act(self):
    for number in range({lists}):
        items = []
        for n in range({items} + self.age // 1000):
            items.append(n)
        self.total = (self.total + sum(items) + items[-1]) % 1000
total = 0
"""


@pytest.mark.parametrize(
    ("count", "items"), [(2047, 1), (2048, 1), (2049, 1), (1, 2055), (1, 2056)]
)
def test_lists_stay_inside_their_memory(written, monkeypatch, count, items):
    guard = b"\xa5" * 2**16
    memory = bytearray(guard + bytes(lists.SCRATCH_BYTES) + guard)
    start = ctypes.addressof(ctypes.c_char.from_buffer(memory))
    monkeypatch.setattr(program.scratch, "address", start + len(guard))
    species = written(FULL_LISTS.format(lists=count, items=items))
    compiled, plain = (Ocean.from_text("Mine> .", seed=1, plain=p) for p in (False, True))
    for ocean in (compiled, plain):
        ocean.step(2)
    assert compiled == plain
    assert memory[: len(guard)] == guard == memory[-len(guard) :]
    assert memory.count(0) < lists.SCRATCH_BYTES, "or that memory was not used"
    assert programs.is_plain(species) == (count > 2048 or items > 2055)


def test_a_step_that_is_handed_over_midway_prints_each_line_once(written):
    body = "def act(self):\n    print(self.location)\n    if self.chance(0.3):\n        dict(a=1)"
    species = written(body, after="class Other(Mine): pass")
    assert assert_same_as_plain(species, species._scope["Other"])
    assert programs.is_plain(species)


TWO_CLASSES = """
class Plain:
    def cost(self):
        return 1

class Fancy(Plain):
    def cost(self):
        return super().cost() + 1

PLAIN, FANCY = Plain(), Fancy()
"""


def test_super_compiles_in_a_method_of_an_object_that_chance_picks(written):
    body = "def act(self):\n    print((PLAIN if self.chance(0.5) else FANCY).cost())"
    species = written(body, after=TWO_CLASSES)
    assert set(assert_same_as_plain(species).split()) == {"1", "2"}
    assert not programs.is_plain(species)


def test_a_run_of_loops_over_lists_does_not_crash_llvm(written):
    species = written(
        """
        def act(self):
            a, b = self.random_int(-3, 6), self.random()
            xs, ys = [a, 2, 1], [b, a, 3]
            for b in range(2):
                if self.is_empty(self.location):
                    ys.extend(xs.copy()[:4])
            ys.reverse()
            for here in self.neighbors():
                if any(ys):
                    break
                xs.insert(random.randint(0, 3), ([a, b] + [self.random()])[-1])
            print(xs, ys)
    """,
        "Tuna",
    )
    assert_same_as_plain(species)
    assert not programs.is_plain(species)


@pytest.mark.parametrize(
    "word", ["become(species)", "spawn(self.ahead(), self.direction, species)"]
)
def test_chance_may_pick_between_species_that_remember_more_and_less(written, word):
    body = f"""
        def act(self):
            species = Counting if self.chance(0.5) else Tuna
            if self.is_empty(self.ahead()):
                self.{word}
    """
    counting = "class Counting(Tuna):\n    turns = 5\n    def act(self): self.turns += 1"
    species = written(body, after=counting)
    assert assert_same_as_plain(species) == ""
    assert not programs.is_plain(species)
