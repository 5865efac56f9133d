"""Compiled code means what Python means, or it is not compiled."""

import importlib
import io
import sys
from contextlib import redirect_stdout
from textwrap import dedent, indent

import pytest

from wator import Ocean, SpeciesError, Tuna
from wator.compiler import budget, machine, printing
from wator.model.species import programs

DATA = """
import collections, dataclasses, enum, functools, itertools, numbers, operator, threading, types
import collections.abc, typing
import numpy as np

class Speed(float, enum.Enum):
    SLOW = 1.0
    FAST = 2.5
class Name(enum.StrEnum):
    ONE = "1"
class Mood(enum.IntFlag):
    SAD = 1
    SHY = 2
class Pair(tuple, enum.Enum):
    ONES = (1, 1)
class Rank(enum.IntEnum):
    LOW = 0
    HIGH = 1
    def __str__(self):
        return WORD + self.name
class Loud(enum.Enum):
    A = 1
    def __str__(self):
        TABLE.append(0)
        return str(len(TABLE))
class Odd(int):
    def __ne__(self, other):
        return False
class Anything:
    def __eq__(self, other):
        return True
class NeverDiffers:
    def __ne__(self, other):
        return False
class Hashed:
    def __hash__(self):
        TABLE.append(0)
        return 0
class Backward(list):
    def __iter__(self):
        return reversed(self)
class Ticking:
    def __get__(self, thing, owner):
        return next_id()
class Lazy(type):
    def __getattr__(cls, name):
        if name != "size":
            raise AttributeError(name)
        return next_id()
class Box:
    size = 1
    table = [1]
    tick = Ticking()
    def __len__(self):
        return 0
    def __getitem__(self, index):
        return 1
class BigBox(Box):
    size = 2
class Crate(metaclass=Lazy):
    pass
class Plain:
    size = 1
    def __getitem__(self, index):
        return 1
class Step(typing.NamedTuple):
    down: int
    across: int = 0
    def length(self):
        return abs(self.down) + abs(self.across)
class Even(typing.NamedTuple):
    number: int
    def __eq__(self, other):
        return True
class Base:
    def size(self):
        return 1
class Mixin:
    pass
class Child(Mixin, Base):
    def size(self):
        return super().size()

def next_id(ids=[]):
    ids.append(1)
    return len(ids)

def counter():
    count = 1
    items = [1]
    def read():
        return count + items[0]
    def bump():
        nonlocal count
        count += 1
    read.count = 10
    return read, bump, items

def with_default(items=[1], *, named=[1]):
    return items[0] + named[0]

def fill_default(items=[]):
    items.append(1)
    return len(items)

@functools.cache
def first_id(there):
    return TABLE[0]

Rank.label, Rank.HIGH.label = "any", "high"
WORD, NUMBER, TABLE, NESTED = "a", 1, [3, 1, 2], ({"a": [[1]]},)
LOOKUP, MEMBERS, ARRAY = {"a": 1}, {1, 2}, np.ones(3)
BOX, PLAIN, CHILD, SPACE = Box(), Plain(), Child(), types.SimpleNamespace(size=1)
MODULE, LOCAL = types.ModuleType("module"), threading.local()
MODULE.size = LOCAL.size = with_default.size = 1
ODD, ANYTHING, NEVER_DIFFERS, HASHED = Odd(1), Anything(), NeverDiffers(), Hashed()
BACKWARD, POINT = Backward([1, 2]), collections.namedtuple("Point", "x y")(1, 2)
COUNTS, ONE_FLOAT = collections.defaultdict(int), np.float64(1)
WAITING = iter(range(99))
read, bump, ITEMS = counter()
"""


@pytest.fixture
def acting(written):
    """A species whose turn is some lines. In them `n` is 1, which the compiler cannot know."""

    def load(lines):
        body = "def act(self):\n    n = self.row + 1\n" + indent(dedent(lines).strip(), "    ")
        return written(body, "Tuna", DATA)

    return load


def lone(species, plain):
    ocean = Ocean(1, 9, seed=1, plain=plain)
    ocean.place(species, 0, 0)
    return ocean


