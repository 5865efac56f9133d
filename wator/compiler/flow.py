"""Branches, loops and hand-overs, and what the variables hold along the way.

The compiler goes through the code once for each guess at what its loops and lists may hold. A guess
that proves too narrow is widened, and the pass that widens none is the one that counts.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NoReturn

from wator.compiler import values
from wator.compiler.assembly import Assembly, Barrier, Code
from wator.compiler.values import FALSE, NONE, TRUE, Choice, Known, Site, Value, llvm_type, operand

MOST_SELECTED = 160  # instructions before LLVM trims them; more cost as much as a wrong guess
MOST_WORK = 100_000  # calls and branches in all passes, which takes some seconds
JUMP = "jump"  # the variable that says where a return, break or continue is heading, or None

State = dict[Hashable, Any]
Path = Callable[[], Value | None]


class HandOver(Exception):
    """This path cannot go on as machine code. Its arguments are the position and the reason."""


class GuardFailed(HandOver):
    """Plain Python would raise an error here."""


class TooLarge(Exception):
    """The whole method is more than the compiler takes."""


class Stale:
    """The kind of a Site that was made in an earlier round of a loop, and is gone."""


@dataclass
class Guesses:
    """What the passes have found out so far."""

    loops: dict[Site, State] = field(default_factory=dict)  # templates, for what each one changes
    long_lists: dict[int, Value | None] = field(default_factory=dict)  # templates of their items
    sites: dict[Hashable, int] = field(default_factory=dict)
    work: int = 0


class Flow(Assembly):
    def __init__(self, guesses: Guesses, checked: bool, selects: bool) -> None:
        super().__init__()
        self.guesses, self.checked, self._selects = guesses, checked, selects
        self.guessed_right, self.may_overflow = True, checked
        self.state: State = {JUMP: NONE}
        self.calls: tuple[Hashable, ...] = ()  # those under way
        self.position: Any = None  # the piece of the user's code at hand
        self.hand_overs: list[tuple[Any, str]] = []  # the machine code returns -1 for the first
        self._visits: Counter[Hashable] = Counter()

    def site(self, kind: Any) -> Site:
        """A name for what is made here, which is the same in every pass."""
        self.guesses.work += 1
        if self.guesses.work > MOST_WORK:
            raise TooLarge
        self._visits[place := (self.calls, kind)] += 1
        sites = self.guesses.sites
        return Site(kind, sites.setdefault((place, self._visits[place]), len(sites)))

    def needs_long_list(self, number: int) -> None:
        if number not in self.guesses.long_lists:
            self.guesses.long_lists[number], self.guessed_right = None, False
            self.guesses.loops.clear()

    # Hand-overs.

    def hand_over(self, reason: str = "cannot be compiled") -> NoReturn:
        raise HandOver(self.position, reason)

    def check(self, condition: Value, reason: str, always: bool = False) -> None:
        """Hands over unless the condition holds. Unchecked code is trusted not to need that."""
        if condition == FALSE:
            self.hand_over(reason)
        if condition != TRUE and (self.checked or always):
            self.hand_over_if(self.negated(condition), HandOver(self.position, reason))

    def hand_over_if(self, condition: Value, cause: HandOver) -> None:
        if self.checked or not isinstance(cause, GuardFailed):
            self.hand_overs.append(cause.args)
            self.return_if(operand(condition), -len(self.hand_overs))

    # Branches.

    def negated(self, condition: Value) -> Value:
        if isinstance(condition, Known):
            return Known(not condition.value)
        return self.emit(bool, f"xor i1 {operand(condition)}, 1")

    def _attempt(self, path: Path, state: State) -> tuple[Code, State | HandOver]:
        """A path's code and the variables after it, with its result under the key None."""
        self.state = state.copy()
        calls, position = self.calls, self.position
        with self.apart() as code:
            try:
                result = path()
            except HandOver as cause:
                return code, cause
            finally:
                self.calls, self.position = calls, position
        return code, self.state | {None: result}

    def branch(self, condition: Value, then: Path, otherwise: Path = lambda: None) -> Any:
        """Takes one path or the other, and returns its result."""
        if isinstance(condition, Known):
            return then() if condition.value else otherwise()
        self.site(Choice)
        before, test = self.state, operand(condition)
        (yes_code, yes), (no_code, no) = (self._attempt(path, before) for path in (then, otherwise))
        if isinstance(yes, HandOver):
            if isinstance(no, HandOver):
                raise no if isinstance(yes, GuardFailed) else yes
            self.hand_over_if(condition, yes)
            self.code += no_code
            self.state = no
        elif isinstance(no, HandOver):
            self.hand_over_if(self.negated(condition), no)
            self.code += yes_code
            self.state = yes
        elif self._is_short(yes_code + no_code):
            self.add_under(test, yes_code)
            self.add_under(operand(self.negated(condition)) if no_code else test, no_code)
            self._merge(yes, no, partial(self.select, test))
        else:
            self._merge(yes, no, self._jump_over(test, yes_code, no_code))
        return self.state.pop(None)

    def _is_short(self, code: Code) -> bool:
        """Chance decides most branches of a turn, so working out both sides beats guessing."""
        return self._selects and len(code) <= MOST_SELECTED and Barrier not in map(type, code)

    def _jump_over(self, test: str, yes_code: Code, no_code: Code) -> values.Combine:
        name = self.name("if")
        self.barrier(f"br i1 {test}, label %{name}.yes, label %{name}.no")
        for side, code in ((f"{name}.yes", yes_code), (f"{name}.no", no_code)):
            self.code += [f"{side}:", *code, f"br label %{side}.end\n{side}.end:\nbr label %{name}"]
        self.code.append(f"{name}:")
        return lambda kind, a, b: (
            self.emit(
                kind, f"phi {llvm_type(kind)} [{a}, %{name}.yes.end], [{b}, %{name}.no.end]"
            ).register
        )

    def _merge(self, yes: State, no: State, combine: values.Combine) -> None:
        self.state = yes | no
        for key in self.state:
            if (a := yes.get(key)) is not (b := no.get(key)):
                self.state[key] = values.merge(a, b, combine)

    def split(self, value: Value, use: Callable[[Any], Value | None]) -> Any:
        """Gives `use` each thing that a value may be, on a path of its own."""
        if isinstance(value, Choice):
            (condition, first), *others = value.options
            rest = Choice(tuple(others)) if others[1:] else others[0][1]
            return self.branch(condition, *(partial(self.split, x, use) for x in (first, rest)))
        if isinstance(value, Known) and values.type_of(value) is Stale:
            self.needs_long_list(value.value.number)
            self.hand_over("was made in an earlier round of a loop")
        return use(value)

    # A return, break or continue sets JUMP. What follows is skipped until the jump has landed.

    def unless_jumping(self, path: Path, instead: Value | None = None) -> Any:
        is_clear, target = values.separate(self.state[JUMP], NONE)

        def go_on() -> Value | None:
            self.state[JUMP] = NONE
            return path()

        def skip() -> Value | None:
            self.state[JUMP] = target
            return instead

        return path() if target is None else self.branch(is_clear, go_on, skip)

    def in_turn(self, paths: list[Path]) -> None:
        for index, path in enumerate(paths):
            if self.state[JUMP] != NONE:
                return self.unless_jumping(partial(self.in_turn, paths[index:]))
            path()
        return None

    def land(self, target: Site) -> None:
        arrived, others = values.separate(self.state[JUMP], Known(target))
        if others is None:
            self.state[JUMP] = NONE
        elif arrived != FALSE:
            self.state[JUMP] = values.merge(NONE, others, partial(self.select, operand(arrived)))

    # Loops.

    def loop(self, test: Callable[[], Value], body: Path) -> None:
        """Runs `body` while `test` is true and nothing has jumped."""
        site, before, name = self.site("loop"), self.state.copy(), self.name("loop")
        templates = self.guesses.loops.setdefault(site, {})
        carried = [key for key in templates if key in before]
        registers: list[str] = []

        def register(_: Any) -> str:
            registers.append(self.name())
            return registers[-1]

        for key in carried:
            templates[key] = values.widened(templates[key], before[key])
            self.state[key] = values.filled(templates[key], register)
        head = self.state.copy()
        with self.apart() as test_code:
            goes_on = self.unless_jumping(test, FALSE)
        final = self.state.copy()

        def go_round() -> None:
            self.state[JUMP] = NONE
            body()

        body_code, after = ([], None) if goes_on == FALSE else self._attempt(go_round, final)
        again = self._carried_over(
            templates, before, head, after if isinstance(after, dict) else head
        )
        self.barrier(f"br label %{name}.in\n{name}.in:\nbr label %{name}\n{name}:")
        if self.guessed_right:
            first, later = (
                [w for k in carried for w in values.words_of(templates[k], s[k])]
                for s in (before, again)
            )
            for each, (kind, a), (_, b) in zip(registers, first, later, strict=True):
                self.code.append(
                    f"{each} = phi {llvm_type(kind)} [{a}, %{name}.in], [{b}, %{name}.end]"
                )
        self.code += [
            *test_code,
            f"br i1 {operand(goes_on)}, label %{name}.body, label %{name}.out",
        ]
        self.code.append(f"{name}.body:")
        if isinstance(after, HandOver):
            self.hand_over_if(TRUE, HandOver(*after.args))
        else:
            self.code += body_code
        self.code.append(f"br label %{name}.end\n{name}.end:\nbr label %{name}\n{name}.out:")
        self.state = final

    def _carried_over(self, templates: State, before: State, head: State, after: State) -> State:
        """The variables for the next round. It widens the templates that do not describe them."""

        def outlive(known: Known) -> Known:
            site = known.value
            is_new = type(site) is Site and site in after and site not in before
            return Known(Site(Stale, site.number)) if is_new else known

        again = {}
        for key in before:
            again[key] = (
                values.map_leaves(after.get(key), Known, outlive)
                if after.get(key) is not head[key]
                else head[key]
            )
            if again[key] == head[key]:
                continue
            if type(key) is Site and key.kind is list:
                self.needs_long_list(key.number)
            old = templates.get(key, before[key])
            if (wider := values.widened(old, again[key])) != old or key not in templates:
                templates[key], self.guessed_right = wider, False
        return again
