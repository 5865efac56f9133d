"""The patterns of a `match` statement."""

import ast
from collections.abc import Callable
from functools import partial
from typing import Any

from wator.compiler import arithmetic, library, lists, objects, operations
from wator.compiler.flow import Flow, Path
from wator.compiler.values import FALSE, TRUE, Known, Value

MATCH_THEMSELVES = (bool, int, float, str, list, tuple)  # as in `case int(number)`
IS_SEQUENCE = 1 << 5  # in `__flags__`


class Matcher:
    """Tries one pattern. As in Python, its names are assigned only once all of it has matched."""

    def __init__(self, flow: Flow, visit: Callable[..., Value]) -> None:
        self._flow = flow
        self._visit = visit
        self._site = flow.site(ast.pattern)
        self._names: dict[str, None] = {}

    def run(self, pattern: ast.pattern, subject: Value) -> Value:
        flow = self._flow
        matches = self._test(pattern, subject)
        captured = {name: flow.state.pop((self._site, name), None) for name in self._names}

        def assign() -> None:
            for name, value in captured.items():
                flow.require(value)
                self._visit(ast.Name(name), value)

        flow.branch(matches, assign)
        return matches

    def _test(self, pattern: ast.pattern, subject: Value) -> Value:
        flow = self._flow
        match pattern:
            case ast.MatchValue(value):
                are_equal = operations.operate(flow, subject, self._visit(value), sign="eq")
                return operations.truth(flow, are_equal)
            case ast.MatchSingleton(constant):
                return operations.identical(flow, subject, Known(constant))
            case ast.MatchAs(inner, name):
                self._capture(name, subject)
                return self._test(inner, subject) if inner else TRUE
            case ast.MatchOr([first, *others]):
                rest = ast.MatchOr(others) if len(others) > 1 else others[0]
                try_rest = partial(self._test, rest, subject)
                return flow.branch(self._test(first, subject), lambda: TRUE, try_rest)
            case ast.MatchSequence(parts):
                return flow.split(partial(self._sequence, parts), subject)
            case ast.MatchClass():
                return flow.split(partial(self._instance, pattern), subject)
        return flow.hand_over()

    def _capture(self, name: str | None, value: Value) -> None:
        if name:
            self._names[name] = None
            self._flow.state[self._site, name] = value

    def _all(self, tests: list[Path]) -> Value:
        if not tests:
            return TRUE
        return self._flow.branch(tests[0](), partial(self._all, tests[1:]), lambda: FALSE)

    def _sequence(self, parts: list[ast.pattern], subject: Value) -> Value:
        flow = self._flow
        subject = operations.as_plain_tuple(flow, subject, "__len__", "__iter__", "__getitem__")
        if subject.type not in (list, tuple):
            is_sequence = partial(_is_sequence, subject.type)  # `register` can change the answer
            flow.require(not flow.assumptions.note(subject.type, _is_sequence, is_sequence))
            return FALSE
        stars = [place for place, part in enumerate(parts) if isinstance(part, ast.MatchStar)]
        before = stars[0] if stars else len(parts)
        after = len(parts) - before - len(stars)

        def has_length() -> Value:
            size = lists.length(flow, subject)
            return arithmetic.compare(flow, "ge" if stars else "eq", size, Known(before + after))

        def items_match() -> Value:
            items = operations.items_at_ends(flow, subject, before, after)
            star: Any = parts[before] if stars else None
            if star and star.name:
                self._capture(star.name, flow.call(library.middle, subject, before, after))
            others = [part for part in parts if part is not star]
            return self._all(
                [partial(self._test, *each) for each in zip(others, items, strict=True)]
            )

        return self._all([has_length, items_match])

    def _instance(self, pattern: ast.MatchClass, subject: Value) -> Value:
        flow = self._flow
        kind = self._visit(pattern.cls)
        flow.require(isinstance(kind, Known) and isinstance(kind.value, type))
        names = pattern.kwd_attrs
        is_itself = len(pattern.patterns) == 1 and kind.value in MATCH_THEMSELVES
        if pattern.patterns and not is_itself:
            in_order = operations.class_member(flow, kind.value, "__match_args__")
            flow.require(type(in_order) is tuple and len(in_order) >= len(pattern.patterns))
            names = [*in_order[: len(pattern.patterns)], *names]
            flow.require(all(type(name) is str and names.count(name) == 1 for name in names))

        def attributes_match() -> Value:
            found = [subject] if is_itself else []
            found += [objects.attribute(flow, name, subject) for name in names]
            pairs = zip(pattern.patterns + pattern.kwd_patterns, found, strict=True)
            return self._all([partial(self._test, *each) for each in pairs])

        return self._all([partial(flow.call, isinstance, subject, kind), attributes_match])


def _is_sequence(kind: type) -> bool:
    return bool(kind.__flags__ & IS_SEQUENCE)