def said_in(ocean, steps=1):
    """What it prints, and any error."""
    with redirect_stdout(io.StringIO()) as printed:
        try:
            ocean.step(steps)
        except SpeciesError as error:
            return printed.getvalue(), str(error)
    return printed.getvalue(), None


def pythons_answer(expression):
    scope = {"n": 1}
    exec("import math\n" + DATA, scope)
    try:
        return f"{eval(expression, scope)}\n"
    except Exception:
        return ""


THAT_COMPILE = [
    "Speed.SLOW == n / 1, n != Speed.SLOW, n in (Speed.FAST, Speed.SLOW), Speed.FAST * n",
    "Mood.SAD == n, Mood.SHY + n, Mood.SAD | Mood.SHY",
    "Rank(n).label, Rank(n - 1).label, Rank(n), [Rank(n)]",
    "Name.ONE == ('1' if n else '2'), Name.ONE == n, Pair.ONES == None",
    "isinstance(n, (str, (float, int))), isinstance(n, numbers.Real), isinstance(n, ())",
    "sorted([n, 2], reverse=n), max([], default=n)",
    "isinstance(LOOKUP.values(), collections.abc.Set), n in LOOKUP.values()",
    "type(LOOKUP.keys()).__name__",
    "math.isclose(n, 1.2, abs_tol=0.5)",
    "next(x for x in (0, n, 2) if x), next(iter([]), n), next((x for x in [n] if x > 1), None)",
    "tuple([n, 2]), tuple(x for x in (0, n, 2) if x), tuple(sorted([2, n])), tuple(), tuple('ab')",
    "n in {n + 1, 2.5}, n in {x * n for x in range(3)}, (n, 2) in set([(1, 2)]), n in set()",
    "2 in (x + n for x in range(3)), n not in map(abs, [-2]), n in frozenset(range(n, 20))",
    "len(range(n)), len(range(9, n, -3)), len(range(n, 9, 4)), len(range(5, n))",
    "max(*[n, 2], 0), divmod(*(x for x in (7, 0, n + 1) if x)), (*range(n), *[n], 5)",
    "[rest for first, *rest, last in [(n, 2), [1, n, 3, 4], range(n + 2)]]",
    "list(itertools.product((n, 2), [3, 4])), list(itertools.product(range(n + 1), repeat=2))",
    "POINT == (n, 2), POINT[:1], POINT[n], len(POINT), list(POINT), POINT in {(n, 2)}",
    "Step(n).down, Step(down=n, across=2).across, Step(n).length(), Step(n) < Step(2), (*Step(n),)",
    "[Step(0), Step(5, 6)][n].across, isinstance(Step(n), tuple), Step(n) + (2,)",
]
OTHERS = [
    *("Name.ONE == str(n)", "f'{n}' in (Name.ONE,)", "Pair.ONES == (n, n)", "[Mood.SHY | n]"),
    *("(n & Mood.SAD) is Mood.SAD", "[~Mood(n)]", "Speed(n / 1)", "'%s' % Speed.SLOW"),
    *("ODD == n", "bool(ODD)", "ANYTHING == n", "n in [ANYTHING]", "NEVER_DIFFERS != n"),
    *("bool(BOX)", "list(BACKWARD)", "BACKWARD == [n, 2]", "Step(n)", "[POINT]", "'%s' % Step(n)"),
    *("ONE_FLOAT == n", "'{0.label}'.format(Rank.HIGH)", "'%u' % (n * math.inf)"),
    "isinstance(map(abs, [n]), collections.abc.Generator)",
    "isinstance(zip([n], [n]), (int, (zip,)))",
    *("sorted([n, 2], reverse=None)", "sorted([n, 2], reverse=0.5)", "sorted([n], reverse=2**40)"),
    *("[n, 2].sort(reverse='yes')", "max(n, 2, default=...)", "list(range(first=n))"),
    *("operator.index(value=n)", "operator.eq(n, 2, sign='lt')", "list.count((n, 2), n)"),
    *("list.__add__([n], (2,))", "tuple.index([n], n)", "str.format(n)", "[n].pop(place=0)"),
    *("dict.get({1}, n)", "sum(['a'], '')", "round(n / 3, 1.0)", "list(enumerate([n], 0.5))"),
    *("next([n])", "next(iter([]))", "[(next(i), next(i)) for i in [iter([n, 2])]]", "Step()"),
    *("n in {[n]}", "Step([n]) in {1}", "len({n, 1})", "bool({n})", "list({9, n})", "{n} == {1}"),
    *("[n in {x, 2} for x in [math.nan * n]]", "len(range(-2**63, 2**63 - 1))", "{n}", "tuple(n)"),
    *("tuple(range(n * 20))", "[a for a, b, *c in [[n]]]", "Even(n) == (5,)", "(5,) == Even(n)"),
    *("[max(*x, key=x.clear()) for x in [[n, 2]]]", "list(itertools.product([n], repeat=n - 1))"),
]


