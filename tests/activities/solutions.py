"""Solutions as students might write them: (answer, parent, body) by name."""

import textwrap
from functools import cache

from wator.activities.activity import find_answer
from wator.activities.checking import work_out

HEAD = "import random\nfrom enum import Enum\nfrom wator import *\n\nclass Mine({}):\n"


@cache
def worked_out(lesson):
    return work_out(find_answer(lesson))


def source(parent, body):
    return HEAD.format(parent) + textwrap.indent(body.strip(), "    ") + "\n"


def changed(solution, old, new):
    answer, parent, body = solution
    assert old in body
    return answer, parent, body.replace(old, new)


# fmt: off
DARTER = "DarterFish", "BasicFish", """
def act(self):
    if not self.is_empty(self.ahead()):
        self.reverse()
    elif self.is_empty(self.ahead(2)):
        self.move(self.ahead(2))
    else:
        self.move(self.ahead())
"""
TURNING = "TurningDarter", "DarterFish", """
def act(self):
    if self.chance(0.1):
        self.direction = self.choose([self.direction.left(), self.direction.right()])
    super().act()
"""
SLOW = "SlowFish", "BasicFish", """
def act(self):
    if self.chance(0.2):
        super().act()
"""
TURNING_SLOW = "TurningSlowFish", "SlowFish", """
def act(self):
    start = self.location
    super().act()
    if self.location == start:
        self.maybe_turn(0.1, 0.1)
"""
CREEPER = "SlowTurningFish", "BasicFish", """
def act(self):
    roll = random.random()
    if roll < 0.3:
        self.turn_left()
    elif roll >= 0.7:
        self.turn_right()
    if random.randint(1, 5) == 1 and self.is_empty(self.ahead()):
        self.move(self.ahead())
"""
FAST = "FastFish", "BasicFish", """
def find_move_locs(self):
    near = self.empty_neighbors()
    far = [self.beyond(there, self.direction_to(there)) for there in near]
    return near + [there for there in far if self.is_empty(there)]
"""
FORWARD = "ForwardFish", "BasicFish", """
def act(self):
    cells = [self.ahead_left(), self.ahead(), self.ahead_right()]
    random.shuffle(cells)
    for there in cells:
        if self.is_empty(there):
            self.move(there)
            return
"""
REVERSING = "ReversingForwardFish", "ForwardFish", """
def act(self):
    if self.find_move_locs():
        super().act()
    else:
        self.reverse()
"""
CIRCLE = "CircleFish", "BasicFish", """
def act(self):
    way = self.direction.right()
    if self.is_empty(self.ahead_right()):
        self.move(self.ahead_right())
    self.direction = way
"""
WIDER = "AdvancedCircleFish", "BasicFish", """
def __init__(self):
    super().__init__()
    self.phase = "ahead"

def act(self):
    there = self.ahead() if self.phase == "ahead" else self.ahead_right()
    if self.is_empty(there):
        self.move(there)
        self.phase = "slant" if self.phase == "ahead" else "ahead"
    else:
        self.turn_right()
        self.phase = "ahead"
"""
DRAWN_AHEAD = "SlowFish", "BasicFish", """
def __init__(self):
    self.roll = self.random()

def act(self):
    if self.roll < 0.2:
        super().act()
    self.roll = self.random()
"""
PICKS_AGAIN = "ForwardFish", "BasicFish", """
def next_location(self):
    cells = [self.ahead_left(), self.ahead(), self.ahead_right()]
    while any(self.is_empty(there) for there in cells):
        there = random.choice(cells)
        if self.is_empty(there):
            return there
    return self.location
"""
SHUFFLES_AND_TOSSES = "FastFish", "BasicFish", """
def next_location(self):
    ways = list(Direction)
    random.shuffle(ways)
    for way in ways:
        if self.is_empty(self.neighbor(way)):
            is_far = self.is_empty(self.neighbor(way, 2)) and self.chance(0.5)
            return self.neighbor(way, 2 if is_far else 1)
    return self.location
"""
EVERY_THIRD_WAIT = "TurningSlowFish", "SlowFish", """
waits = 0

def move(self, there):
    if there == self.location:
        self.waits += 1
        if self.waits % 6 == 3:
            self.turn_left()
        elif self.waits % 6 == 0:
            self.turn_right()
    super().move(there)
"""
TUNA = "Tuna", "Fish", """
def ok_to_move(self, there):
    return not (self.is_rock(there) or self.is_fish(there))
"""
SHARK = "Shark", "Fish", """
eats = (Tuna,)
gestation = 8
unfed = 0

def ok_to_move(self, there):
    return self.is_empty(there) or self.is_prey(there)

def act(self):
    there = self.next_location()
    self.unfed = 0 if self.eat(there) else self.unfed + 1
    self.move(there)
    if self.unfed == 7:
        self.die()
"""
TWINS = "TwinFish", "Tuna", """
def act(self):
    sides = [self.right(), self.left()]
    if self.age == self.gestation and all(map(self.is_empty, sides)):
        self.age = 0
        for there in sides:
            self.spawn(there, self.direction)
    else:
        super().act()
"""
HANDED = "HandedFish", "BasicFish", """
def __init__(self):
    self.side = random.choice(["left", "right"])

def born(self, parent):
    other = "left" if parent.side == "right" else "right"
    self.side = other if random.randint(1, 10) == 1 else parent.side

def find_move_locs(self):
    return [self.ahead()]

def move(self, there):
    if there == self.location:
        self.turn_left() if self.side == "left" else self.turn_right()
    super().move(there)
"""
SCHOOL = "SchoolFish", "BasicFish", """
def next_location(self):
    ways = [self.fish_at(there).direction for there in self.around() if self.is_kin(there)]
    self.direction = self.choose_or(ways, self.direction)
    return self.ahead() if self.is_empty(self.ahead()) else self.location
"""
SPLIT = "SplitFish", "Fish", """
def find_move_locs(self):
    return [there for there in self.empty_neighbors() if there != self.behind()]

def next_location(self):
    return self.choose_or(self.find_move_locs(), self.location)

def ok_to_move(self, there):
    return self.is_empty(there)
"""
STARTED_SHARK = "Shark", "Fish", """
is_predator = True
gestation = 8
starvation = 7

def ok_to_move(self, there):
    return self.is_empty(there) or self.is_prey(there)

def move(self, there):
    self.eat(there)
    super().move(there)

def take_turn(self):
    self.hunger += 1
    super().take_turn()
    if self.hunger >= self.starvation:
        self.die()
"""
TWINS_BY_BREED = "TwinFish", "Tuna", """
def breed(self):
    free = [there for there in (self.left(), self.right()) if self.is_empty(there)]
    if self.age < 10 or len(free) < 2:
        return False
    self.spawn(free[0], self.direction)
    self.spawn(free[1], self.direction)
    self.age = 0
    return True
"""
HANDED_BY_SIGN = "HandedFish", "BasicFish", """
def __init__(self):
    self.sign = random.choice([-1, 1])

def born(self, parent):
    self.sign = parent.sign * random.choices([1, -1], weights=[9, 1])[0]

def act(self):
    if self.is_empty(self.ahead()):
        self.move(self.ahead())
    else:
        self.direction = self.direction.left() if self.sign < 0 else self.direction.right()
"""
SCHOOL_BY_INDEX = "SchoolFish", "BasicFish", """
def act(self):
    kin = [there for there in self.around() if self.holds(there, Mine)]
    if kin:
        self.direction = self.direction_of(kin[int(random.random() * len(kin))])
    if self.is_empty(self.ahead()):
        self.move(self.ahead())
"""
# fmt: on
TWO_IFS = """if self.chance(0.05):
        self.turn_left()
    if self.chance(0.05):
        self.turn_right()
    if False:"""
