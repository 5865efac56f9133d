from collections import Counter
from math import sqrt
from statistics import NormalDist

import pytest

from wator import Ocean
from wator.errors import UserError
from wator.testing import check_chances, check_contract, check_step, compiles, outcomes

MOVES_IF = """
roll = 0
def act(self):
    {}
    if {}:
        self.move(self.ahead())
"""
STAYED, MOVED = "Mine> .", ". Mine>"


@pytest.fixture
def moving_if(written):
    def load(condition):
        *before, condition = condition.split("; ")
        return written(MOVES_IF.format("; ".join(before) or "pass", condition))

    return load


def odds_of_turn(**options):
    return Ocean.from_text(STAYED, wrap=False).outcomes(0, 0, **options)


def chance_of(picture, odds):
    return sum(chance for each, chance in odds.items() if each.split() == picture.split())


EXACT = {
    "self.chance(0.02)": 0.02,
    "self.chance(1e-9)": 1e-9,
    "0.98 <= self.random()": 0.02,
    "x = random.random(); 0.1 < x < 0.13 or x > 0.99": 0.04,
    "100 * random.random() < 22": 0.22,
    "1 - self.random() / 2 > 0.9": 0.2,
    "self.random() ** 2 < 0.09": 0.3,
    "abs(random.uniform(-2, 2)) > 1.5": 0.25,
    "int(self.random() * 7) == 3": 1 / 7,
    "round(self.random() * 4) == 0": 1 / 8,
    "round(self.random(), 2) <= 0.25": 0.255,
    "math.floor(self.random() * 10**6) < 123": 0.000123,
    "self.roll = self.random(); self.roll < 0.23": 0.23,
    "self.roll = random.randint(1, 100); self.roll in (1, 50, 51)": 0.03,
    "random.randint(1, 100) <= 50 and random.randint(1, 100) <= 46": 0.23,
    "random.randint(1, 100) > random.randint(1, 100)": 0.495,
    "random.randint(1, 100) / 100 <= 0.07": 0.07,
    "random.randint(1, 100) * 0.01 <= 0.35": 0.34,  # since 35 * 0.01 is 0.35000000000000003
    "random.randint(1, 10**6) <= 17": 17e-6,
    "random.randrange(0, 90, 3) % 7 == 0": 5 / 30,
    "random.randint(1, 6) + random.randint(1, 6) == 7": 1 / 6,
    "not random.randrange(50)": 0.02,
    "random.choice(range(50)) == 7": 0.02,
    "random.choices('abc', [1, 2, 47])[0] == 'b'": 0.04,
    "items = [1, 2, 3, 4]; random.shuffle(items); items == [4, 3, 2, 1]": 1 / 24,
    "random.sample(range(10), 2) == [3, 4]": 1 / 90,
    "self.gauss(10, 2) > 14": NormalDist().cdf(-2),
    "random.gauss(0, -1) < 1": NormalDist().cdf(1),
    "self.chance(self.random_int(0, 20) / 100)": 0.1,
}


@pytest.mark.parametrize("condition", EXACT)
def test_odds_are_exact_however_the_chance_is_drawn(moving_if, condition):
    moving_if(condition)
    turn, step = odds_of_turn(quick=True), outcomes(STAYED, plain=True)
    assert not turn.is_sampled
    assert not step.is_sampled
    assert turn[0, 1] == pytest.approx(EXACT[condition], rel=1e-6)
    assert chance_of(MOVED, step) == pytest.approx(EXACT[condition], rel=1e-6)


SAMPLED = {
    "math.sin(self.random()) < 0.5": 0.5236,
    "self.random() + self.random() < 0.5": 0.125,
    "x = self.random(); x * x < 0.25": 0.5,
    "type(self.random()) is float and self.chance(0.9)": 0.9,
    "x = self.random(); x.is_integer() or x < 0.3": 0.3,
    "f'{self.random():.6f}' < '0.3'": 0.3,
    "sum(self.chance(0.5) for _ in range(401)) > 200": 0.5,
}


@pytest.mark.parametrize("condition", SAMPLED)
def test_what_cannot_be_followed_is_sampled_and_says_so(moving_if, condition):
    moving_if(condition)
    odds = odds_of_turn(quick=True)
    assert odds.is_sampled
    assert odds[0, 1] == pytest.approx(SAMPLED[condition], abs=2 / sqrt(odds.runs))