@pytest.mark.parametrize("expression", THAT_COMPILE + OTHERS)
def test_an_expression_gives_pythons_answer_or_its_error(acting, caplog, expression):
    species = acting(f"print(({expression}))")
    compiled, plain = (said_in(lone(species, plain)) for plain in (False, True))
    assert compiled == plain
    assert compiled[0] == pythons_answer(expression)
    assert "the compiler failed" not in caplog.text
    if expression in THAT_COMPILE:
        assert not caplog.text


MATCH = """\
first = rest = "unset"
for subject in {}:
    match subject:
        case None | True:
            print("a singleton")
        case 1 | "ab" | Rank.LOW as first:
            print("a value")
        case Step(first, across=3):
            print("a step")
        case [first, 0]:
            print("a pair")
        case (first, *rest, [_, 9]) if first > 1:
            print("nested")
        case float(first) | [first]:
            continue
        case _:
            print("other")
    print(first, rest)
"""


@pytest.mark.parametrize(
    "subjects",
    [
        "(None, n > 0, n, n - 1, n / 2, 'ab', 'cd', n + 5)",
        "((n, 2), [n, 0], (n, 5, (0, 9)), [2, n, 4, [0, 9]], [], Step(n, 3), Step(n))",
        "[[x for x in (n, 0, 7) if x != left_out] for left_out in range(n + 7)]",
    ],
)
def test_match_takes_the_case_and_assigns_the_names_that_python_does(acting, caplog, subjects):
    species = acting(MATCH.format(subjects))
    compiled = said_in(lone(species, plain=False))
    assert compiled == said_in(lone(species, plain=True))
    assert compiled[1] is None
    assert not caplog.text


@pytest.mark.parametrize(
    "lines",
    [
        "x = TABLE; x += [n]; print(TABLE)",
        "x = TABLE; x *= 2; print(TABLE)",
        "x = TABLE if n else [0]; x.sort(); print(TABLE)",
        "random.shuffle(TABLE); print(TABLE)",
        "[TABLE][n - 1].reverse(); print(TABLE)",
        "del TABLE[-1]; print(TABLE)",
        "NESTED[0]['a'][0][0] += n; print(NESTED[0]['a'])",
        "x = MEMBERS; x |= {5}; print(5 in MEMBERS)",
        "LOOKUP['a'] += n; print(LOOKUP['a'])",
        "x = ARRAY; x += n; print(ARRAY[0])",
        "print(COUNTS[n], len(COUNTS))",
        "BOX.table.append(n); print(Box.table)",
        "SPACE.size += n; print(SPACE.size)",
        "MODULE.size += n; print(MODULE.size)",
        "with_default.size += n; print(with_default.size)",
        "bump(); print(read())",
        "print(fill_default())",
        "print(Box.tick)",
        "print(Crate.size)",
        "print(Loud.A)",
        "print(HASHED in MEMBERS, len(TABLE))",
        "print(first_id(n))",
    ],
)
def test_a_turn_that_changes_shared_data_is_handed_over(acting, caplog, lines):
    """Each run has data of its own, so a change while compiling would show."""
    compiled = said_in(lone(acting(lines), plain=False), steps=2)
    assert "runs as plain Python" in caplog.text
    assert "the compiler failed" not in caplog.text
    assert compiled == said_in(lone(acting(lines), plain=True), steps=2)