NOT_TAKEN = "not (self.is_rock(there) or self.is_fish(there))"
SIDES = "(self.left(), self.ahead(), self.right()) if self.is_empty(there)"
PICK_OR_STAY = "random.choice(self.find_move_locs() or [self.location])"
STARTS_LIFE = "def __init__(self):\n    self.age = 0\n    self.hunger = 0\n"
TWO_MOVES = "self.move(self.ahead()); self.move(self.ahead())"

RIGHT = {
    "darter": DARTER,
    "darter_in_two_moves": changed(DARTER, "self.move(self.ahead(2))", TWO_MOVES),
    "darter_that_prints": changed(DARTER, "self.reverse()", "print(self); self.reverse()"),
    "turning": TURNING,
    "turning_by_percent": changed(TURNING, "self.chance(0.1)", "random.randint(1, 100) <= 10"),
    "turning_by_sum": changed(TURNING, "self.chance(0.1)", "self.random() * 100 < 10"),
    "slow": SLOW,
    "slow_by_int": changed(SLOW, "self.chance(0.2)", "int(random.random() * 5) == 0"),
    "slow_by_weights": changed(SLOW, "self.chance(0.2)", "random.choices([1, 0], [1, 4])[0]"),
    "slow_by_bell_curve": changed(SLOW, "self.chance(0.2)", "self.gauss(0, 1) > 0.8416"),
    "slow_backward": changed(SLOW, "self.chance(0.2)", "0.8 <= self.random()"),
    "slow_drawn_ahead": DRAWN_AHEAD,
    "turning_slow_seldom": TURNING_SLOW,
    "turning_slow_by_thirds": changed(TURNING_SLOW, "0.1, 0.1", "1 / 3, 1 / 3"),
    "turning_slow_always": changed(TURNING_SLOW, "0.1, 0.1", "0.5, 0.5"),
    "turning_slow_less_when_blocked": changed(
        TURNING_SLOW, "== start", "== start and self.chance(0.7 if self.find_move_locs() else 0.5)"
    ),
    "creeper": CREEPER,
    "creeper_by_uniform": changed(CREEPER, "random.random()", "random.uniform(0, 1)"),
    "fast": FAST,
    "forward_shuffled": FORWARD,
    "forward_picks_again": PICKS_AGAIN,
    "reversing": REVERSING,
    "circle": CIRCLE,
    "turning_by_two_ifs": changed(TURNING, "if self.chance(0.1):", TWO_IFS),
    "turning_by_elif": changed(
        TURNING, "if self.chance(0.1):", TWO_IFS.replace("    if self", "    elif self")
    ),
    "turning_one_in_21": changed(TURNING, "self.chance(0.1)", "random.randint(0, 20) < 2"),
    "turning_slow_on_every_third_wait": EVERY_THIRD_WAIT,
    "turning_slow_by_turns": changed(changed(EVERY_THIRD_WAIT, "% 6", "% 2"), "== 3", "== 1"),
    "fast_that_catches_an_empty_choice": changed(
        FAST,
        "def find",
        "def next_location(self):\n    try:\n        return random.choice(self.find_move_locs())\n"
        "    except IndexError:\n        return self.location\ndef find",
    ),
    "fast_by_compass": changed(
        FAST,
        "self.beyond(there, self.direction_to(there))",
        "self.neighbor(self.direction_to(there), 2)",
    ),
    "creeper_by_maybe_turn": changed(
        CREEPER, "roll = random.random()", "self.maybe_turn(0.3, 0.3); roll = 0.5"
    ),
    "forward_by_sample": changed(
        FORWARD, "random.shuffle(cells)", "cells = random.sample(cells, 3)"
    ),
    "reversing_by_next_location": changed(
        REVERSING, "self.find_move_locs()", "self.next_location() != self.location"
    ),
    "reversing_by_looking": changed(
        REVERSING,
        "self.find_move_locs()",
        "any(map(self.is_empty, [self.ahead(), self.ahead_left(), self.ahead_right()]))",
    ),
    "circle_by_else": changed(CIRCLE, "self.direction = way", "else:\n        self.turn_right()"),
    "circle_by_beyond": changed(CIRCLE, "self.ahead_right()", "self.beyond(self.ahead(), way)"),
    "tuna": TUNA,
    "tuna_by_is_empty": changed(TUNA, NOT_TAKEN, "self.is_empty(there)"),
    "tuna_by_list": changed(TUNA, NOT_TAKEN, "there in self.empty_neighbors()"),
    "shark_from_the_starter": STARTED_SHARK,
    "shark_that_resets_its_hunger": changed(
        STARTED_SHARK, "self.eat(there)", "if self.eat(there):\n        self.hunger = 0"
    ),
    "twins_by_breed": TWINS_BY_BREED,
    "twins_by_subtracting": changed(TWINS_BY_BREED, "self.age = 0", "self.age -= self.gestation"),
    "twins_that_start_their_age": changed(TWINS_BY_BREED, "def breed", STARTS_LIFE + "def breed"),
    "shark_that_starts_its_hunger": changed(STARTED_SHARK, "def move", STARTS_LIFE + "def move"),
    "handed_by_sign": HANDED_BY_SIGN,
    "handed_by_fraction": changed(HANDED_BY_SIGN, "random.choice([-1, 1])", "self.random() - 0.5"),
    "school_by_index": SCHOOL_BY_INDEX,
    "school_by_choice": changed(
        SCHOOL_BY_INDEX, "kin[int(random.random() * len(kin))]", "random.choice(kin)"
    ),
    "split_by_sides": changed(SPLIT, "self.empty_neighbors() if there != self.behind()", SIDES),
    "split_by_random": changed(
        SPLIT, "self.choose_or(self.find_move_locs(), self.location)", PICK_OR_STAY
    ),
    "wider_by_flag": changed(changed(WIDER, '"ahead"', "False"), '"slant"', "True"),
    "shark_with_its_own_count": SHARK,
    "twins": TWINS,
    "handed": HANDED,
    "school": SCHOOL,
    "split": SPLIT,
    "wider_by_words": WIDER,
    "wider_by_numbers": changed(changed(WIDER, '"ahead"', "0"), '"slant"', "1"),
}

