"""Comprehensions and their kin, spelled out as the plain loops that they stand for."""

import ast
from typing import Any

# For each thing that takes a generator: what comes before the loop, inside it, and after it.
TEMPLATES = {
    "list": ("_result = []", "_result.append(ITEM)", "return _result"),
    "sum": ("_result = 0", "_result += ITEM", "return _result"),
    "any": ("pass", "if ITEM: return True", "return False"),
    "all": ("pass", "if not ITEM: return False", "return True"),
}
BEST = """
_found, _result, _best = False, None, 0
for VARIABLE in ITEMS:
    _score = SCORE
    if not _found or _score {beats} _best:
        _found, _result, _best = True, VARIABLE, _score
assert _found
return _result
"""


def filled(template: str, at: ast.expr | ast.stmt, **parts: ast.expr) -> list[Any]:
    """The statements of a template, with its capitalized names replaced, on the line of `at`."""

    class Filler(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            if isinstance(node, ast.Name) and node.id in parts:
                part = parts[node.id]
                is_name = isinstance(part, ast.Name)
                return ast.copy_location(ast.Name(part.id, node.ctx), at) if is_name else part  # type: ignore[attr-defined]
            return self.generic_visit(ast.copy_location(node, at))

    return list(Filler().visit(ast.parse(template)).body)


def _as_function(function: ast.expr) -> tuple[ast.expr, ast.expr]:
    """A `key=` or a filter's test, as a variable and an expression of it."""
    if isinstance(function, ast.Lambda) and len(function.args.args) == 1:
        return ast.Name(function.args.args[0].arg, ast.Load()), function.body
    return ast.Name("_each", ast.Load()), filled("F(_each)", function, F=function)[0].value


def as_generator(items: ast.expr) -> Any:
    """Anything that can be looped over, as a comprehension."""
    match items:
        case ast.GeneratorExp() | ast.ListComp():
            return items
        case ast.Call(ast.Name("filter"), [function, source], []):
            variable, test = _as_function(function)
            return filled("(X for X in A if T)", items, X=variable, A=source, T=test)[0].value
    return filled("(_each for _each in A)", items, A=items)[0].value


def gathering(kind: str, items: ast.expr) -> list[ast.stmt]:
    """The body of a function that returns `list(items)`, `sum(items)`, and so on."""
    generator = as_generator(items)
    before, inside, after = (filled(part, items, ITEM=generator.elt) for part in TEMPLATES[kind])
    for clause in reversed(generator.generators):
        for test in reversed(clause.ifs):
            inside = [ast.copy_location(ast.If(test, inside, []), test)]
        inside = [ast.copy_location(ast.For(clause.target, clause.iter, inside, []), clause.iter)]
    return before + inside + after


def best_of(kind: str, items: ast.expr, key: ast.expr) -> list[ast.stmt]:
    """The body of a function that returns `min(items, key=key)`, or the `max`."""
    variable, score = _as_function(key)
    template = BEST.format(beats="<" if kind == "min" else ">")
    return filled(template, items, VARIABLE=variable, ITEMS=items, SCORE=score)


def assigned_names(body: list[ast.stmt]) -> set[str]:
    """The variables of a body. Those of a comprehension are the comprehension's own."""
    names, pending = set(), list[ast.AST](body)
    for node in pending:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.comprehension):
            pending += ast.iter_child_nodes(node)
    return names