@pytest.mark.parametrize(
    ("expression", "change"),
    [
        ("NUMBER", "NUMBER = True"),
        ("TABLE[n]", "TABLE.sort()"),
        ("len(TABLE)", "TABLE.append(TABLE)"),
        ("NESTED[0]['a'][0][0]", "NESTED[0]['a'][0][0] = 2"),
        ("LOOKUP.get('b')", "LOOKUP['b'] = 2"),
        ("n + 2 in MEMBERS", "MEMBERS.add(3)"),
        ("Box.table[0]", "Box.table[0] = 2"),
        ("BOX.size", "Box.size = 2"),
        ("BOX.size", "BOX.size = 2"),
        ("BOX.size", "BOX.__class__ = BigBox"),
        ("SPACE.size", "SPACE.size = 2"),
        ("MODULE.size", "MODULE.size = 2"),
        ("with_default.size", "with_default.size = 2"),
        ("with_default()", "with_default.__defaults__[0][0] = 2"),
        ("with_default()", "with_default.__kwdefaults__['named'] = [2]"),
        ("with_default()", "with_default.__code__ = (lambda a, *, named: 7).__code__"),
        ("read(), read.count", "bump()"),
        ("read()", "ITEMS[0] = 2"),
        ("CHILD.size()", "Base.size = lambda self: 2"),
        ("PLAIN[n]", "Plain.__getitem__ = lambda self, index: 2"),
        ("bool(PLAIN)", "Plain.__bool__ = lambda self: False"),
        ("PLAIN == n", "Plain.__eq__ = lambda self, other: True"),
        ("isinstance(PLAIN, numbers.Number)", "numbers.Number.register(Plain)"),
        ("Rank(n)", "WORD = 'b'"),
        ("Rank(n - 1).label", "Rank.LOW.label = 'low'"),
        ("Rank(n) + 1", "Rank.__add__ = lambda self, other: 9"),
        ("Step(n).across", "Step.__new__.__defaults__ = (2,)"),
        ("Step(n).across", "Step.across = Step.down"),
        ("Step(n) == (1, 0)", "Step.__eq__ = lambda self, other: False"),
        ("abs(n)", "abs = lambda number: 9"),
    ],
)
def test_machine_code_is_not_used_once_what_it_read_has_changed(acting, caplog, expression, change):
    species = acting(f"print({expression})")
    before = set(programs._programs)
    said_in(lone(species, plain=False))
    [runner] = (cls for cls in programs._programs.keys() - before if issubclass(cls, species))
    program = programs._programs[runner]
    assert not caplog.text
    assert program.assumptions.hold()
    exec(change, species.act.__globals__)
    assert not program.assumptions.hold()


@pytest.mark.parametrize("expression", ["ARRAY[0]", "LOCAL.size", "ONE_FLOAT + n", "BACKWARD[0]"])
def test_what_cannot_be_watched_for_changes_is_not_compiled(acting, caplog, expression):
    said_in(lone(acting(f"print({expression})"), plain=False))
    assert "cannot be compiled" in caplog.text


def test_fish_that_are_seen_can_be_sorted_in_machine_code(written, caplog):
    species = written("""
        def act(self):
            cells = self.neighbors()
            random.shuffle(cells)
            seen = [self.fish_at(there) for there in cells if self.is_kin(there)]
            print([fish.col for fish in sorted(seen, key=lambda fish: fish.col)])
    """)
    ocean = Ocean.from_text("M> M> M>", legend={"M": species}, wrap=False)
    assert sorted(said_in(ocean)[0].splitlines()) == ["[0, 2]", "[1]", "[1]"]
    assert not caplog.text


def test_moving_another_fish_gets_only_the_refusal(written, caplog):
    species = written("""
        def act(self):
            other = self.fish_at(self.ahead())
            other.move(other.ahead())
    """)
    _, error = said_in(Ocean.from_text("M> M^\n. .", legend={"M": species}, order="reading"))
    assert "only the fish whose turn it is" in error
    assert not caplog.text


