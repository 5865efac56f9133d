"""Writes down a plain turn as it runs, with Python's own `sys.settrace`.

Lines are kept for the species' classes and the user's own functions. Of the vocabulary, only the
answers are kept, and the cells that it looks at.
"""

import ast
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from types import FrameType
from typing import Any

from wator.compiler.sources import source_text
from wator.engine.grid import HAS_EATEN, Grid
from wator.model.fish import Fish
from wator.model.fish.location import START
from wator.model.fish.marks import Role, marks_of
from wator.model.ocean.explanation import Line, cells_in, in_words, lasting_copy, way_between
from wator.model.species.catalog import BUILT_IN
from wator.model.species.statements import Statement, statement_at
from wator.model.species.traits import BIRTH
from wator.model.species.user_code import functions_of, is_users_scope

MOST_LINES = 3000  # of one turn
MOST_CALLS = 100  # inside one another: so an endless recursion fails in the fish's code, not here
MOST_ANSWERS = 24  # of one line
BUILT_IN_FILES = {
    each.__code__.co_filename for cls in (Fish, *BUILT_IN) for each in functions_of(cls)
}
LOOKS = {Fish._kind_at.__code__, Fish._cell_at.__code__}  # every word looks through one of these
QUESTIONS = {
    getattr(Fish, name).__code__
    for name, mark in marks_of(Fish).items()
    if mark and mark.role is Role.SENSES and callable(getattr(Fish, name))
}
STATE = ("direction", "age", "hunger")  # that every fish has, besides its memory
ABSENT = object()


def is_species_code(frame: FrameType) -> bool:
    """A comprehension or a lambda counts as a part of the line that runs it."""
    code = frame.f_code
    if code.co_name.startswith("<"):
        return False
    return code.co_filename in BUILT_IN_FILES or is_users_scope(frame.f_globals)


def is_students(line: Line) -> bool:
    return line.file not in BUILT_IN_FILES


def source_of_frame(frame: FrameType) -> str:
    return source_text(frame.f_globals, frame.f_code.co_filename)


@dataclass
class Call:
    """A function that is running, and the line that it is at."""

    frame: FrameType
    subject: Any  # the fish whose memory it changes: in `born`, that is the newborn
    variables: dict[str, Any]  # copies, as they were when last looked at
    memory: dict[str, Any]
    line: Line | None = None
    statement: Statement | None = None
    deeds: list[str] = field(default_factory=list)  # of this line, in words
    last_answer: str = ""  # of a word that this line called
    is_raising: bool = False


