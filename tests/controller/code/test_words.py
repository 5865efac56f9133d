"""Which words are offered where. In these texts | is where the word starts."""

import pytest

from wator.controller.code.words import words_at

HEAD = "from wator import Tuna\nclass Mine(Tuna):\n    laps = 0\n"
CELL = ["col", "row"]
DIRECTION = ["left", "right", "reverse", "NORTH", "EAST", "SOUTH", "WEST"]


def offered(text):
    return {word.name: word for word in words_at(text.replace("|", ""), text.index("|"))}


def in_act(lines):
    return offered(f"{HEAD}    def act(self):\n        {lines}")


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        ("self.ocean.|", ["cols", "rows", "steps"]),
        ("self.direction.|", DIRECTION),
        ("x = 1 + self.direction.left().|", DIRECTION),
        ("print(Direction.NORTH.|", DIRECTION),
        ("self.nearest(Tuna, (1 + 2)).|", CELL),
        ("self.neighbors()[0].|", CELL),
        ("self.choose(self.around()).|", CELL),
        ("cells = self.around()  # all\n        for cell in cells:\n            cell.|", CELL),
        ("way = self.direction_to(there)\n        way.|", DIRECTION),
        ("a = a.left()\n        a.|", []),
        ("self.age.|", []),
        ("self.ahead.|", []),
        ("1.|", []),
        ("print('self.|", []),
        ("unknown.|", []),
    ],
)
def test_words_follow_the_type_before_the_dot(lines, names):
    assert list(in_act(lines)) == names


@pytest.mark.parametrize(
    ("lines", "first"),
    [
        ("self.|", ["laps", "ahead", "move"]),
        ("if not self.|", ["laps", "is_empty", "chance"]),
        ("super().|", ["act"]),
        ("math.|", ["sqrt", "pi"]),
        ("random.|", ["choice", "randint"]),
        ("self.neighbors().|", ["reverse", "append"]),
        ("other = self.fish_at(there)\n        other.|", ["laps"]),
    ],
)
def test_the_likeliest_words_come_first(lines, first):
    assert list(in_act(lines))[: len(first)] == first


def test_a_word_has_the_example_of_its_mark_and_the_ending_that_it_needs():
    words = in_act("self.|")
    assert words["chance"].example == "self.chance(0.3)"
    assert [words[name].ending for name in ("chance", "ahead", "age")] == ["(|)", "()", ""]
    methods = offered(f"{HEAD}    def |")
    assert [methods[name].ending for name in ("act", "move")] == ["(self):", "(self, there):"]


@pytest.mark.parametrize("name", ["color", "sprite", "eats", "gestation"])
def test_a_variable_in_the_class_body_has_help(name):
    word = offered(f"{HEAD}    |{name} = 1")[name]
    assert word.meaning
    assert word.example.startswith(f"{name} = ")


def test_an_import_is_offered_the_species():
    assert {"Shark", "Direction"} <= offered("from wator import Tuna, |S").keys()