def test_a_species_compiles_again_after_autoreload(tmp_path, monkeypatch, caplog):
    autoreload = pytest.importorskip("IPython.extensions.autoreload")
    text = "from wator import Tuna\nclass Edited(Tuna):\n    def act(self):\n        print({})"
    (tmp_path / "edited.py").write_text(text.format(1))
    monkeypatch.syspath_prepend(tmp_path)
    module = importlib.import_module("edited")
    ocean = lone(module.Edited, plain=False)
    assert said_in(ocean) == ("1\n", None)
    (tmp_path / "edited.py").write_text(text.format(22))
    autoreload.superreload(module)
    del sys.modules["edited"]
    assert said_in(ocean) == ("22\n", None)
    assert not caplog.text


def test_a_cell_can_be_looked_for_in_a_set_in_machine_code(acting, caplog):
    species = acting("print(self.ahead() in set(self.neighbors()), self.location in {self.left()})")
    assert said_in(lone(species, plain=False)) == said_in(lone(species, plain=True))
    assert not caplog.text


def test_the_compiler_takes_nothing_from_a_shared_iterator(acting):
    species = acting("for x in WAITING:\n    print(x)\n    break")
    assert "cannot be copied or saved" in said_in(lone(species, plain=False))[1]
    assert next(species._scope["WAITING"]) == 0


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("what", ["self.empty_neighbors()", "'#' * 4000", "list(range(2000))"])
def test_a_loop_that_prints_forever_is_stopped_by_the_count(acting, monkeypatch, what, plain):
    notes = []
    drop = printing.drop_printed

    def counting_drop():
        notes.append(len(printing.noted.values))
        drop()

    monkeypatch.setattr("wator.model.species.output.drop_printed", counting_drop)
    monkeypatch.setattr("wator.engine.engine.PATIENCE_SECONDS", 600)
    species = acting(f"while self.is_empty(self.ahead()):\n    print({what})")
    ocean = Ocean(9, seed=1, plain=plain)
    ocean.place(species, 4, 4)
    printed, error = said_in(ocean)
    assert "line 6" in error and "loop forever" in error
    assert len(printed) <= printing.MOST_CHARACTERS
    assert plain or max(notes) < 100_000
    assert ocean.steps == 0


@pytest.mark.parametrize("plain", [False, True])
def test_the_limit_on_printing_is_for_each_turn(acting, caplog, plain):
    ocean = Ocean(20, seed=1, plain=plain)
    ocean.populate(acting("print('#' * 4000)"), 300)
    ocean.populate(Tuna, 10)
    assert said_in(ocean) == (300 * ("#" * 4000 + "\n"), None)
    assert not caplog.text


GROWING, TOO_MUCH = budget.KEEPS_GROWING, budget.TOO_MUCH
LOOP = "for _ in range(self.hunger):\n    "


@pytest.mark.parametrize(
    ("lines", "line", "reason"),
    [
        (f"bar = ''\n{LOOP}bar += '#'\nprint(bar)", 7, GROWING),
        (f"bar = ''\n{LOOP}bar = bar + str(n)", 7, GROWING),
        (f"bar = ''\n{LOOP}bar += '#' if self.chance(0.5) else '.'", 7, GROWING),
        (f"bars = ['']\n{LOOP}bars.append(bars[-1] + '#')", 7, GROWING),
        (f"path = ()\n{LOOP}path += (n,)", 7, GROWING),
        ("t = n\n" + "t = t, t\n" * 30, 21, TOO_MUCH),
        ("n += 1\n" * 2500, 3, TOO_MUCH),
    ],
    ids=range(7),
)
def test_too_much_work_is_given_up_before_llvm_and_the_notice_names_the_line(
    acting, caplog, monkeypatch, lines, line, reason
):
    said_in(lone(Tuna, plain=False))  # so that the engine is compiled already
    texts = []
    loaded = machine.loaded
    monkeypatch.setattr(machine, "loaded", lambda *given: texts.append(given[0]) or loaded(*given))
    assert said_in(lone(acting(lines), plain=False))[1] is None
    assert f"line {line}: " in caplog.text and reason in caplog.text
    assert max(text.count("\n") for text in texts) < 10
