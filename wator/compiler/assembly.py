"""The text of one LLVM function, an instruction at a time."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from wator.compiler.proofs import Proofs
from wator.compiler.values import BLANK, FALSE, POINTER, TRUE, Scalar, Value

ENTRY = "entry"
SCRATCH = Scalar(POINTER, "%scratch")  # memory for long lists. Nothing reads its first word.
# Unless it is marked unpredictable too, LLVM makes two branches of an `and`.
RARELY = '!prof !{!"branch_weights", i32 1, i32 100000}, !unpredictable !{}'


class Barrier(str):
    """An instruction, such as a jump or a call, that must not run on a path that is not taken."""


def llvm_type(kind: Any) -> str:
    return {bool: "i1", float: "double", POINTER: "ptr"}.get(kind, "i64")


def region(name: str) -> str:
    """Ends a load or a store, to tell LLVM that no other region overlaps this one."""
    kind = f'!{{!"{name}", !{{!"regions"}}}}'
    return f"!tbaa !{{{kind}, {kind}, i64 0}}"


class Assembly:
    def __init__(self) -> None:
        self.code: list[str] = []
        self.is_taken: Value = TRUE  # both sides of a short branch run, but only one has effects
        self.proofs = Proofs()
        self.worked_out: dict[Hashable, Value] = {}  # results that the code at hand can use again
        self.declared: dict[str, None] = {}
        self.before_returning = ""  # an instruction for any early return
        self.names_made = 0  # about one for each instruction
        self._constants: dict[str, Scalar] = {}

    def name(self, prefix: str = "%r") -> str:
        self.names_made += 1
        return f"{prefix}{self.names_made}"

    def add(self, line: str) -> None:
        self.code.append(line)

    def emit(self, kind: Any, text: str, wrap: type[str] = str) -> Scalar:
        """Adds an instruction. Unless it is a Barrier, it must be safe with any operands."""
        register = self.name()
        self.code.append(wrap(f"{register} = {text}"))
        return Scalar(kind, register)

    def once(self, kind: Any, text: str) -> Scalar:
        """For an instruction whose result depends on its operands alone."""
        if text not in self.worked_out:
            self.worked_out[text] = self.emit(kind, text)
        return Scalar(kind, self.worked_out[text].register)

    @contextmanager
    def side_path(self, is_taken: Value) -> Iterator[list[str]]:
        """Gives the list that takes the instructions meanwhile. What follows may not use them."""
        outer = self.code, self.is_taken
        results_before = len(self.worked_out)
        self.code = []
        self.is_taken = is_taken
        try:
            yield self.code
        finally:
            self.code, self.is_taken = outer
            while len(self.worked_out) > results_before:
                self.worked_out.popitem()  # the newest

    def binary(self, name: str, a: Value, b: Value) -> Value:
        if self.proofs.changes_nothing(name, a, b):
            return a
        result = self.once(a.type, f"{name} {llvm_type(a.type)} {a}, {b}")
        self.proofs.note_operation(result, name, a, b)
        return result

    def select(self, condition: Value, kind: Any, a: Value, b: Value) -> Value:
        a = TRUE if a == condition else a
        b = FALSE if b == condition else b
        if condition == TRUE or b in (a, Scalar(kind, BLANK)):
            return a
        if condition == FALSE or a == Scalar(kind, BLANK):
            return b
        if a == TRUE and b == FALSE:
            return condition
        sides = ", ".join(f"{llvm_type(kind)} {side}" for side in (a, b))
        chosen = self.once(kind, f"select i1 {condition}, {sides}, !unpredictable !{{}}")
        self.proofs.selected[chosen.register] = condition, a, b
        self.proofs.note_either(chosen, a, b)
        return chosen

    def copy_of(self, value: Scalar) -> Scalar:
        """In a register of its own, so that what is proved of it is taken for no other value."""
        typed = f"{llvm_type(value.type)} {value}"
        copy = self.emit(value.type, f"select i1 1, {typed}, {typed}")
        self.proofs.note_either(copy, value, value)
        return copy

    def phi(self, one: str, other: str, kind: Any, a: Value, b: Value) -> Scalar:
        """`a` after the block that is labeled `one`, and `b` after the other."""
        return self.emit(kind, f"phi {llvm_type(kind)} [{a}, %{one}], [{b}, %{other}]")

    def call_text(self, result: str, name: str, *arguments: str) -> str:
        """The text of a call of a function from outside. Each argument is a type and an operand."""
        types = ", ".join(argument.rpartition(" ")[0] for argument in arguments)
        self.declared[f'declare {result} @"{name}"({types})'] = None
        return f'call {result} @"{name}"({", ".join(arguments)})'

    def intrinsic(self, kind: Any, name: str, *given: Value) -> Scalar:
        """Calls one of LLVM's own functions."""
        arguments = (f"{llvm_type(each.type)} {each}" for each in given)
        return self.once(kind, self.call_text(llvm_type(kind), f"llvm.{name}", *arguments))

    def constant(self, definition: str) -> Scalar:
        """The address of some constant data."""
        return self._constants.setdefault(definition, Scalar(POINTER, f"@c{len(self._constants)}"))

    def address(self, form: str, start: Value, index: Value) -> Scalar:
        return self.once(POINTER, f"getelementptr {form}, ptr {start}, i64 {index}")

    def load(self, kind: Any, address: Value, name: str) -> Scalar:
        address = self.select(self.is_taken, POINTER, address, self.constant("i64 0"))
        return self.emit(kind, f"load {llvm_type(kind)}, ptr {address}, {region(name)}")

    def store(self, form: str, word: Value, address: Value, name: str) -> None:
        address = self.select(self.is_taken, POINTER, address, SCRATCH)
        self.code.append(f"store {form} {word}, ptr {address}, {region(name)}")

    def return_if(self, condition: Value, result: int) -> None:
        condition = self.select(self.is_taken, bool, condition, FALSE)
        name = self.name("check")
        jump = f"br i1 {condition}, label %{name}.out, label %{name}, {RARELY}"
        self.code.append(f"{jump}\n{name}.out:\n{self.before_returning}\nret i64 {result}\n{name}:")

    def module(self, parameters: list[str]) -> str:
        data = [f"{name} = private constant {text}" for text, name in self._constants.items()]
        head = f"define i64 @{ENTRY}({', '.join(parameters)}) nounwind {{"
        return "\n".join([*data, *self.declared, head, *self.code, "}"])
