"""One pass over a method: its branches, loops and hand-overs, and what its variables hold.

The rest of the compiler is mostly functions that take the Flow, and add to it.

The compiler goes through the code once for each guess at what its loops and lists may hold. A guess
that proves too narrow is widened, and the pass that widens none is the one that counts.
"""

import enum
from collections import Counter
from collections.abc import Callable, Hashable
from functools import partial
from types import MethodType
from typing import Any, NamedTuple, NoReturn

from wator.compiler import values
from wator.compiler.assembly import Assembly, Barrier, llvm_type
from wator.compiler.assumptions import MISSING, Assumptions
from wator.compiler.budget import (
    CALL_OR_BRANCH,
    MOST_PARTS,
    PARTS_FOR_ONE,
    VARIABLES_FOR_ONE,
    Budget,
)
from wator.compiler.values import (
    FALSE,
    IMMUTABLE_TYPE,
    NONE,
    SIMPLE_TYPES,
    TRUE,
    Choice,
    Compound,
    Known,
    Scalar,
    Site,
    Value,
)

JUMP = "jump"  # the variable that says where a return, break or continue is heading, or None
RESULT_OF_PATH = "the result of a path"
NO_ROOM = "needs more or longer lists than machine code has room for"
STALE = "the type of a Site that was made in an earlier round of a loop, and is gone"

State = dict[Hashable, Value]
Path = Callable[[], Value]


class HandOver(Exception):
    """This path cannot go on as machine code. Its arguments are the position and the reason."""


class GuardFailed(HandOver):
    """Plain Python would raise an error here."""


class Options(NamedTuple):
    is_trusted: Callable[[Any], bool]  # to use arrays, primitives and private fields
    stand_in: Callable[[Any], Any] = lambda function: function  # what to call in its place
    label_of_print: Callable[[], Any] | None = None  # its result is noted with each print
    has_guards: bool = True  # False leaves out each check for an error or an overflow
    most_selected: int = 200  # instructions in a branch that becomes selects, before LLVM's trims


class Context(NamedTuple):
    """About the function whose code is at hand."""

    calls: tuple[Hashable, ...] = ()  # those that led here
    is_trusted: bool = True
    is_users: bool = False
    is_checked: bool = False  # for overflow and the like
    definition: Any = None  # the position of the user's function that is, or called, this one


class Guesses:
    """What the passes have found out so far."""

    def __init__(self) -> None:
        self.loops: dict[Site, State] = {}  # templates, for the variables that each one changes
        self.long_lists: dict[int, Value | None] = {}  # templates of their items
        self.sites: dict[Hashable, int] = {}
        self.budget = Budget()


class _Outcome(NamedTuple):
    """How one path of a branch or a loop ends."""

    code: list[str]
    state: State
    result: Value
    hand_over: HandOver | None = None


