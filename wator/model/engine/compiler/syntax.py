"""The rewriter's part for expressions and statements. A kind that is not here is refused."""

import ast
from collections.abc import Callable
from copy import copy
from typing import Any, NoReturn

from wator.model.engine.compiler import loops
from wator.model.engine.compiler.rewriter import SHARED, Rewriter, call_of, fish


class SyntaxRewriter(Rewriter):
    # Expressions.

    def visit_List(self, node: ast.List) -> ast.expr:
        items = ast.Tuple([self.visit(item) for item in node.elts], node.ctx)
        return items if isinstance(node.ctx, ast.Store) else call_of("listed", fish(), items)

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        match node.slice:
            case ast.Slice(ast.expr() as start, None, None) if self.trusted:
                return call_of("advanced", self.visit(node.value), self.visit(start))
            case ast.Slice(start, stop, None) if isinstance(node.ctx, ast.Load):
                ends = [start or ast.Constant(0), stop or ast.Constant(2**62)]
                return call_of("sliced", self.visit(node.value), *map(self._index, ends))
        return ast.Subscript(self.visit(node.value), self._index(node.slice), node.ctx)

    def _index(self, node: ast.expr) -> ast.expr:
        index: ast.expr = self.visit(node)
        is_sure = self.trusted or (isinstance(index, ast.Constant) and type(index.value) is int)
        return index if is_sure else call_of("whole", index)

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        """Python's whole numbers never overflow, so a student's products are checked."""
        left, right = self.visit(node.left), self.visit(node.right)
        if self.trusted or not isinstance(node.op, ast.Mult | ast.Pow | ast.LShift):
            return ast.BinOp(left, node.op, right)
        if isinstance(node.op, ast.Mult):
            return call_of("product", left, right)
        is_square = isinstance(node.op, ast.Pow) and ast.unparse(right) == "2"
        return call_of("square", left) if is_square else self.refuse(node)

    def tested(self, node: ast.expr) -> ast.expr:
        """An expression as True or False."""
        if isinstance(node, ast.BoolOp):
            return self._joined(node, self.tested)
        value: ast.expr = self.visit(node)
        if isinstance(value, ast.Constant):
            return ast.Constant(bool(value.value))
        return value if isinstance(value, ast.Compare) else call_of("truth", value)

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        return self._joined(node, self.visit)

    def _joined(self, node: ast.BoolOp, rewrite: Callable[[ast.expr], ast.expr]) -> ast.expr:
        """An `and` or an `or`, in which a part that is a constant settles what it can."""
        values = [rewrite(node.values[0])]
        for part in node.values[1:]:
            if not isinstance(values[-1], ast.Constant):
                values.append(rewrite(part))
            elif bool(values[-1].value) == isinstance(node.op, ast.And):
                values[-1] = rewrite(part)
        return ast.BoolOp(node.op, values) if values[1:] else values[0]

    def visit_Compare(self, node: ast.Compare) -> Any:
        compared = self.with_new_parts(node)
        if not any(isinstance(sign, ast.Is | ast.IsNot) for sign in node.ops):
            return compared
        match compared.comparators:
            case [ast.Constant(None)]:
                return compared
            case [other]:
                same = call_of("identical", compared.left, other)
                return same if isinstance(node.ops[0], ast.Is) else ast.UnaryOp(ast.Not(), same)
        return self.refuse(node)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        if isinstance(node.op, ast.Invert) and not self.trusted:
            self.refuse(node, "does not mean `not`")
        is_not = isinstance(node.op, ast.Not)
        return ast.UnaryOp(node.op, (self.tested if is_not else self.visit)(node.operand))

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        test = self.tested(node.test)
        if isinstance(test, ast.Constant):
            return self.visit(node.body if test.value else node.orelse)
        return ast.IfExp(test, self.visit(node.body), self.visit(node.orelse))

    # Statements.

    def visit_If(self, node: ast.If) -> Any:
        test = self.tested(node.test)
        if isinstance(test, ast.Constant):
            return self.block(node.body if test.value else node.orelse) or ast.Pass()
        match node.body, node.orelse:
            case [ast.Expr(ast.Call(ast.Attribute(ast.Name() as items, "append"), [item]))], []:
                if isinstance(item, ast.Name) and (self.trusted or item.id in self.loop_variables):
                    # Whether a neighbor is empty cannot be predicted, so a branch here is costly.
                    append_if = ast.Attribute(self.visit(items), "append_if", ast.Load())
                    arguments = [self.visit(item), test]
                    return ast.Expr(ast.Call(append_if, arguments, []))
        return ast.If(test, self.block(node.body), self.block(node.orelse))

    def _loop_body(self, body: list[ast.stmt]) -> list[ast.stmt]:
        burn: list[ast.stmt] = [] if self.trusted else [ast.Expr(call_of("burn_fuel", fish()))]
        return burn + self.block(body)

    def visit_Global(self, node: ast.Global) -> NoReturn:
        self.refuse(node, SHARED)

    def visit_While(self, node: ast.While) -> ast.stmt:
        return ast.While(
            self.tested(node.test), self._loop_body(node.body), self.block(node.orelse)
        )

    def visit_For(self, node: ast.For) -> ast.stmt:
        if any(isinstance(part, ast.Attribute) for part in ast.walk(node.target)):
            self.refuse(node)
        self.loop_variables |= loops.assigned_names([ast.Expr(node.target)])
        target, items = self.visit(node.target), self.visit(node.iter)
        return ast.For(target, items, self._loop_body(node.body), self.block(node.orelse))

    def visit_Assign(self, node: ast.Assign) -> list[ast.stmt]:
        assignment, setters, self.setters = self.with_new_parts(node), self.setters, []
        return [assignment, *setters]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        return (
            self.visit_Assign(ast.Assign([node.target], node.value)) if node.value else ast.Pass()
        )

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        may_be_list = isinstance(node.op, ast.Add) and isinstance(node.target, ast.Name)
        if may_be_list or isinstance(node.target, ast.Subscript):
            return self.with_new_parts(node)
        current = copy(node.target)
        current.ctx = ast.Load()
        value = ast.copy_location(ast.BinOp(current, node.op, node.value), node)
        return self.visit_Assign(ast.Assign([node.target], value))

    def visit_Expr(self, node: ast.Expr) -> Any:
        match node.value:
            case ast.Constant():
                return ast.Pass()
            case ast.Call(ast.Attribute(ast.Name(name), "extend"), [more]) if (
                name in self.variables
            ):
                return self.block(loops.filled(f"{name} += list(MORE)", node, MORE=more))
        return self.with_new_parts(node)

    # A failure needs no message: the engine replays it as plain Python.

    def visit_Raise(self, node: ast.Raise) -> ast.stmt:
        return ast.Raise(ast.Name("ValueError", ast.Load()))

    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        return ast.Expr(call_of("require", self.tested(node.test)))
