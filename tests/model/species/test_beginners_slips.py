"""A beginner's slip gets one message, which marks the faulty line and says what to write.

Each row is a class body, and some words of its message. The faulty line ends in a space. A body
that starts with > is that of `act`.
"""

from textwrap import indent

import pytest

from wator import Ocean, SpeciesError, load_species

OCEAN = "T> T> T> .\nT> Mine> Mine> .\n. . . .\n. . . ."

NOT_PYTHON = {
    "def act(self) \n    pass": "End this line with a colon",
    ">if self.age = 3: \n    pass": "Write == to compare",
    ">if self.age > 3:\npass ": "Indent this line",
    ">x = 1\n  y = 2 ": "Line it up with the line above",
    ">if True:\n    x = 1\n  y = 2 ": "each level is 4 spaces",
    ">if True:\n    pass\nelse if False: \n    pass": "Write `elif`",
    ">if True:\n    pass\n    else: \n    pass": "exactly under its `if`",
    ">if True:\n    pass\nelse self.age > 2: \n    pass": "An else takes no test",
    ">if True:\n    pass\nelse \n    pass": "with a colon",
    ">if self.age != 2 \n    pass": "with a colon",
    ">if self.age > 2  # old! \n    pass": "with a colon",
    ">if True && False: \n    pass": "Write `and`",
    ">if True || False: \n    pass": "Write `or`",
    ">if !True: \n    pass": "Write `not`",
    ">self.age++ ": "Write `+= 1`",
    ">// turn \npass": "Start a comment with #",
    ">print('hi!) ": "the same quotes",
    ">self.move(self.ahead() ": "Add the bracket",
    ">self.move(self.ahead())) ": "an opening one",
    ">print(“hi”) ": "Write plain quotes",
    ">if 3 => 2: \n    pass": "Write >=",
    "color = #ff0000 ": "Put it in quotes",
    "def act(self) { \n    pass\n}": "no braces",
    "def act: \n    pass": "Write `(self)`",
    "act(self): \n    pass": "Start a method with def",
    "Def act(self): \n    pass": "Write def in small letters",
    ">if True AND False: \n    pass": "Write and in small letters",
    ">for self.neighbors(): \n    pass": "Write a name and `in`",
    ">move there ": "as in self.move(there)",
    "return 3 ": "Indent it into a method",
    ">self.turn left() ": "words with _",
    ">self.chance(50%) ": "0.5 for 50%",
}
NAMES = {
    ">self.move(ahead()) ": "Write self.ahead().",
    ">move(self.ahead()) ": "Write self.move(…).",
    ">for there in self.neighbors():\n    self.move(self.there()) ": "plain `there`",
    "color = red ": 'Put it in quotes: "red"',
    ">self.holds(self.ahead(), Shark) ": "Write `from wator import Shark`",
    ">x = true ": "Write True",
    ">this.turn_left() ": "Write self.",
    ">self.direction = north ": "Write Direction.NORTH",
    ">self.direction = Direction.UP ": "Write Direction.NORTH, EAST",
    ">random.random() ": "Write `import random`",
    ">sqrt(4) ": "math.sqrt here",
    ">self.move(there) ": "as in `there = …`",
    "count = 0\ndef act(self):\n    count += 1 ": "Write self.count",
    ">self.steps += 1 ": "give it a starting value",
    ">if self.age > 5:\n    x = 1\nprint(x) ": "Give x a value before",
    ">cells = []\nprint(cels) ": "Did you mean cells?",
    ">self.turnLeft() ": "Did you mean turn_left?",
    "self.count = 0 ": "leave out `self.`",
    "from wator import shark ": "Did you mean Shark?",
    "import Wator ": "Write wator in small letters",
}
CALLS = {
    ">self.move(self.location()) ": "Write self.location without parentheses",
    "def act(): \n    pass": "write `def act(self):`",
    "def look(there): pass\ndef act(self):\n    self.look(1) ": "`def look(self, there):`",
    ">self.is_empty() ": "Write self.is_empty(there)",
    ">self.turn_left(90) ": "too many arguments. Write self.turn_left()",
    ">self.nearest(Mine) ": "as in `self.nearest(Tuna, 2)`",
    ">super.act() ": "Write super() with",
    ">super().act(self) ": "Write super().act()",
    ">self.act() ": "write super().act(",
    ">for there in self.neighbors: \n    pass": "needs its parentheses",
    ">self.ahead().is_empty() ": "as in self.is_empty(there)",
}
VALUES = {
    "x = 1\ngestation = 0 ": "`gestation = 10`, or None for never",
    "x = 1\ngestation = '5' ": "without quotes",
    "x = 1\ncolor = 255, 0 ": "(218, 112, 214)",
    "x = 1\nsprite = 'square' ": "a sprite is lines of text",
    ">self.row += 1 ": "write self.move(",
    ">self.ahead().x ": "Write there.row",
    ">self.ahead() + 1 ": "self.beyond(there, direction)",
    ">self.move(Direction.NORTH) ": "write self.neighbor(Direction.NORTH)",
    ">self.move(self.neighbors()) ": "self.choose(cells)",
    ">self.fish_at(self.offset(2, 0)).age ": "`is not None`",
    ">for turn in 3: \n    pass": "range(3)",
    ">print('age ' + self.age) ": "f-string",
    ">self.empty_neighbors()[5] ": "ask first, with an `if`",
    ">there = self.ahead()\nself.move('there') ": "without quotes",
    ">print(0.5 > self.ahead()) ": "A cell is not a number",
    ">cells = self.neighbors()\nself.move(cells(0)) ": "square brackets",
    "from wator import Layer\nglobal glow\nglow = Layer('glow')\n"
    "def act(self):\n    glow(self.ahead()) ": "square brackets",
    ">self.neighbors().length ": "len(cells)",
    ">self.chance('0.5') ": "without quotes",
    ">self.holds(self.ahead(), 'Shark') ": "no quotes",
    "def find_move_locs(self):\n    return self.ahead() ": "[brackets]",
    "def find_move_locs(self):\n    return self.neighbors ": "parentheses missing",
    "def next_location(self):\n    return [self.ahead()] ": "pick one",
}
NO_EFFECT = {
    ">super().act ": "write `super().act()`",
    ">if self.age and self.is_shark: \n    pass": "write `self.is_shark(…)`",
    ">self.age == 0 ": "a single =",
    ">self.direction.left() ": "write self.turn_left()",
    ">self.right() ": "write self.turn_right()",
    ">self.ahead() ": "write self.move(self.ahead())",
    ">return self.ahead() ": "write self.move(self.ahead())",
    ">if self.ahead(): \n    pass": "self.is_empty(self.ahead())",
    ">if self.ahead() == Mine: \n    pass": "write self.holds(self.ahead(), Mine)",
    ">if self.ahead() == 'rock': \n    pass": "self.is_rock(self.ahead())",
    ">if self.age == 1 or 2: \n    pass": "write `or self.age == 2`",
    ">self.chance(50) ": "for 50%, write 0.5",
    ">color = 'red' ": "write self.color",
    ">def find_move_locs(self): \n    return []": "Line its `def` up with that of act",
    ">return\nself.turn_left() \nself.turn_left()": "move it above the `return`",
    "def act(self): pass\ndef act(self): pass ": "Join the two",
    ">for there in self.neighbors():\n    self.eat(there) ": "`eats = (Tuna,)`",
}
OF_A_SHARK = {
    "def ok_to_eat(self, there):\n    return False ": "self.is_empty(there) or self.ok_to_eat",
    ">for there in self.prey_neighbors():\n    self.swim_to(there) ": "call self.eat(there) first",
}
SLIPS = NOT_PYTHON | NAMES | CALLS | VALUES | NO_EFFECT | OF_A_SHARK


