"""The text of one LLVM function, an instruction at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple

from wator.compiler.values import Pointer, Scalar, Value, llvm_type, operand

ENTRY = "entry"
ALWAYS = "1"


class Effect(NamedTuple):
    """An instruction that may happen only `when` a condition holds, with no branch around it."""

    text: str  # with <> for `subject`
    subject: str  # an address, or the condition of a hand-over
    harmless: str  # what takes the subject's place otherwise
    when: str = ALWAYS


class Barrier(str):
    """An instruction, such as a jump or a call, that must not run on a path that is not taken."""


Code = list[str | Effect]


class Assembly:
    def __init__(self) -> None:
        self.code: Code = []
        self.selected: dict[str, tuple[str, str, str]] = {}  # what each select chose between
        self._numbers = count()
        self._globals: dict[str, str] = {}  # each definition, with its name
        self._declared: dict[str, None] = {}
        self._last_act = ""  # before any early return

    def name(self, prefix: str = "%r") -> str:
        return f"{prefix}{next(self._numbers)}"

    def emit(self, kind: Any, text: str) -> Scalar:
        """Adds an instruction that is safe to run with any operands."""
        self.code.append(f"{(register := self.name())} = {text}")
        return Scalar(kind, register)

    def barrier(self, text: str) -> None:
        self.code.append(Barrier(text))

    def select(self, condition: str, kind: Any, a: str, b: str) -> str:
        if kind is bool and (a, b) == ("1", "0"):
            return condition
        form = llvm_type(kind)
        text = f"select i1 {condition}, {form} {a}, {form} {b}, !unpredictable !{{}}"
        self.selected[(register := self.emit(kind, text).register)] = condition, a, b
        return register

    def call_text(self, result: str, name: str, *arguments: str) -> str:
        """The text of a call of a function from outside. Each argument is a type and an operand."""
        types = ", ".join(argument.rpartition(" ")[0] for argument in arguments)
        self.declare(f'declare {result} @"{name}"({types})')
        return f'call {result} @"{name}"({", ".join(arguments)})'

    def declare(self, text: str) -> None:
        self._declared[text] = None

    def constant(self, definition: str) -> Scalar:
        """The address of some constant data."""
        return Scalar(Pointer, self._globals.setdefault(definition, f"@c{len(self._globals)}"))

    def tag(self, region: str) -> str:
        """Ends a load or a store, to tell LLVM that no other region overlaps this one."""
        kind = f'!{{!"{region}", !{{!"regions"}}}}'
        return f", !tbaa !{{{kind}, {kind}, i64 0}}"

    def address(self, form: str, start: Value, index: Value) -> Scalar:
        return self.emit(
            Pointer, f"getelementptr {form}, ptr {operand(start)}, i64 {operand(index)}"
        )

    def load(self, form: str, address: Value, region: str) -> str:
        """On a path that is not taken, this reads zeros."""
        text = f"{(register := self.name())} = load {form}, ptr <>{self.tag(region)}"
        self.code.append(Effect(text, operand(address), self.constant("i64 0").register))
        return register

    def store(self, form: str, word: str, address: Value, region: str) -> None:
        """On a path that is not taken, this writes to a word that nothing reads."""
        text = f"store {form} {word}, ptr <>{self.tag(region)}"
        self.code.append(Effect(text, operand(address), "%scratch"))

    def return_if(self, condition: str, result: int) -> None:
        out, on = self.name("out"), self.name("on")
        rarely = '!prof !{!"branch_weights", i32 1, i32 100000}, !unpredictable !{}'  # or `and` becomes two branches
        leaving = f"{out}:\n{self._last_act}\nret i64 {result}"
        text = f"br i1 <>, label %{out}, label %{on}, {rarely}\n{leaving}\n{on}:"
        self.code.append(Effect(text, condition, "0"))

    @contextmanager
    def apart(self) -> Iterator[Code]:
        """Meanwhile, instructions go to a list of their own."""
        outer, self.code = self.code, []
        try:
            yield self.code
        finally:
            self.code = outer

    @contextmanager
    def on_the_way_out(self, instruction: str) -> Iterator[None]:
        """Like a `finally`: the instruction follows the code that is added meanwhile."""
        self._last_act = instruction
        try:
            yield
        finally:
            self._last_act = ""
        self.barrier(instruction)

    def add_under(self, condition: str, code: Code) -> None:
        """Adds code that has no Barrier. All of it runs, but it has effect only on a condition."""
        both = {ALWAYS: condition}
        for line in code:
            if isinstance(line, Effect):
                if line.when not in both:
                    both[line.when] = self.select(condition, bool, line.when, "0")
                line = line._replace(when=both[line.when])
            self.code.append(line)

    def module(self, parameters: list[str]) -> str:
        code, self.code = self.code, []
        for line in code:
            if isinstance(line, Effect):
                kind, subject = bool if line.harmless == "0" else Pointer, line.subject
                if line.when != ALWAYS:
                    subject = self.select(line.when, kind, subject, line.harmless)
                line = line.text.replace("<>", subject)
            self.code.append(line)
        data = [f"{name} = private constant {text}" for text, name in self._globals.items()]
        head = f"define i64 @{ENTRY}({', '.join(parameters)}) nounwind {{"
        return "\n".join(map(str, [*data, *self._declared, head, *self.code, "}"]))