def test_a_rare_move_keeps_its_exact_chance_beside_what_is_sampled(moving_if):
    moving_if("self.chance(1e-4) or math.sin(self.random()) > 1")
    assert odds_of_turn(quick=True)[0, 1] == pytest.approx(1e-4)


def test_a_species_own_word_for_chance_is_the_one_that_runs(written):
    written(MOVES_IF.format("pass", "self.chance(30)") + "def chance(self, percent):\n"
            "    return self.random() * 100 < percent")  # fmt: skip
    assert odds_of_turn() == {(0, 0): 0.7, (0, 1): 0.3}


def test_a_tie_for_the_nearest_is_even(written):
    written("def act(self):\n    self.direction = self.direction_to(self.nearest(Tuna, 1))")
    pictures = {f"T^ Mine{arrow} T^": 0.5 for arrow in "<>"}
    check_chances("T^ Mine^ T^", pictures, plain=True)


def test_working_out_a_turns_odds_changes_nothing(written, capsys, caplog):
    body = "self.roll = self.random(); print('hi'); LOG.append(self.roll); self.eat(self.behind())"
    mine = written(MOVES_IF.format(body, "len(LOG) == 1 and self.roll < 0.5"), after="LOG = []")
    ocean = Ocean.from_text("T^ Mine> .", wrap=False)
    before, _ = ocean.copy(), caplog.clear()
    assert ocean.outcomes(0, 1) == {(0, 1): 0.5, (0, 2): 0.5}
    assert ocean == before
    assert (mine.act.__globals__["LOG"], capsys.readouterr().out, caplog.text) == ([], "", "")


def test_a_rare_mistake_is_found_and_told_in_pythons_words(moving_if):
    moving_if("self.chance(0.001) and len(self.random())")
    assert odds_of_turn() == {}
    with pytest.raises(UserError, match=r"line 6: .*'float' has no len"):
        outcomes(STAYED, plain=True)


def test_check_step_finds_a_rare_move(moving_if):
    moving_if("self.chance(0.002)")
    check_step(STAYED, STAYED, MOVED, plain=True)
    with pytest.raises(AssertionError, match=r"0\.2% of the time, but it was not expected"):
        check_step(STAYED, STAYED, plain=True)


@pytest.mark.parametrize(
    ("condition", "written_as", "passes"),
    [
        ("self.chance(0.22)", 0.2, False),
        ("math.sqrt(self.random()) < 0.22**0.5", 0.2, False),
        ("math.sqrt(self.random()) < 0.22**0.5", 0.22, True),
        ("self.chance(1 / 3)", 0.33, True),
        ("self.chance(1 / 3)", 0.34, False),
        ("self.chance(1 / 8)", 0.13, True),
        ("self.chance(0.005)", 0.001, False),
    ],
)
def test_check_chances_allows_for_rounding_alone(moving_if, condition, written_as, passes):
    moving_if(condition)
    chances = {MOVED: written_as, STAYED: 1 - written_as}
    if passes:
        check_chances(STAYED, chances, plain=True)
    else:
        with pytest.raises(AssertionError, match="of the time"):
            check_chances(STAYED, chances, plain=True)


def test_a_number_drawn_at_birth_is_the_same_in_every_step(written):
    written(
        MOVES_IF.format("pass", "self.roll < 0.3") + "def __init__(self):\n"
        "    self.roll = self.random()"
    )
    odds = outcomes("Mine> . .", steps=2, plain=True)
    assert not odds.is_sampled
    assert (chance_of(". . Mine>", odds), chance_of("Mine> . .", odds)) == (0.3, 0.7)


def test_a_remembered_number_stays_exact_through_become_and_heredity(written):
    written(
        """
        roll = 0.0
        def act(self):
            self.roll = self.random()
            if self.roll < 0.5:
                self.become(Adult)
        """,
        after="""
        class Adult(Mine):
            def born(self, parent):
                if parent.roll < 0.1:
                    self.reverse()
            def act(self):
                self.spawn(self.ahead(), self.direction)
        """,
    )
    odds = outcomes(STAYED, steps=2, moves_only=False, plain=True)
    assert not odds.is_sampled
    assert (chance_of("Adult> Adult<", odds), chance_of("Adult> Adult>", odds)) == (0.1, 0.4)


