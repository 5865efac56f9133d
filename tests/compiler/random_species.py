"""A Hypothesis strategy for a file of three species, from the whole grammar that compiles.

The words of a fish come from their marks. In a rule, $KIND stands for another piece of that kind.
The rules that name no other piece are where a nesting ends. Now and then a piece is of the wrong
kind, so that errors are compared too. In some files a species changes shared data, which the others
read.
"""

import inspect
import re
from textwrap import indent

from hypothesis import strategies as st

from wator import Direction, Fish, Location
from wator.model.fish.marks import Role, marks_of

FORGOT = "a fish has lost its memory or its lifetime"
HEAD = f"""\
import itertools, math, random
from collections import Counter, namedtuple
from enum import Enum, IntEnum, IntFlag, StrEnum
from wator import *

food = Layer("food", start=1.0, grow=0.1, spread=0.2)
TABLE = {{Direction.NORTH: 1, Direction.EAST: 2.5, Direction.SOUTH: -3, Direction.WEST: True}}
PRIMES = [2, 3, 5, 7]
Pair = namedtuple("Pair", "x y", defaults=[1])
total, log, tally = 0, [0], None
same_log = log

class Plan(Enum):
    HOP = 1
    TURN = "turn"

class Size(float, Enum):
    SMALL = 1.0
    LARGE = 2.0

class Mood(StrEnum):
    CALM = "calm"

class Level(IntEnum):
    LOW, HIGH = 1, 3

class Gifts(IntFlag):
    SPEED, SIGHT = 1, 2

class Stats:
    births, seen = 0, []

    @classmethod
    def note_birth(cls):
        cls.births += 1

stats = Stats()

def twice(x, by=2):
    return x * by

twice.calls = 0

def bump(owner):
    owner.births += 1

def add_to_total(number):
    global total
    total += number

def count(key):
    global tally
    tally = tally or Counter()
    tally[key] += 1

def check_memory(fish):
    # Every species assigns was_mine and born_in, but only Mine assigns has_acted.
    has_lost_time = not 0 <= fish.born_in + fish.lifetime - fish.ocean.steps <= 1
    if has_lost_time or fish.was_mine != fish.has_acted:
        raise ValueError("{FORGOT}")
"""
MEMBERS = """\
    greed = Setting(0.5, low=0, high=1)
    count, level, flag, mood, way = 0, 0.5, False, None, Direction.EAST
    has_acted = False

    def __init__(self):
        super().__init__()
        self.__secret = self.random_int(0, 3)
        self.count, self.was_mine, self.born_in = 1, False, self.ocean.steps

    @property
    def double(self):
        return 2 * self.age
"""
VARIABLES = """\
a, b, c = self.random_int(-3, 6), self.random(), self.random_int(0, 2) or 2.5
p, d, s, here = self.chance(0.5), self.direction, None, self.ahead()
xs, ys, cells = [a, 2, 1], [b, a, 3], self.neighbors()
"""
RESULTS = """\
print(a, b, c, p, d, s, here, xs, ys, len(cells))
if self.is_empty(self.ahead()): self.move(self.ahead())
"""