@pytest.fixture
def messages_for(tmp_path, caplog):
    def messages_for(body, parent):
        """And the lines of the file."""
        if body.startswith(">"):
            body = "def act(self):\n" + indent(body[1:], "    ")
        text = f"from wator import {parent}, Direction\nclass Mine({parent}):\n"
        text += indent(body, "    ") + "\n"
        (tmp_path / "mine.py").write_text(text, encoding="utf-8")
        try:
            load_species(tmp_path / "mine.py")
            Ocean.from_text(OCEAN, seed=1, plain=True).step(4)
        except SpeciesError as error:
            return [*caplog.messages, str(error)], text.split("\n")
        return caplog.messages, text.split("\n")

    return messages_for


@pytest.mark.parametrize("body", SLIPS)
def test_a_slip_gets_one_message_that_marks_its_line_and_says_what_to_write(messages_for, body):
    [message], lines = messages_for(body, "Shark" if body in OF_A_SHARK else "BasicFish")
    [number] = [number for number, line in enumerate(lines, 1) if line.endswith(" ")]
    assert message.startswith(f"mine.py, line {number}: ")
    assert SLIPS[body] in message


@pytest.mark.parametrize(
    ("body", "parent"),
    [
        (">for there in self.neighbors():\n    if self.eat(there):\n        return", "Shark"),
        ("eats = 'Shark'\ndef act(self):\n    if self.eat(self.ahead()): pass", "Tuna"),
        (
            "def ok_to_eat(self, there): return False\ndef ok_to_move(self, there):\n"
            "    return self.is_empty(there) or self.ok_to_eat(there)",
            "Shark",
        ),
        ("n = 0\n@classmethod\ndef add(cls): cls.n += 1\ndef act(self): self.add()", "Tuna"),
        (">direction = self.direction.left()\nself.direction = direction", "Tuna"),
        (">if self.nearest(Tuna, 2) or self.ahead() == self.left():\n    return\nlen([])", "Tuna"),
        (">steps = self.age == 1 or 2\nturn = self.age and self.turn_left", "Tuna"),
        ("@property\ndef x(self): return 1\n@x.setter\ndef x(self, value): pass", "Tuna"),
        ("sprite = ['#.##.', '.####']", "Tuna"),
    ],
)
def test_code_that_only_looks_like_a_slip_gets_no_message(messages_for, body, parent):
    assert messages_for(body, parent)[0] == []