class Tracer:
    """For one fish's turn, or its `before_step`. Hand `on_call` to `sys.settrace`."""

    def __init__(self, fish: Any, grid: Grid) -> None:
        self.lines: list[Line] = []
        self.is_cut_short = False
        self.births = 0
        self._fish = fish
        self._grid = grid
        self._calls: list[Call] = []
        self._location = START
        self._deeds = set(deeds_of(fish, births=0))
        self._error: BaseException | None = None
        self._failed_line: Line | None = None
        vars(fish)["_give_birth"] = partial(self._give_birth, fish._give_birth)

    def _give_birth(self, give_birth: Callable[..., object], *details: object) -> object:
        self.births += not self._fish._moves_only
        return give_birth(*details)

    def mark_failure(self) -> None:
        """The turn has ended in an error."""
        for line in [self._failed_line] if self._failed_line else self.lines[-1:]:
            line.has_failed = True
            line.result = "fails"

    def on_call(self, frame: FrameType, event: str, _: object) -> Any:
        code = frame.f_code
        if is_species_code(frame):
            return self._enter(frame)
        line = self._calls[-1].line if self._calls else None
        if line and code in LOOKS:
            cells = cells_in(frame.f_locals["there"], self._fish)
            line.cells += [cell for cell in cells if cell not in line.cells]
        elif line and code in QUESTIONS and self._is_called_by_the_line(frame):
            return self._trace_answer(frame, self._calls[-1], line)
        return None

    def _is_called_by_the_line(self, frame: FrameType) -> bool:
        caller = frame.f_back
        return bool(caller and caller.f_globals is self._calls[-1].frame.f_globals)

    def _trace_answer(self, frame: FrameType, call: Call, line: Line) -> Any:
        code = frame.f_code
        given = [frame.f_locals[name] for name in code.co_varnames[1 : code.co_argcount]]
        question = f"{code.co_name}({', '.join(in_words(each, self._fish, 1) for each in given)})"

        def on_event(_: FrameType, event: str, value: object) -> Any:
            if event == "exception":
                frame.f_trace = None  # so there is no answer
                return None
            call.last_answer = in_words(value, self._fish, 1)
            if len(line.answers) < MOST_ANSWERS:
                line.answers.append(f"{question} is {call.last_answer}")
            return None

        frame.f_trace_lines = False
        return on_event

    def _enter(self, frame: FrameType) -> Any:
        if self._calls:
            self._note_changes(self._calls[-1])
        own = frame.f_locals.get("self")
        subject = own if issubclass(type(own), Fish) else self._fish
        self._calls.append(Call(frame, subject, self._copies(frame), _memory_of(subject)))
        return self._on_event

    def _on_event(self, frame: FrameType, event: str, value: Any) -> Any:
        call = self._calls[-1]
        if event == "line":
            self._reach_line(call)
        elif event == "return":
            self._leave(call, value)
        elif event == "exception" and value[0] is not StopIteration:  # which only ends a loop
            call.is_raising = True
            self._note_error(value[1], call.line)
        return self._on_event

    def _note_error(self, error: BaseException, line: Line | None) -> None:
        """As in its message, the blame goes to the last line of the student's that it went by."""
        inner = self._failed_line
        if error is not self._error:
            self._error = error
            self._failed_line = line
        elif inner and line and not is_students(inner) and is_students(line):
            self._failed_line = line
            line.named_cells += inner.cells

    def _reach_line(self, call: Call) -> None:
        frame = call.frame
        source = source_of_frame(frame)
        statement = statement_at(source, frame.f_lineno)
        if statement == call.statement:
            return
        self._end_line(call, going_to=frame.f_lineno)
        if len(self.lines) >= MOST_LINES or len(self._calls) > MOST_CALLS:
            self.is_cut_short = True
            sys.settrace(None)
            return
        number = statement.lines.start
        code = frame.f_code
        text = "".join(_lines_of(source)[number - 1 : number]).strip()
        depth = len(self._calls) - 1
        call.line = Line(
            code.co_filename, number, text, code.co_qualname, depth, source, self._grid
        )
        call.statement = statement
        call.deeds = []
        call.last_answer = ""
        call.is_raising = False
        self.lines.append(call.line)

    def _leave(self, call: Call, value: object) -> None:
        self._end_line(call, going_to=None, returned=value)
        self._calls.pop()
        if self._calls:  # what this call changed is its own lines' doing
            self._calls[-1].memory = _memory_of(self._calls[-1].subject)

    def _note_changes(self, call: Call) -> None:
        """Gives the running line all that has changed since the last look."""
        variables = self._copies(call.frame)
        memory = _memory_of(call.subject)
        changed_memory = _changed(call.memory, memory)
        if call.line:
            call.line.values |= _changed(call.variables, variables) | changed_memory
        call.variables = variables
        call.memory = memory
        fish = self._fish
        has_moved = fish._location is not self._location
        if has_moved:
            call.deeds.append(f"swims {way_between(self._location, fish._location)}")
            self._location = fish._location
        elif "direction" in changed_memory:
            call.deeds.append(f"faces {in_words(memory['direction'], fish)}")
        deeds = deeds_of(fish, self.births)
        call.deeds += [deed for deed in deeds if deed not in self._deeds]
        self._deeds = set(deeds)

    def _end_line(self, call: Call, going_to: int | None, returned: object = None) -> None:
        self._note_changes(call)
        line = call.line
        if line is None or call.statement is None:
            return
        variables = _variables_of(call.frame)
        known = variables | {f"self.{name}": value for name, value in call.memory.items()}
        line.known = {name: in_words(value, self._fish, 1) for name, value in known.items()}
        node = call.statement.node
        is_taken = _is_body_next(node, going_to)
        if call.is_raising:
            line.result = "raises an error"
        elif isinstance(node, ast.Return) or (going_to is None and returned is not None):
            self._give_result(line, {"": returned})
        elif isinstance(node, ast.If | ast.While | ast.match_case) and is_taken is not None:
            line.result = str(is_taken)
        elif isinstance(node, ast.For) and is_taken is False:
            line.result = "no more"
        else:
            names = [name for name in _names_assigned(node) if name in known]
            self._give_result(line, {name: known[name] for name in names})
            is_test = isinstance(node, ast.If) and isinstance(node.test, ast.Call)
            line.result = line.result or ", ".join(call.deeds) or call.last_answer * is_test

    def _give_result(self, line: Line, values: dict[str, Any]) -> None:
        words = [in_words(value, self._fish) for value in values.values()]
        if len(values) > 1:
            words = [f"{name} = {each}" for name, each in zip(values, words, strict=True)]
        line.result = ", ".join(words)
        for value in values.values():
            line.named_cells += cells_in(value, self._fish)

    def _copies(self, frame: FrameType) -> dict[str, Any]:
        variables = _variables_of(frame)
        return {name: lasting_copy(value, self._fish) for name, value in variables.items()}