RULES = {
    "INT": """
        a ;; 0 ;; 1 ;; 2 ;; -1 ;; 7
        self.double ;; random.randint(0, 3)
        total ;; len(log) ;; same_log[-1] ;; Stats.births ;; len(stats.seen) ;; twice.calls
        self.__secret ;; self.ocean.cols ;; random.randrange(1, 9, 2) ;; self.gestation
        ($INT + $INT) ;; ($INT - $INT) ;; ($INT * $INT) ;; ($INT // $NONZERO) ;; ($INT % $NONZERO)
        ($INT & $INT) ;; ($INT | $FLAG) ;; ($INT ^ $INT) ;; ($INT << $SMALL) ;; ($INT >> $SMALL)
        (~$INT) ;; (-$INT) ;; ($INT ** $SMALL) ;; abs($INT) ;; int($NUM) ;; round($NUM)
        math.floor($NUM) ;; math.ceil($NUM) ;; math.trunc($NUM) ;; math.gcd($INT, $INT)
        len($LIST) ;; len($CELLS) ;; $LIST.count($NUM) ;; ($FLAG + $FLAG) ;; ($WAY + 1)
        $CELL.row ;; $CELL.col ;; self.count_near($SPECIES, $SMALL)
        ($INT if $FLAG else $INT) ;; PRIMES[$SMALL] ;; divmod($INT, $NONZERO)[$FLAG]
        sum($FLAG for a in range($SMALL)) ;; (a := $INT)
        len(range($INT, $INT, $NONZERO)) ;; len(tuple($CELLS[:4]))
    """,
    "SMALL": "0 ;; 1 ;; 2 ;; 3 ;; self.random_int(0, 3) ;; ($INT % 4)",
    "NONZERO": "2 ;; -3 ;; (a or 5) ;; ($INT or -1)",
    "EXTREME": """
        2**62 ;; -2**63 ;; (2**53 + 1) ;; 10**30 ;; 1e308 ;; math.inf ;; math.nan ;; -0.0 ;; 0
        5e-324 ;; (a * 2**61) ;; (2**53 + a) ;; (b * 1e19)
    """,
    "NUM": """
        b ;; c ;; a ;; 0.1 ;; -2.5 ;; 1.0 ;; self.count ;; self.level ;; self.greed
        self.gauss(0, $SMALL) ;; random.uniform(-1, 1) ;; food[here] ;; math.pi
        $INT ;; $INT ;; $FLAG ;; ($NUM + $NUM) ;; ($NUM - $NUM) ;; ($NUM * $NUM) ;; (-$NUM)
        ($NUM / ($NUM or 3)) ;; ($NUM // ($NUM or 0.3)) ;; ($NUM % ($NUM or -0.7)) ;; ($NUM ** 2)
        (abs($NUM) ** 0.5) ;; ($NONZERO ** -1) ;; abs($NUM) ;; float($NUM) ;; round($NUM, $SMALL)
        min($NUM, $NUM) ;; max($NUM, $NUM, $NUM) ;; min($LIST, default=$NUM) ;; sum($LIST)
        max($ITEMS, key=lambda b: $NUM, default=0) ;; sum($ITEMS) ;; sum($ITEMS, $NUM)
        ($LIST + [$NUM])[-1] ;; ($LIST or [0])[0] ;; xs[$SMALL - 1] ;; ($NUM, $NUM)[$FLAG]
        ($NUM if $FLAG else $NUM) ;; ($NUM and $NUM) ;; ($NUM or $NUM) ;; TABLE[$WAY]
        {0: $NUM, 1: $NUM}.get($NUM, $NUM) ;; twice($NUM) ;; twice(by=$NUM, x=$NUM)
        math.sin($NUM) ;; math.sqrt(abs($NUM)) ;; math.exp(-abs($NUM)) ;; math.log(1 + abs($NUM))
        math.hypot($NUM, $NUM) ;; math.atan2($NUM, $NUM) ;; math.copysign($NUM, $NUM)
        math.degrees($NUM) ;; math.modf($NUM)[0] ;; math.prod($LIST) ;; food[$CELL]
        self.choose_or($LIST, $NUM) ;; random.choice([$NUM, $NUM]) ;; (lambda c: $NUM)($NUM)
        random.choices([$NUM, $NUM], weights=[1, 3])[0] ;; $HELPER
        next(iter($ITEMS), $NUM) ;; next((c for c in $ITEMS if $FLAG), $NUM) ;; $PAIR.x
        $PAIR[$FLAG] ;; twice(*$PAIR) ;; max(0, 1, *$LIST[:3])
    """,
    "FLAG": """
        p ;; True ;; False ;; self.flag ;; self.chance(0.5) ;; self.chance(0.3) ;; (a > 1)
        ($NUM < $NUM) ;; ($NUM == $NUM) ;; ($NUM >= $NUM) ;; ($NUM <= $NUM < $NUM) ;; ($NUM != $NUM)
        (not $ANY) ;; bool($ANY) ;; ($FLAG and $FLAG) ;; ($FLAG or $FLAG) ;; ($FLAG ^ $FLAG)
        ($ANY == $ANY) ;; ($SYMBOL == $SYMBOL) ;; ($ANY is None) ;; ($WAY is not $WAY)
        ($NUM in $LIST) ;; ($CELL not in $CELLS) ;; ($SYMBOL in ("calm", None))
        ($NUM in {1, 2.5}) ;; ($NUM == $MEMBER) ;; ($MEMBER != $SYMBOL) ;; ($INT in (Level.LOW, 2))
        ($LIST < $LIST) ;; (($NUM, $NUM) > ($NUM, $NUM)) ;; ($CELL == $CELL) ;; math.isnan($NUM)
        any($ITEMS) ;; all($ITEMS) ;; any([$FLAG for here in $CELLS]) ;; isinstance($ANY, int)
        isinstance(self.fish_at($CELL), $SPECIES)
        ($NUM in {$NUM, $NUM}) ;; ($NUM in set($ITEMS)) ;; ($CELL in {here for here in $CELLS})
        ($NUM in ($NUM for c in $ITEMS)) ;; ($PAIR <= ($NUM, $NUM))
    """,
    "PAIR": "Pair(a, b) ;; Pair(c) ;; Pair(y=$NUM, x=$NUM) ;; ($PAIR if $FLAG else $PAIR)",
    "PATTERN": """
        0 ;; 1 | 2.5 ;; None ;; True ;; "calm" | Plan.HOP ;; Direction.EAST ;; int(c)
        float() as b ;; [] ;; (_, 1) ;; [int() | float() as c, *_]
        Pair(c, y=1) ;; [_, *_, $PATTERN]
    """,
    "WAY": """
        d ;; self.way ;; Direction.NORTH
        $WAY.left() ;; $WAY.reverse() ;; Direction($SMALL)
        ($WAY if $FLAG else $WAY) ;; max(Direction, key=lambda d: $NUM)
    """,
    "CELL": """
        here
        self.offset($SMALL - 1, $FLAG) ;; self.choose_or($CELLS, here)
        ($CELL if $FLAG else $CELL) ;; (self.nearest($SPECIES, 2) or $CELL)
        min($CELLS + [here], key=lambda here: $NUM)
    """,
    "SYMBOL": """
        s ;; None ;; "calm" ;; "" ;; Plan.HOP ;; Plan.TURN ;; self.mood
        ($SYMBOL if $FLAG else $SYMBOL) ;; ($SYMBOL or $SYMBOL) ;; random.choice(["calm", Plan.HOP])
        $WAY.name
    """,
    "MEMBER": "Size.SMALL ;; Size.LARGE ;; Mood.CALM ;; Level.HIGH ;; Gifts.SIGHT ;; Plan.HOP",
    "SPECIES": "Mine ;; Other ;; Third ;; Mine ;; Other ;; Third ;; Tuna ;; Shark",
    "SHARING": """
        Stats.note_birth() ;; bump(Stats) ;; same_log.append(a) ;; stats.seen.append(p)
        twice.calls += 1 ;; setattr(Stats, "births", a) ;; globals()["total"] += 1 ;; count(a)
        log[0] += 1 ;; add_to_total($SMALL) ;; count($SYMBOL) ;; add_to_total(len(tally or ()))
    """,
    "OVERRIDE": r"""
        def is_fish(self, there):\n    return self.chance(0.5)
        def is_elsewhere(self, there):\n    return self.chance(0.8)
        def is_empty(self, there):\n    return super().is_empty(there) and self.chance(0.9)
        def is_prey(self, there):\n    return self.is_fish(there)
        def ok_to_eat(self, there):\n    $MEDDLE\n    return self.chance(0.5)
        def direction_to(self, there):\n    return self.random_int(0, 3) + 9 * self.chance(0.01)
        def newborn_direction(self):\n    $MEDDLE\n    return self.direction.left()
        def neighbors(self):\n    return [self.ahead(), self.left()]
        def random(self):\n    return super().random() / 2
        def breed(self):\n    $MEDDLE\n    return False
    """,
    "MEDDLE": """
        self.turn_left() ;; if self.is_kin(self.left()): self.swap(self.left())
        for cell in self.empty_neighbors(): self.spawn(cell, self.direction)
    """,
    "LIST": """
        xs ;; ys ;; [] ;; [a, b] ;; [self.random(), self.random()] ;; PRIMES[:]
        [$NUM, $NUM] ;; [$INT, $NUM, $FLAG] ;; ($LIST + $LIST) ;; ($LIST * $SMALL) ;; list($ITEMS)
        $LIST[$INT:] ;; $LIST[:$INT] ;; $LIST[::$NONZERO] ;; $LIST.copy() ;; [*$LIST, $NUM]
        [$NUM for c in $ITEMS] ;; [$NUM for here in $CELLS if $FLAG] ;; ($LIST if $FLAG else $LIST)
        [a + c for a in range($SMALL) for c in $LIST] ;; sorted($ITEMS) ;; [$LIST, $LIST][$FLAG]
        sorted($LIST, key=lambda c: $NUM, reverse=$FLAG) ;; random.sample([a, b, $NUM], 2)
    """,
    "ITEMS": """
        xs ;; ys ;; range(3) ;; (a, b) ;; PRIMES ;; TABLE.values()
        $LIST ;; $LIST ;; range($SMALL, $INT % 9, $NONZERO) ;; reversed($LIST)
        reversed(range($SMALL))
        filter(None, $ITEMS)
        ($NUM for c in $ITEMS if $FLAG) ;; map(lambda b: $NUM, $ITEMS) ;; range($INT % 30)
        (a + c for a, c in enumerate($ITEMS)) ;; (b * c for b, c in zip($ITEMS, $LIST))
        $PAIR ;; tuple($LIST[:3]) ;; (b - c for b, c in itertools.product($ITEMS, (1, $NUM)))
    """,
    "CELLS": """
        cells
        [$CELL, $CELL] ;; [here for here in $CELLS if $FLAG] ;; ($CELLS + $CELLS) ;; $CELLS[1:]
        sorted($CELLS, key=lambda here: $NUM)
    """,
    "ANY": "a ;; c ;; s ;; $NUM ;; $FLAG ;; $WAY ;; $CELL ;; $SYMBOL ;; $LIST ;; ($NUM, $SYMBOL)",
    "SIMPLE": """
        a += 1 ;; ys = xs ;; xs, ys = ys, xs ;; self.turn_left() ;; random.shuffle(xs)
        a = $INT ;; b = $NUM ;; c = $NUM ;; c *= $NUM ;; b, c = $NUM, $NUM ;; p = $FLAG ;; d = $WAY
        s = $SYMBOL ;; s = $ANY ;; here = $CELL ;; xs = $LIST ;; ys = xs = $LIST ;; cells = $CELLS
        xs.append($NUM) ;; ys.extend($LIST[:4]) ;; ys += $LIST[:4]
        xs.insert($INT, $NUM) ;; ys.reverse() ;; c, *xs = $LIST + [$NUM] ;; *ys, b, c = $PAIR
        xs.sort(key=lambda c: $NUM) ;; cells.append($CELL) ;; c = ys.pop() if ys else $NUM
        if xs: xs[$INT % len(xs)] = $NUM ;; if ys: ys[-1] += $NUM ;; if xs: del xs[0]
        if c in xs: xs.remove(c) ;; print($ANY, $ANY) ;; print(f"{$NUM:.2f} at {$ANY}")
        self.count = $NUM ;; self.level = $NUM ;; self.flag = $FLAG ;; self.mood = $SYMBOL
        self.__secret = $INT % 99 ;; self.way = $WAY ;; self.direction = $WAY ;; self.age = $SMALL
        self.gestation = 1 + $SMALL ;; self.color = "red" if $FLAG else (0, 80 * $SMALL, 9)
        food[self.location] -= $NUM ;; if self.holds(here, Other): self.fish_at(here).count = $NUM
        if self.is_kin(here): self.fish_at(here).mood = $SYMBOL
        if self.is_kin(here): c = self.fish_at(here).level + $NUM
    """,
    "ASSIGN": "a += 1 ;; b = $NUM ;; p = $FLAG ;; return 0",
    "ACTION": """
        if self.is_empty(self.ahead(5)): self.move(self.ahead(5)) ;; self.swap(self.offset(4, -2))
        if self.is_fish(here) and $FLAG: self.fish_at(here).die()
        if self.is_fish(here) and $FLAG: self.fish_at(here).become($SPECIES)
        self.swap(self.ahead()) ;; if self.is_empty(here): self.spawn(here, $WAY).count = $NUM
    """,
    "STATEMENT": r"""
        a += 1 ;; $SIMPLE ;; $SIMPLE ;; $SIMPLE ;; $SIMPLE ;; $SIMPLE ;; $SIMPLE ;; $DEED ;; $DEED
        if $FLAG:$BLOCK ;; if $ANY:$BLOCK\nelse:$BLOCK ;; if $FLAG:$BLOCK\nelif $FLAG:$BLOCK
        for c in list($ITEMS)[:5]:$LOOP ;; for here in $CELLS[:4]:$LOOP\nelse:$BLOCK
        for a, here in enumerate(self.neighbors()):$LOOP ;; for d in Direction:$LOOP
        for here, c in zip([self.left(), self.ahead(), self.right()], $LIST):$LOOP
        for b, c in zip($ITEMS, [$NUM, $NUM]):$LOOP ;; for a in range($INT % 20):$LOOP
        for c in xs:\n    if len(xs) > 9: break$LOOP ;; while self.chance(0.6):$LOOP
        if $FLAG: return $NUM ;; if self.chance(0.97): unset = $NUM\nc = unset
        def inner(x, y=$NUM):\n    ys.append(x)\n    return x + y + a\nb = inner($NUM)
        try:$BLOCK\nexcept ZeroDivisionError:\n    c = 9 ;; assert $FLAG or self.chance(0.99)
        match $ANY:\n    case $PATTERN: $ASSIGN\n    case $PATTERN if $FLAG: $ASSIGN
        match $PAIR:\n    case $PATTERN: $ASSIGN\n    case (b, *ys): $ASSIGN
    """,
}
RULES = {
    kind: [rule.strip().replace(r"\n", "\n") for rule in re.split(";;|\n", text.strip())]
    for kind, text in RULES.items()
}
KINDS = {
    int: "INT",
    float: "NUM",
    bool: "FLAG",
    Direction: "WAY",
    Location: "CELL",
    list[Location]: "CELLS",
}


