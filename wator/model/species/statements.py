"""The statements in a species' file by line, and the stops that a student has set on them."""

import ast
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from os.path import realpath
from typing import NamedTuple

from wator.compiler.sources import tree_of

DEFINITIONS = (ast.ClassDef, ast.FunctionDef)


class Statement(NamedTuple):
    """One statement, without those that are indented below it."""

    lines: range  # their numbers, from 1
    node: ast.AST | None  # None where the text is lost, as at a bare prompt


class Stop(NamedTuple):
    """A line before which the ocean halts."""

    file: str
    text: str  # of the whole file when the stop was set, so that its line is found after edits
    number: int

    def number_in(self, file: str, text: str) -> int | None:
        """Its line in some version of a file, if it has one there."""
        if _real_path(file) != _real_path(self.file):
            return None
        return _moved_lines(self.text, text).get(self.number)


def stopped_lines(stops: Iterable[Stop], file: str, text: str) -> set[int]:
    return {number for stop in stops if (number := stop.number_in(file, text))}


def statement_at(text: str, number: int) -> Statement:
    return _statements(text).get(number) or Statement(range(number, number + 1), None)


def line_to_stop_at(text: str, number: int) -> int | None:
    """Only a line in a function runs in a turn. For `def` or `else`, it is the one that follows."""
    try:
        functions = [each for each in ast.walk(tree_of(text)) if isinstance(each, ast.FunctionDef)]
    except (SyntaxError, ValueError):  # it is still being typed
        return number
    for function in functions:
        if number in _all_lines_of(function):
            body = function.body[1:] if ast.get_docstring(function) else function.body
            inside = [each for top in body for each in ast.walk(top) if isinstance(each, ast.stmt)]
            spans = [statement_at(text, each.lineno).lines for each in inside]
            return min((lines.start for lines in spans if lines.stop > number), default=None)
    return None


@lru_cache(maxsize=1024)
def definitions_around(text: str, number: int) -> list[int]:
    """The first lines of the classes and functions that a line is in."""
    found = [each for each in ast.walk(tree_of(text)) if isinstance(each, DEFINITIONS)]
    return [each.lineno for each in found if number in _all_lines_of(each)]


_real_path = lru_cache(maxsize=256)(realpath)


@lru_cache(maxsize=64)
def _statements(text: str) -> dict[int, Statement]:
    found: dict[int, Statement] = {}
    for node in ast.walk(tree_of(text)):  # outer ones first, so `if a: b` is one statement
        if isinstance(node, ast.stmt | ast.ExceptHandler | ast.match_case):
            statement = Statement(_own_lines_of(node), node)
            for number in statement.lines:
                found.setdefault(number, statement)
    return found


def _own_lines_of(node: ast.stmt | ast.ExceptHandler | ast.match_case) -> range:
    lines = _all_lines_of(node)
    inner = getattr(node, "body", None) or getattr(node, "cases", None)
    if not inner:
        return lines
    return range(lines.start, max(_all_lines_of(inner[0]).start, lines.start + 1))


def _all_lines_of(node: ast.stmt | ast.ExceptHandler | ast.match_case) -> range:
    located = node.pattern if isinstance(node, ast.match_case) else node
    return range(located.lineno, (located.end_lineno or located.lineno) + 1)


@lru_cache(maxsize=64)
def _moved_lines(old: str, new: str) -> dict[int, int]:
    """The new number of each line that is still there, even if it has been changed."""
    changes = SequenceMatcher(None, old.split("\n"), new.split("\n")).get_opcodes()
    moved: dict[int, int] = {}
    for _, old_start, old_end, new_start, new_end in changes:
        old_numbers = range(old_start + 1, old_end + 1)
        moved.update(zip(old_numbers, range(new_start + 1, new_end + 1), strict=False))
    return moved