def deeds_of(fish: Any, births: int) -> list[str]:
    """What it has done so far in this turn, besides swimming and turning."""
    deeds = []
    if fish._flags & HAS_EATEN:
        deeds.append("eats")
    if births:
        deeds.append("has a child" if births == 1 else f"has {births} children")
    if not fish._alive:
        return [*deeds, "dies"]
    if fish._next_life is not None:
        deeds.append(f"becomes a {fish._next_life.__name__}")
    if fish._may_jump and fish._is_jumping:
        deeds.append("jumps when the step ends")
    return deeds


def _variables_of(frame: FrameType) -> dict[str, Any]:
    variables = frame.f_locals.items()
    return {name: value for name, value in variables if name not in ("self", "__class__")}


def _memory_of(fish: Any) -> dict[str, Any]:
    memory = {}
    for name in (*getattr(fish, "_memory_names", ()), *STATE):
        with suppress(AttributeError, ValueError):  # it has no value yet, or that fish has gone
            memory[name] = getattr(fish, f"_{name}" if name in STATE else name)
    memory.pop(BIRTH, None)
    return memory


def _changed(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    return {name: new for name, new in after.items() if not _is_same(before.get(name, ABSENT), new)}


def _is_same(old: Any, new: Any) -> bool:
    """Without `==` on a student's own objects, which would run their code."""
    kind = type(new)
    if old is new or type(old) is not kind:
        return old is new
    if kind is dict:
        return _is_same([*old.items()], [*new.items()])
    if kind in (list, tuple, set, frozenset):
        return len(old) == len(new) and all(map(_is_same, old, new))
    return kind in (int, float, str) and old == new


def _is_body_next(node: Any, number: int | None) -> bool | None:
    """Does that line begin its body? None if there is no telling, as with `if a: b` on one line."""
    body = getattr(node, "body", None)
    head = node.pattern if isinstance(node, ast.match_case) else node
    if not body or body[0].lineno == head.lineno:
        return None
    return number is not None and body[0].lineno <= number <= body[-1].end_lineno


def _names_assigned(node: ast.AST | None) -> list[str]:
    """As they are written, such as `self.energy`. A list counts if a line calls its methods."""
    match node:
        case ast.Assign(targets=parts) | ast.Tuple(elts=parts) | ast.List(elts=parts):
            return [name for part in parts for name in _names_assigned(part)]
        case ast.AugAssign() | ast.AnnAssign() | ast.For():
            return _names_assigned(node.target)
        case ast.Starred() | ast.Subscript():
            return _names_assigned(node.value)
        case ast.Name() | ast.Attribute():
            return [ast.unparse(node)]
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
            return [name]
    return []


@lru_cache(maxsize=16)
def _lines_of(source: str) -> list[str]:
    return source.split("\n")