def _add_the_words():
    """Each word's example is a rule, with pieces in place of its cell, direction and species."""
    for is_assigned in (False, True):
        for name, mark in marks_of(Fish, is_assigned).items():
            if not (mark and mark.example):
                continue
            member = inspect.getattr_static(Fish, name)
            result = inspect.signature(getattr(member, "fget", member)).return_annotation
            is_sensing = mark.role is Role.SENSES
            cell = "$CELL" if is_sensing and mark.example.count("there") == 1 else "here"
            rule = mark.example.replace("there", cell).replace("Direction.NORTH", "$WAY")
            rule = rule.replace("Tuna", "$SPECIES").replace("super()", "super(OWNER, self)")
            if not is_sensing:
                RULES["ACTION"].append(rule)
            elif result in KINDS:
                RULES[KINDS[result]].append(rule)
            else:
                RULES["FLAG"].append(f"({rule} is None)")


_add_the_words()
# A BasicFish has five ways to breed, which makes it the slowest to compile.
PARENTS = [*["Tuna", "DewdneyTuna", "Shark", "DewdneyShark"] * 3, "BasicFish"]
SPECIES_IN_A_FILE = 3


class Writer:
    def __init__(self, dice):
        self.dice, self.method, self.shares = dice, "", False

    def piece(self, kind, depth):
        if kind in ("BLOCK", "LOOP"):
            lines = [self.piece("STATEMENT", depth) for _ in range(self.dice.randint(1, 2))]
            if kind == "LOOP" and self.dice.random() < 0.3:
                jump = self.dice.choice(["break", "continue"])
                lines.insert(self.dice.randint(0, 1), f"if {self.piece('FLAG', 1)}: {jump}")
            return "\n" + indent("\n".join(lines), "    ")
        if kind == "HELPER":
            return "c" if self.method == "helper" else "self.helper(xs)"
        if kind == "SIMPLE" and self.shares and self.dice.random() < 0.4:
            kind = "SHARING"
        if kind == "DEED":
            kind = "ACTION" if self.method == "act" else "SIMPLE"
        if kind in ("NUM", "INT") and (number := self.dice.random()) > 0.985:
            kind = "EXTREME" if number < 0.998 else "ANY"
        is_statement = kind in ("STATEMENT", "SIMPLE", "ACTION", "SHARING")
        rules = [rule for rule in RULES[kind] if depth > 0 or "$" not in rule]
        if kind == "STATEMENT" and depth <= 1:
            return self.piece("SIMPLE", 2)
        # Python allows := in few places, so it stands only at the top of an expression.
        rule = self.dice.choice([rule for rule in rules if ":=" not in rule or depth > 1])
        return re.sub(
            r"\$([A-Z]+)",
            lambda found: self.piece(found[1], self._inner(found[1], depth, is_statement)),
            rule,
        )

    def _inner(self, kind, depth, is_statement):
        if kind in ("BLOCK", "LOOP") or not is_statement:
            return depth - 1
        return self.dice.randint(1, 2)

    def body(self, method, statements, depth, ending):
        self.method = method
        lines = [self.piece("STATEMENT", depth) for _ in range(self.dice.randint(1, statements))]
        return indent(VARIABLES + "\n".join([*lines, ending]), " " * 8)


