"""What is certain of a register: the few numbers that it may hold, and what a flag proves.

LLVM cannot find these for itself, since it sees tables and selects where Python had branches.
"""

import operator
from collections.abc import Callable, Hashable, Iterable
from itertools import product

from wator.compiler.values import BLANK, POINTER, Known, Value

MOST_NUMBERS = 256  # that a register is known to be one of
LARGEST_MASK = 31  # of an `and` whose results are all noted
LARGEST_NUMBER = 2**31  # so that no operation on two of them overflows
MOST_STEPS = 12  # back through the selects that made a flag
OPERATIONS: dict[str, Callable[[int, int], int]] = {  # by LLVM's name
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "ashr": lambda number, places: number >> min(abs(places), 63),
}

Numbers = frozenset[int]
Fact = tuple[Value, bool]  # a flag, and what it is


class Proofs:
    """All that it holds is true on every path, even one that is worked out and not taken."""

    def __init__(self) -> None:
        # How registers were made, by name.
        self.selected: dict[str, tuple[Value, Value, Value]] = {}  # a test, and the two choices
        self.looked_up: dict[str, tuple[Value, list[int]]] = {}  # an index, and a table
        self.drawn: dict[str, tuple[Value, Value]] = {}  # dice, and their sides
        self.picked: dict[Value, list[tuple[Value, Value]]] = {}  # from these slots of a list
        self.questions: dict[Value, Hashable] = {}  # that flags are the answers to
        self._numbers: dict[str, Numbers] = {}  # by register
        self._facts: dict[tuple[Fact, int], frozenset[Fact]] = {}

    def numbers_in(self, value: Value) -> Numbers | None:
        """All that a whole number, a flag or a Numbered object may be. None if it is unknown."""
        if value.type in (float, POINTER):
            return None
        if isinstance(value, Known):
            return frozenset([int(str(value))])
        if value.register == BLANK:
            return frozenset([0])
        return frozenset([0, 1]) if value.type is bool else self._numbers.get(value.register)

    def is_small(self, value: Value) -> bool:
        numbers = self.numbers_in(value)
        return numbers is not None and max(map(abs, numbers)) <= LARGEST_NUMBER

    def note_numbers(self, register: Value, numbers: Iterable[int]) -> None:
        numbers = frozenset(numbers)
        if 0 < len(numbers) <= MOST_NUMBERS and max(map(abs, numbers)) <= LARGEST_NUMBER:
            self._numbers[register.register] = numbers

    def note_either(self, register: Value, a: Value, b: Value) -> None:
        if register.type is not bool and (first := self.numbers_in(a)):
            second = self.numbers_in(b)
            self.note_numbers(register, first | second if second else ())

    def note_operation(self, register: Value, name: str, a: Value, b: Value) -> None:
        if name not in OPERATIONS or register.type is bool:
            return
        results = self.results_of(OPERATIONS[name], a, b)
        if not results and name == "and" and isinstance(b, Known) and b.value <= LARGEST_MASK:
            results = frozenset(range(b.value + 1))
        self.note_numbers(register, results)

    def changes_nothing(self, name: str, a: Value, b: Value) -> bool:
        """Is an operation's result sure to be its first operand?"""
        if name not in OPERATIONS:
            return False
        return self.results_of(lambda x, y: OPERATIONS[name](x, y) - x, a, b) == {0}

    def results_of(self, operation: Callable[[int, int], int], a: Value, b: Value) -> Numbers:
        """All that it may give. There are none if that is not known."""
        firsts = self.numbers_in(a) or ()
        seconds = self.numbers_in(b) or ()
        if len(firsts) * len(seconds) > MOST_NUMBERS:
            return frozenset()
        return frozenset(operation(*pair) for pair in product(firsts, seconds))

    def questions_answered_by(self, flag: Value) -> set[Hashable]:
        """Those whose answer is yes wherever the flag is true."""
        facts = self._facts_from((flag, True), MOST_STEPS)
        return {self.questions[each] for each, truth in facts if truth and each in self.questions}

    def _facts_from(self, fact: Fact, steps: int) -> frozenset[Fact]:
        if (fact, steps) not in self._facts:
            ways = self._ways_to(fact, steps)
            common = frozenset.intersection(*ways) if ways else frozenset()
            self._facts[fact, steps] = common | {fact}
        return self._facts[fact, steps]

    def _ways_to(self, fact: Fact, steps: int) -> list[frozenset[Fact]]:
        """For each side of a select that could have given the flag this value, what follows."""
        flag, truth = fact
        if str(flag) not in self.selected or not steps:
            return []
        test, if_true, if_false = self.selected[str(flag)]
        ways = []
        for side, chosen in ((True, if_true), (False, if_false)):
            facts = self._facts_from((test, side), steps - 1)
            facts |= self._facts_from((chosen, truth), steps - 1)
            if not any(_is_impossible(each, facts) for each in facts):
                ways.append(facts)
        return ways


def _is_impossible(fact: Fact, others: frozenset[Fact]) -> bool:
    flag, truth = fact
    return flag == Known(not truth) or (flag, not truth) in others