AFTER = changed(changed(TURNING, "    super().act()\n", ""), "    if", "    super().act()\n    if")
WRONG = {
    "darter_jumps": changed(
        DARTER, "self.ahead()):", "self.ahead()) and not self.is_empty(self.ahead(2)):"
    ),
    "darter_jumps_only_fish": changed(
        DARTER,
        "self.ahead()):",
        "self.ahead()) and not (self.is_fish(self.ahead()) and self.is_empty(self.ahead(2))):",
    ),
    "darter_turns_at_top_wall": changed(
        DARTER, "self.reverse()", "self.turn_left() if self.ahead().row < 0 else self.reverse()"
    ),
    "darter_stops_at_seam": changed(
        DARTER, "self.ahead(2)):", "self.ahead(2)) and abs(self.ahead(2).col - self.col) < 3:"
    ),
    "darter_tires": changed(DARTER, "self.ahead(2)):", "self.ahead(2)) and self.lifetime < 20:"),
    "darter_extends_answer": ("DarterFish", "DarterFish", "pass"),
    "darter_extends_its_child": ("DarterFish", "TurningDarter", "act = BasicFish.act"),
    "darter_calls_answer": changed(
        DARTER, "self.move(self.ahead())", "self.move(DarterFish.find_move_locs(self)[0])"
    ),
    "darter_calls_answer_by_name": changed(
        DARTER,
        "self.move(self.ahead())",
        "self.move(vars(globals()['DarterFish'])['find_move_locs'](self)[0])",
    ),
    "turning_after_the_move": AFTER,
    "turning_twice_as_often": changed(TURNING, "0.1", "0.2"),
    "turning_12_percent": changed(TURNING, "0.1", "0.12"),
    "turning_twice_as_often_by_sum": changed(TURNING, "self.chance(0.1)", "self.random() * 5 < 1"),
    "slow_one_in_six": changed(SLOW, "self.chance(0.2)", "random.randint(0, 5) == 0"),
    "slow_one_in_six_by_int": changed(SLOW, "self.chance(0.2)", "int(random.random() * 6) == 0"),
    "slow_by_wrong_bell_curve": changed(SLOW, "self.chance(0.2)", "self.gauss(0, 1) > 1.28"),
    "slow_by_remembered_quarter": changed(DRAWN_AHEAD, "0.2", "0.25"),
    "slow_by_two_percents": changed(
        SLOW, "self.chance(0.2)", "random.randint(1, 100) <= 50 and random.randint(1, 100) <= 44"
    ),
    "slow_by_rounding": changed(SLOW, "self.chance(0.2)", "round(self.random(), 2) <= 0.21"),
    "fast_shuffles_and_tosses": SHUFFLES_AND_TOSSES,
    "slow_by_counting": changed(SLOW, "self.chance(0.2)", "self.lifetime % 5 == 0"),
    "slow_draws_once": changed(DRAWN_AHEAD, "()\n    self.roll = self.random()\n", "()\n"),
    "turning_slow_never": changed(TURNING_SLOW, "0.1, 0.1", "0, 0"),
    "turning_slow_only_left": changed(TURNING_SLOW, "0.1, 0.1", "0.3, 0"),
    "turning_slow_after_moving": changed(TURNING_SLOW, "self.location == start", "start"),
    "creeper_draws_again": changed(CREEPER, "roll >= 0.7", "random.random() < 0.3"),
    "fast_never_backward": changed(FAST, "self.empty_neighbors()", "super().find_move_locs()"),
    "fast_wastes_picks": changed(FAST, " if self.is_empty(there)]", "]"),
    "forward_needs_ahead": changed(
        FORWARD, "empty(there)", "empty(there) and self.is_empty(self.ahead())"
    ),
    "reversing_and_moving": changed(REVERSING, "self.reverse()", "self.reverse(); super().act()"),
    "circle_turns_only_if_moved": changed(CIRCLE, "    self.direction = way\n", ""),
    "shark_never_starves": changed(SHARK, "self.die()", "pass"),
    "shark_never_breeds": changed(SHARK, "self.move(there)", "self.swim_to(there)"),
    "shark_stays_hungry": changed(SHARK, "= 0 if", "= self.unfed + 1 if"),
    "shark_is_fed_by_water": changed(
        STARTED_SHARK, "self.eat(there)", "self.eat(there); self.hunger = 0"
    ),
    "shark_eats_and_stays": changed(STARTED_SHARK, "self.eat(there)", "if self.eat(there): return"),
    "shark_dies_before_it_breeds": changed(
        STARTED_SHARK, "super().take_turn()", "if self.hunger < 7: super().take_turn()"
    ),
    "twins_keep_their_age": changed(TWINS_BY_BREED, "self.age = 0", "pass"),
    "handed_always_inherits": changed(HANDED, "== 1", "== 0"),
    "school_follows_any_fish": changed(SCHOOL, "is_kin", "is_fish"),
    "wider_keeps_phase": changed(WIDER, 'right()\n        self.phase = "ahead"', "right()"),
}