def _is_python(text):
    try:
        return bool(compile(text, "mine.py", "exec"))
    except SyntaxError:
        return False


def _class(writer, name, size):
    """`size` is the most statements in its `act`."""
    dice = writer.dice
    writer.shares = dice.random() < 0.2
    parts = [f"class {name}({dice.choice(PARENTS)}):", MEMBERS]
    parts.append(f"    eats = {dice.choice([None, None, ('Other',)])}")
    parts.append(f"    gestation = {dice.randint(2, 9)}")
    if dice.random() < 0.3:
        parts.append(indent(writer.piece("OVERRIDE", 1), "    "))
    if dice.random() < 0.2:
        parts.append("    def before_step(self):")
        parts.append(writer.body("before_step", 1, 1, "self.level = self.count_around(Mine)"))
    parts.append("    def helper(self, given):")
    if name == "Mine":
        parts.append(writer.body("helper", 1, 2, "given.append(c)\nreturn sum(xs)"))
        parts.append("    def born(self, parent):")
        parts.append(writer.body("born", 1, 1, "self.level = parent.level + 1\nparent.count = a"))
        parts.append("    def act(self):")
        parts.append("        self.was_mine = self.has_acted = True")
    else:
        parts.append("        return len(given)\n    def act(self):")
        parts.append("        check_memory(self)" if name == "Other" else "")
    change = f"if self.chance(0.3): self.become({dice.choice(['Mine', 'Other', 'Third'])})"
    ending = RESULTS + change * (dice.random() < 0.5)
    parts.append(writer.body("act", size, min(size + 1, 3), ending))
    return "\n".join(parts).replace("OWNER", name)  # a bare super() fails in a lambda


def _file(dice):
    writer = Writer(dice)
    sizes = {"Other": 1, "Third": 1, "Mine": 4}
    return "\n".join([HEAD, *(_class(writer, *each) for each in sizes.items()), ""])


species_texts = st.randoms(use_true_random=True).map(_file).filter(_is_python)