class Flow:
    """Where a pass has got to, and all that it has made so far."""

    def __init__(
        self, cls: type, options: Options, guesses: Guesses, call: Callable[..., Value]
    ) -> None:
        """`call` is handed in because a call can lead to every other part of the compiler."""
        self.call = partial(call, self)
        self.assembly = Assembly()
        self.options = options
        self.guesses = guesses
        self.guessed_right = True
        self.state: State = {JUMP: NONE}
        self.context = Context()
        self.assumptions = Assumptions(options.stand_in)
        self.assigned_at: dict[Hashable, Any] = {}  # the last position, for each variable
        self.position: Any = None  # the piece of the user's code at hand
        self.hand_overs: list[tuple[Any, str]] = []  # the machine code returns -1 for the first
        self.prints = False
        self.closures: dict[Site, Any] = {}  # what runs each generator and each inner function
        self.unrolled = 1  # how many times the unrolled loops around here repeat this code
        self._visits: Counter[Hashable] = Counter()
        self.record = self.site(cls)  # the method's `self`

    def site(self, kind: Any) -> Site:
        """A name for what is made here, which is the same in every pass."""
        self.spend(CALL_OR_BRANCH)
        place = self.context.calls, kind
        self._visits[place] += 1
        sites = self.guesses.sites
        number = sites.setdefault((place, self._visits[place]), len(sites))
        return Site(kind, number)

    def spend(self, work: int) -> None:
        budget = self.guesses.budget
        budget.spend(work, self.context.definition)
        budget.check_size(self.assembly.names_made, len(self.hand_overs))

    def needs_long_list(self, site: Site) -> None:
        if site.number not in self.guesses.long_lists:
            self.guesses.long_lists[site.number] = None
            self.guessed_right = False
            self.guesses.loops.clear()
            self.guesses.budget.forget_widenings()

    # Python's objects, as values.

    def wrapped(self, value: Any) -> Value:
        if isinstance(value, Known | Scalar | Site | Compound | Choice):
            return value
        value = self.options.stand_in(value)
        kind = type(value)
        if kind is MethodType:
            return Compound(kind, (Known(value.__func__), self.wrapped(value.__self__)))
        if kind is range:
            return Compound(kind, tuple(map(Known, (value.start, value.stop, value.step))))
        if kind in (tuple, dict, set, frozenset):
            return Compound(kind, tuple(map(self.wrapped, self._items_of(value))))
        self.require(value is not MISSING)
        is_changeable = not (kind.__flags__ & IMMUTABLE_TYPE or issubclass(kind, type | enum.Enum))
        if is_changeable and self.context.is_users:
            self.assumptions.note(value, type, partial(type, value))  # __class__ can be assigned
        if values.is_named_tuple(kind):
            items = tuple(tuple.__iter__(value))
            return Compound(kind, self.wrapped(items).parts)
        return Known(value)

    def _items_of(self, container: Any) -> Any:
        self.require(len(container) < MOST_PARTS, NO_ROOM)
        self.spend(len(container) // PARTS_FOR_ONE)
        if type(container) in (dict, set):
            self.assumptions.note_contents(container)
        if type(container) in (set, frozenset):
            return sorted(container, key=_same_in_every_run)
        return container.items() if type(container) is dict else container

    # Hand-overs.

    def hand_over(self, reason: str = "cannot be compiled") -> NoReturn:
        raise HandOver(self.position, reason)

    def require(self, fact: object, reason: str = "cannot be compiled") -> None:
        """Hands over unless something that is known while compiling is true."""
        if not fact:
            self.hand_over(reason)

    def check(self, condition: Value, reason: str, always: bool = False) -> None:
        """Hands over unless the condition holds. Unchecked code is trusted not to need that."""
        self.require(condition != FALSE, reason)
        if condition != TRUE and (self.context.is_checked or always):
            self._hand_over_if(self.negated(condition), HandOver(self.position, reason))

    def _hand_over_if(self, condition: Value, cause: HandOver) -> None:
        if self.options.has_guards or not isinstance(cause, GuardFailed):
            self.hand_overs.append(cause.args)
            self.assembly.return_if(condition, -len(self.hand_overs))

    # Branches.

    def negated(self, test: Value) -> Value:
        if isinstance(test, Known):
            return Known(not test.value)
        return self.assembly.select(test, bool, FALSE, TRUE)

    def _attempt(self, path: Path, is_taken: Value) -> _Outcome:
        """Translates a path on the side. The flow stays as it was."""
        self.spend(len(self.state) // VARIABLES_FOR_ONE)
        outer = self.state
        self.state = outer.copy()
        with self.assembly.side_path(is_taken) as code:
            try:
                result = path()
                return _Outcome(code, self.state, result)
            except HandOver as cause:
                return _Outcome(code, {}, None, cause)
            finally:
                self.state = outer

    def branch(self, test: Value, then: Path, otherwise: Path = lambda: None) -> Value:
        """Takes one path or the other, and returns its result."""
        if isinstance(test, Known):
            return then() if test.value else otherwise()
        name = f"if{self.site(Choice).number}"
        opposite = self.negated(test)
        yes = self._attempt(then, Scalar(bool, f"%{name}.is_yes"))
        no = self._attempt(otherwise, Scalar(bool, f"%{name}.is_no"))
        if yes.hand_over and no.hand_over:
            raise no.hand_over if isinstance(yes.hand_over, GuardFailed) else yes.hand_over
        if yes.hand_over:
            self._define_sides(name, TRUE, TRUE)
            self._hand_over_if(test, yes.hand_over)
            return self._follow(no)
        if no.hand_over:
            self._define_sides(name, TRUE, TRUE)
            self._hand_over_if(opposite, no.hand_over)
            return self._follow(yes)
        # Chance decides most branches of a turn, so working out both sides beats guessing.
        both = yes.code + no.code
        if len(both) <= self.options.most_selected and Barrier not in map(type, both):
            self._define_sides(name, test, opposite)
            self.assembly.code += both
            return self._join(yes, no, partial(self.assembly.select, test))
        self._define_sides(name, TRUE, TRUE)
        self.assembly.code += self._jumps(name, test, yes.code, no.code)
        return self._join(yes, no, partial(self._either, name))

    def _define_sides(self, name: str, yes: Value, no: Value) -> None:
        """Says when each side has its effects: always, if it runs only when it is taken."""
        is_taken = self.assembly.is_taken
        self.assembly.add(f"%{name}.is_yes = select i1 {is_taken}, i1 {yes}, i1 0")
        self.assembly.add(f"%{name}.is_no = select i1 {is_taken}, i1 {no}, i1 0")

    def _follow(self, only: _Outcome) -> Value:
        self.assembly.code += only.code
        self.state = only.state
        return only.result

    def _join(self, yes: _Outcome, no: _Outcome, combine: Callable[..., Value]) -> Value:
        """Merges what two paths leave. Their results are merged as one more variable."""
        after_yes = yes.state | {RESULT_OF_PATH: yes.result}
        after_no = no.state | {RESULT_OF_PATH: no.result}
        self.state = after_yes | after_no
        for key in self.state:
            if after_yes.get(key) is not after_no.get(key):
                self.state[key] = values.merge(after_yes.get(key), after_no.get(key), combine)
        return self.state.pop(RESULT_OF_PATH)

    def _jumps(self, name: str, test: Value, yes_code: list[str], no_code: list[str]) -> list[str]:
        lines: list[str] = [Barrier(f"br i1 {test}, label %{name}.yes, label %{name}.no")]
        for side, code in ((f"{name}.yes", yes_code), (f"{name}.no", no_code)):
            lines += [f"{side}:", *code, f"br label %{side}.end\n{side}.end:\nbr label %{name}"]
        return [*lines, f"{name}:"]

    def _either(self, branch: str, kind: Any, if_yes: Value, if_no: Value) -> Scalar:
        result = self.assembly.phi(f"{branch}.yes.end", f"{branch}.no.end", kind, if_yes, if_no)
        self.assembly.proofs.note_either(result, if_yes, if_no)
        return result

    def split(self, use: Callable[..., Value], *given: Value) -> Value:
        """Gives `use` each thing that some values may be, on a path of its own."""
        for place, value in enumerate(given):
            if isinstance(value, Choice):
                self.spend(len(value.options))
                condition, first = value.options[0]
                _, rest = values.separate(value, first)
                before = given[:place]
                after = given[place + 1 :]
                with_first = partial(self.split, use, *before, first, *after)
                with_rest = partial(self.split, use, *before, rest, *after)
                return self.branch(condition, with_first, with_rest)
            if value.type is STALE:
                self.needs_long_list(value)
                self.hand_over("was made in an earlier round of a loop")
        return use(*given)

    # A return, break or continue sets JUMP. What follows is skipped until the jump has landed.

    def _with(self, jump: Value, path: Path) -> Value:
        self.state[JUMP] = jump
        return path()

    def unless_jumping(self, path: Path, instead: Value | None = None) -> Value:
        is_clear, target = values.separate(self.state[JUMP], NONE)
        go_on = partial(self._with, NONE, path)
        skip = partial(self._with, target, lambda: instead)
        return self.branch(is_clear, go_on, skip)

    def in_turn(self, paths: list[Path]) -> None:
        for index, path in enumerate(paths):
            if self.state[JUMP] != NONE:
                return self.unless_jumping(partial(self.in_turn, paths[index:]))
            path()
        return None

    def land(self, target: Site) -> None:
        arrived, others = values.separate(self.state[JUMP], target)
        if arrived != FALSE:
            self.state[JUMP] = values.merge(NONE, others, partial(self.assembly.select, arrived))

    # Loops.

    def loop(self, test: Path, body: Path) -> None:
        """Runs `body` while `test` is true and nothing has jumped."""
        site = self.site("loop")
        before = self.state.copy()
        registers: list[str] = []  # for what each word will be at the end of a round
        name = f"loop{site.number}"
        templates = self.guesses.loops.setdefault(site, {})

        def at_head(kind: Any, first: Value) -> Scalar:
            registers.append(self.assembly.name())
            return self.assembly.phi(f"{name}.in", f"{name}.end", kind, first, registers[-1])

        def at_end(kind: Any, word: Value) -> None:
            typed = f"{llvm_type(kind)} {word}"
            self.assembly.add(f"{registers.pop(0)} = select i1 1, {typed}, {typed}")

        self.assembly.add(Barrier(f"br label %{name}.in\n{name}.in:\nbr label %{name}\n{name}:"))
        carried = [key for key in templates if key in before]
        for key in carried:
            templates[key] = values.widened(templates[key], before[key])
            self.state[key] = values.for_each_word(templates[key], before[key], at_head)
        head = self.state.copy()
        goes_on = self.unless_jumping(test, FALSE)
        self.assembly.add(f"br i1 {goes_on}, label %{name}.body, label %{name}.out\n{name}.body:")
        after = head if goes_on == FALSE else self._one_round(body, head)
        again = self._carried_over(templates, before, head, after)
        if self.guessed_right:
            for key in carried:
                values.for_each_word(templates[key], again.get(key, head[key]), at_end)
        self.assembly.add(f"br label %{name}.end\n{name}.end:\nbr label %{name}\n{name}.out:")

    def _one_round(self, body: Path, head: State) -> State:
        """Adds the code of a loop's body, and gives the variables after it."""
        outcome = self._attempt(partial(self._with, NONE, body), TRUE)
        if outcome.hand_over:
            self._hand_over_if(TRUE, HandOver(*outcome.hand_over.args))
            return head
        self.assembly.code += outcome.code
        return outcome.state

    def _carried_over(self, templates: State, before: State, head: State, after: State) -> State:
        """The variables that a round changes. It widens the templates that do not describe them."""

        def outlive(site: Site) -> Site:
            return Site(STALE, site.number) if site in after and site not in before else site

        changed = [key for key in before if after.get(key) != head[key]]
        again = {key: values.map_leaves(after.get(key), Site, outlive) for key in changed}
        for key, value in again.items():
            if type(key) is Site and key.type is list:
                self.needs_long_list(key)
            wider = values.widened(templates.get(key, before[key]), value)
            if key not in templates or wider != templates[key]:
                position = self.assigned_at.get(key) or self.position
                self.guesses.budget.note_widening((id(templates), key), wider, position)
                templates[key] = wider
                self.guessed_right = False
        return again


def _same_in_every_run(member: object) -> str:
    """Sorts a set's members, so that the cache knows the code again."""
    if isinstance(member, enum.Enum):
        return str(member._name_)
    if type(member) is tuple:
        return str([_same_in_every_run(part) for part in member])
    return repr(member) if type(member) in SIMPLE_TYPES else ""
