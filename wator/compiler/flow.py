"""Branches, loops and hand-overs, and what the variables hold along the way.

The compiler goes through the code once for each guess at what its loops and lists may hold. A guess
that proves too narrow is widened, and the pass that widens none is the one that counts.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple, NoReturn

from wator.compiler import values
from wator.compiler.assembly import Assembly, Barrier, llvm_type
from wator.compiler.assumptions import Assumptions
from wator.compiler.budget import CALL_OR_BRANCH, VARIABLES_FOR_ONE, Budget
from wator.compiler.values import FALSE, NONE, TRUE, Choice, Known, Scalar, Site, Value

JUMP = "jump"  # the variable that says where a return, break or continue is heading, or None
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


class Flow(Assembly):
    def __init__(self, options: Options, guesses: Guesses) -> None:
        super().__init__()
        self.options, self.guesses, self.guessed_right = options, guesses, True
        self.state: State = {JUMP: NONE}
        self.context = Context()
        self.assumptions = Assumptions(options.stand_in)
        self.assigned_at: dict[Hashable, Any] = {}  # the last position, for each variable
        self.position: Any = None  # the piece of the user's code at hand
        self.hand_overs: list[tuple[Any, str]] = []  # the machine code returns -1 for the first
        self._visits: Counter[Hashable] = Counter()

    def site(self, kind: Any) -> Site:
        """A name for what is made here, which is the same in every pass."""
        self.spend(CALL_OR_BRANCH)
        self._visits[place := (self.context.calls, kind)] += 1
        sites = self.guesses.sites
        return Site(kind, sites.setdefault((place, self._visits[place]), len(sites)))

    def spend(self, work: int) -> None:
        budget = self.guesses.budget
        budget.spend(work, self.context.definition)
        budget.check_size(self.names_made, len(self.hand_overs))

    def needs_long_list(self, site: Site) -> None:
        if site.number not in self.guesses.long_lists:
            self.guesses.long_lists[site.number], self.guessed_right = None, False
            self.guesses.loops.clear()
            self.guesses.budget.forget_widenings()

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
            self.return_if(condition, -len(self.hand_overs))

    # Branches.

    def negated(self, test: Value) -> Value:
        return Known(not test.value) if isinstance(test, Known) else self.binary("xor", test, TRUE)

    def _attempt(self, path: Path, is_taken: Value) -> tuple[list[str], Any]:
        """A path's code, and its HandOver or the variables after it, with its result under None."""
        self.spend(len(self.state) // VARIABLES_FOR_ONE)
        outer = self.code, self.state, self.is_taken
        self.code, self.state, self.is_taken = [], self.state.copy(), is_taken
        try:
            result = path()
            return self.code, self.state | {None: result}
        except HandOver as cause:
            return self.code, cause
        finally:
            self.code, self.state, self.is_taken = outer

    def branch(self, test: Value, then: Path, otherwise: Path = lambda: None) -> Value:
        """Takes one path or the other, and returns its result."""
        if isinstance(test, Known):
            return then() if test.value else otherwise()
        name, tests = f"if{self.site(Choice).number}", (test, self.negated(test))
        yes_code, yes = self._attempt(then, Scalar(bool, f"%{name}.is_yes"))
        no_code, no = self._attempt(otherwise, Scalar(bool, f"%{name}.is_no"))
        code, goes_on = yes_code + no_code, [isinstance(each, dict) for each in (yes, no)]
        if not any(goes_on):
            raise no if isinstance(yes, GuardFailed) else yes
        # Chance decides most branches of a turn, so working out both sides beats guessing.
        is_short = len(code) <= self.options.most_selected and Barrier not in map(type, code)
        for side, when in zip(("yes", "no"), tests, strict=True):
            when = when if is_short and all(goes_on) else TRUE
            self.code.append(f"%{name}.is_{side} = select i1 {self.is_taken}, i1 {when}, i1 0")
        if not all(goes_on):
            self._hand_over_if(tests[goes_on[0]], no if goes_on[0] else yes)
            self.code += yes_code if goes_on[0] else no_code
            self.state = yes if goes_on[0] else no
            return self.state.pop(None)
        self.code += code if is_short else self._jumps(name, test, yes_code, no_code)
        phi = partial(self._phi, f"{name}.yes.end", f"{name}.no.end")
        self.state = yes | no
        for key in (key for key in self.state if yes.get(key) is not no.get(key)):
            combine = partial(self.select, test) if is_short else phi
            self.state[key] = values.merge(yes.get(key), no.get(key), combine)
        return self.state.pop(None)

    def _jumps(self, name: str, test: Value, yes_code: list[str], no_code: list[str]) -> list[str]:
        lines: list[str] = [Barrier(f"br i1 {test}, label %{name}.yes, label %{name}.no")]
        for side, code in ((f"{name}.yes", yes_code), (f"{name}.no", no_code)):
            lines += [f"{side}:", *code, f"br label %{side}.end\n{side}.end:\nbr label %{name}"]
        return [*lines, f"{name}:"]

    def _phi(self, one: str, other: str, kind: Any, a: Value, b: Value) -> Scalar:
        return self.emit(kind, f"phi {llvm_type(kind)} [{a}, %{one}], [{b}, %{other}]")

    def split(self, use: Callable[..., Value], *given: Value) -> Value:
        """Gives `use` each thing that some values may be, on a path of its own."""
        for place, value in enumerate(given):
            if isinstance(value, Choice):
                self.spend(len(value.options))
                condition, first = value.options[0]
                cases = (first, values.separate(value, first)[1])
                each = ((*given[:place], case, *given[place + 1 :]) for case in cases)
                return self.branch(condition, *(partial(self.split, use, *x) for x in each))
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
        paths = partial(self._with, NONE, path), partial(self._with, target, lambda: instead)
        return self.branch(is_clear, *paths)

    def in_turn(self, paths: list[Path]) -> None:
        for index, path in enumerate(paths):
            if self.state[JUMP] != NONE:
                return self.unless_jumping(partial(self.in_turn, paths[index:]))
            path()
        return None

    def land(self, target: Site) -> None:
        arrived, others = values.separate(self.state[JUMP], target)
        if arrived != FALSE:
            self.state[JUMP] = values.merge(NONE, others, partial(self.select, arrived))

    # Loops.

    def loop(self, test: Path, body: Path) -> None:
        """Runs `body` while `test` is true and nothing has jumped."""
        site, before, registers = self.site("loop"), self.state.copy(), list[str]()
        name, templates = f"loop{site.number}", self.guesses.loops.setdefault(site, {})

        def at_head(kind: Any, first: Value) -> Scalar:
            registers.append(self.name())
            return self._phi(f"{name}.in", f"{name}.end", kind, first, registers[-1])

        def at_end(kind: Any, word: Value) -> None:
            typed = f"{llvm_type(kind)} {word}"
            self.code.append(f"{registers.pop(0)} = select i1 1, {typed}, {typed}")

        self.code.append(Barrier(f"br label %{name}.in\n{name}.in:\nbr label %{name}\n{name}:"))
        for key in (carried := [key for key in templates if key in before]):
            templates[key] = values.widened(templates[key], before[key])
            self.state[key] = values.for_each_word(templates[key], before[key], at_head)
        head, goes_on = self.state.copy(), self.unless_jumping(test, FALSE)
        self.code.append(f"br i1 {goes_on}, label %{name}.body, label %{name}.out\n{name}.body:")
        go_round = partial(self._with, NONE, body)
        code, after = ([], head) if goes_on == FALSE else self._attempt(go_round, TRUE)
        if isinstance(after, HandOver):
            self._hand_over_if(TRUE, HandOver(*after.args))
            code, after = [], head
        self.code += code
        again = self._carried_over(templates, before, head, after)
        for key in carried if self.guessed_right else ():
            values.for_each_word(templates[key], again.get(key, head[key]), at_end)
        self.code.append(f"br label %{name}.end\n{name}.end:\nbr label %{name}\n{name}.out:")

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
                templates[key], self.guessed_right = wider, False
        return again