def test_a_fish_with_no_arrow_faces_each_way_evenly():
    assert outcomes("T", plain=True) == {"T^": 0.25, "T>": 0.25, "Tv": 0.25, "T<": 0.25}


def test_what_fish_share_goes_with_each_future(written):
    body = "Mine.turns += self.chance(0.5)"
    written("turns = 0" + MOVES_IF.format(body, "Mine.turns == 2 and self.col == 0"))
    odds = outcomes(STAYED, steps=3, plain=True)
    assert (chance_of(MOVED, odds), odds.is_sampled) == (0.5, False)


def test_too_many_ways_are_sampled_so_many_times():
    odds = outcomes("T^ . " * 4 + "| " + ". T^ " * 4, steps=2, runs=50, plain=True)
    assert odds.runs == pytest.approx(50, rel=0.1)
    assert sum(odds.values()) == pytest.approx(1)


BREEDER = """
gestation = 1
mood = 0.0
scent = Layer("scent", start=1, fade=0.5)
def __init__(self):
    self.hunger = 1
def born(self, parent):
    self.mood = self.random()
def act(self):
    if self.mood > 0.7 and self.hunger and self.scent[self.location] == 0.5:
        self.swap(self.choose(self.neighbors())) if self.chance(0.5) else self.die()
    else:
        super().act()
"""


@pytest.mark.parametrize(
    ("before", "options"),
    [
        ("D> . TD< | . D^ .", {}),
        ("S^ T . | . DS< DT>", {"steps": 2}),
        ("DS> B> . B<", {"order": "reading", "steps": 2}),
        ("Mine> . .", {"steps": 2, "wrap": True}),
    ],
)
def test_exact_odds_are_those_of_real_oceans(written, before, options):
    written(BREEDER)
    odds, runs = outcomes(before, moves_only=False, **options), 600
    assert not odds.is_sampled
    seen, options = Counter(), {"wrap": False} | options
    steps = options.pop("steps", 1)
    for seed in range(runs):
        ocean = Ocean.from_text(before.replace("|", "\n"), seed=seed, **options)
        ocean.step(steps)
        seen[ocean.to_text()] += 1
    assert seen.keys() <= odds.keys()
    for picture, chance in odds.items():
        assert abs(seen[picture] - runs * chance) <= 2 + 4 * sqrt(runs * chance * (1 - chance))


BAD_DRAWS = [
    "choice([])", "choice(())", "choice(None)", "choices([])", "choices([], [])",
    "choices([1], [])", "choices([1, 2], [1])", "choices([1], [0])", "choices([1], 3)",
    "choices([1], [math.inf])", "choices([1], [1], cum_weights=[1])", "sample([1], 2)",
    "sample([1], -1)", "sample([1, 2], 1.5)", "randint(2, 1)", "randrange(0)", "randrange(1, 5, 0)",
    "randrange(5, None, 2)", "randrange(1, 5, -1)", "shuffle((1, 2))", "expovariate(0)",
    "getrandbits(-1)",
]  # fmt: skip


@pytest.mark.parametrize("call", BAD_DRAWS)
def test_random_raises_the_errors_that_python_does(written, call):
    with pytest.raises(Exception) as pythons:
        exec(f"import math, random; random.{call}", {})
    written(
        f"def act(self):\n    try:\n        random.{call}\n"
        f"    except {pythons.typename}:\n        self.reverse()"
    )
    check_step("Mine>", "Mine<", plain=True)


def test_a_caught_empty_choice_is_the_same_compiled_and_plain(written):
    mine = written("""
        def act(self):
            try:
                self.move(random.choice(self.empty_neighbors()))
            except IndexError:
                self.reverse()
    """)
    ocean = Ocean.from_text("Mine>")
    ocean.step()
    assert ocean.to_text() == "Mine<"
    check_contract(mine)


def test_the_common_functions_of_random_compile(moving_if):
    mine = moving_if(
        "random.choice(self.neighbors()) in random.sample(self.neighbors(), 2)"
        " and random.choices([0, 1], [1, 3])[0] + random.choices([0, 1])[0] > random.randrange(2)"
        " and self.is_empty(self.ahead())"
    )
    assert compiles(mine)
    check_contract(mine)
