"""What to write, for the errors that Python gives a beginner in words of its own.

Each function returns a sentence, or "" where it cannot tell what was meant.
"""

import builtins
import inspect
import math
import random
import re
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from traceback import walk_tb
from types import FrameType, FunctionType
from typing import Any

from PIL.ImageColor import colormap

from wator.compiler.sources import source_text
from wator.model.fish import Fish
from wator.model.fish.direction import Direction
from wator.model.fish.location import Location
from wator.model.fish.marks import marks_of
from wator.model.species.catalog import IMPORTABLE
from wator.model.species.user_code import is_library_file

CONDITION = r"^(if|elif|while)\b"
# By what the faulty line looks like, with its strings emptied. The first that fits is taken.
BY_LINE = {
    r"[“”\u2018\u2019]": 'Write plain quotes, as in "red", and not curly ones.',
    r"^(//|/\*)": "Start a comment with #.",
    r"=\s*#[0-9a-fA-F]{3,8}\b": 'Put it in quotes, as in "#ff0000": a bare # starts a comment.',
    r"^(else\s+if|elseif|elsif)\b": "Write `elif`.",
    r"^else\s+[^:{#\s]": "An else takes no test: write `else:`, or `elif` and the test.",
    r"\{\s*$|^\}\s*$": "Python has no braces around a block: end the line with `:`, and indent.",
    r"&&": "Write `and` in place of &&.",
    r"\|\|": "Write `or` in place of ||.",
    r"!(?!=)": "Write `not` in place of !.",
    r"(\+\+|--)\s*;?$": "Write `+= 1` to add one, or `-= 1` to take one away.",
    r"=>|=<": "Write >= or <=, with the = last.",
    r"\d\s*%\s*([):,]|$)": "Write a chance from 0 to 1, as in 0.5 for 50%.",
    CONDITION + r"[^(]*[^=!<>:]=[^=]": "Write == to compare. A single = gives a value.",
    r"^(Def|If|Elif|Else|For|While|Return|Class|From|Import)\b": "Write {word} in small letters.",
    r"\b(AND|And|OR|Or|NOT|Not|IN|In|IF|ELIF|ELSE|FOR)\b": "Write {word} in small letters.",
    r"^for\b(?!.*\bin\b)": "Write a name and `in`, as in `for there in self.neighbors():`.",
    r"^def \w+\s*:": "Write `(self)` after the method's name, as in `def act(self):`.",
    r"^(\w+ +)?(?<!def )\w+\(self\b.*\):$": "Start a method with def, as in `def act(self):`.",
    r"^(else|elif)\b.*:$": "Line this up exactly under its `if`, with only indented lines between.",
    r"\bself\.\w+ +(?!(if|else|and|or|in|is|not|for)\b)[a-z]\w*\(": "Join a name's words with _.",
    r"^(self\.)?move +\w": "Write it with parentheses, as in self.move(there).",
}
# By Python's own words, for an error of any kind.
BY_MESSAGE = {
    r"^expected ':'": "End this line with a colon.",
    r"^expected an indented block": "Indent this line: put 4 more spaces before it."
    " Or write `pass` in the empty block.",
    r"^unexpected indent": "Line it up with the line above, or end that one with a colon.",
    r"^unindent does not match": "Line it up exactly with an earlier line: each level is 4 spaces.",
    r"^inconsistent use of tabs": "Delete the space before this line, and indent it again.",
    r"^unterminated .*string": "End the text with the same quotes that it starts with.",
    r"was never closed": "Add the bracket that closes it.",
    r"^unmatched|^closing parenthesis": "Give each closing bracket an opening one of its own kind.",
    r"'return' outside function": "Indent it into a method, under a `def`.",
    r"'method'|method object": "A method needs its parentheses, as in self.neighbors().",
    r"'Location' object is not subscriptable": "Write there.row or there.col.",
    r"operand.*'Location'": "For the next cell, write self.beyond(there, direction).",
    r"'int' object is not iterable": "To repeat, write range, as in `for turn in range(3):`.",
    r"concatenate str|for \+: '\w+' and 'str'": 'Write an f-string, as in f"age {self.age}".',
    r"not supported between.*'str'": "Write a number without quotes.",
    r"not supported between.*('(int|float)' and 'Location'|'Location' and '(int|float)')": (
        "A cell is not a number. For a layer's number in that cell, write as in glow[there]."
    ),
    r"^'(Layer|list)' object is not callable": "Write square brackets, [ ], in place of ( ).",
    r"^list index out of range": "The first item is [0], and a list may be empty: ask first,"
    " with an `if`.",
    r"(division|modulo) by zero": "Test that the number is not 0 before you divide by it.",
    r"^maximum recursion": "For the parent's version of a method, write super().{method}(…).",
    r"^type object 'super'": "Write super() with its parentheses.",
    r"^'NoneType' object": "fish_at and nearest give None where there is no fish, and so does a"
    " method with no `return`: test with `is not None` first.",
    r"^property '(row|col)'": "To go somewhere, write self.move(self.ahead()).",
    r"^No module named '(?i:wator)'": "Write wator in small letters.",
}
FROM_OTHER_LANGUAGES = {
    "true": "True",
    "false": "False",
    "null": "None",
    "none": "None",
    "this": "self",
    "Self": "self",
}
LIST_WORDS = {"length": "len(cells)", "size": "len(cells)", "add": "append", "push": "append"}


def advice_on_syntax(error: SyntaxError) -> str:
    line = re.sub(r"\".*?(\"|$)|'.*?('|$)", '""', error.text or "").strip()
    is_about_the_margin = isinstance(error, IndentationError)
    code = re.sub(r"(?<![=\s])\s*#.*|^#.*", "", line)  # a color's # is kept
    for pattern, advice in () if is_about_the_margin else BY_LINE.items():
        if found := re.search(pattern, code):
            return advice.replace("{word}", found[0].lower())
    return _by_message(error.msg)


def advice_on(error: BaseException) -> str:
    """For an error that was raised while code ran."""
    frames = list(walk_tb(error.__traceback__))
    if not frames:
        return ""
    frame, number = frames[-1]
    file = frame.f_code.co_filename
    lines = [] if is_library_file(file) else source_text(frame.f_globals, file).split("\n")
    line = lines[number - 1] if 0 < number <= len(lines) else ""
    advice = ""
    if isinstance(error, NameError) and (name := re.search(r"'(\w+)'", str(error))):
        advice = _on_name(name[1], frame, line, isinstance(error, UnboundLocalError))
    elif isinstance(error, AttributeError) and error.name and error.obj is not None:
        advice = _on_attribute(error.name, error.obj, frame)
    elif isinstance(error, TypeError):
        advice = _on_call(str(error), frame, line)
    elif isinstance(error, ImportError) and error.name == "wator":
        advice = _did_you_mean(str(error).split("'")[1], IMPORTABLE)
    return advice or _by_message(str(error)).replace("{method}", frame.f_code.co_name)


def parentheses_for(method: FunctionType) -> str:
    """With dots only where something goes, since a beginner types them as they stand."""
    parameters = list(inspect.signature(method).parameters.values())[1:]
    return "(…)" if any(each.default is each.empty for each in parameters) else "()"


def _by_message(message: str) -> str:
    return next((advice for words, advice in BY_MESSAGE.items() if re.search(words, message)), "")


def _did_you_mean(name: str, names: Iterable[str], before: str = "", cutoff: float = 0.5) -> str:
    known = {each.lower(): each for each in names if each[0] != "_" and each != name}
    close = get_close_matches(name.lower(), known, n=1, cutoff=cutoff)
    return f"Did you mean {before}{known[close[0]]}?" if close else ""


def _on_name(name: str, frame: FrameType, line: str, is_local: bool) -> str:
    fish = frame.f_locals.get("self")
    words = dir(fish) if isinstance(fish, Fish) else []
    if name == "self" and frame.f_code.co_flags & inspect.CO_OPTIMIZED:
        return f"Put self first in the `def` line, as in `def {frame.f_code.co_name}(self):`."
    if name == "self":
        return "Only a method has a self: indent this under a `def`, or leave out `self.`."
    if name in sys.stdlib_module_names and name != "this" and f"{name}." in line:
        return f"Write `import {name}` at the top of the file."
    if name in words:
        member = _member_of(fish, name)
        parentheses = parentheses_for(member) if inspect.isfunction(member) else ""
        return f"Write self.{name}{parentheses}."
    if is_local:
        return f"Give {name} a value before this line, whichever way each `if` goes."
    if name in FROM_OTHER_LANGUAGES:
        return f"Write {FROM_OTHER_LANGUAGES[name]}."
    if name.upper() in Direction.__members__:
        return f"Write Direction.{name.upper()}."
    if name.lower() in colormap and re.search(rf"color *=+ *{name}\b", line):
        return f'Put it in quotes: "{name}".'
    if name in IMPORTABLE:
        return f"Write `from wator import {name}` at the top of the file."
    for module in (math, random):
        if hasattr(module, name) and len(name) > 1:
            home = module.__name__
            return f"Write `import {home}` at the top of the file, and {home}.{name} here."
    in_sight = [*dir(builtins), *frame.f_globals, *frame.f_locals]
    return (
        _did_you_mean(name, in_sight, cutoff=0.8)
        or _did_you_mean(name, words, "self.", cutoff=0.8)
        or f"Give it a value first, as in `{name} = …`, or put it in quotes if it is text."
    )


def _on_attribute(name: str, owner: object, frame: FrameType) -> str:
    if isinstance(owner, Fish) and isinstance(frame.f_locals.get(name), Location | list):
        return f"Did you mean plain `{name}`, with no `self.` and no parentheses?"
    if owner is Direction:
        return "Write Direction.NORTH, EAST, SOUTH or WEST."
    if isinstance(owner, Location) and name in marks_of(Fish):
        return f"Ask the fish, as in {_example_of(name)}."
    if isinstance(owner, Location):
        return "Write there.row or there.col: a cell has nothing else."
    if isinstance(owner, list) and name in LIST_WORDS:
        return f"Write {LIST_WORDS[name]}."
    return _did_you_mean(name, dir(owner))


def _on_call(message: str, frame: FrameType, line: str) -> str:
    fish: Any = frame.f_locals.get("self")
    if not isinstance(fish, Fish):
        return ""
    if message.endswith("object is not callable"):
        called = re.findall(r"\bself\.(\w+)\(", line)
        values = [name for name in called if not inspect.isfunction(_member_of(fish, name))]
        return f"Write self.{values[0]} without parentheses." if values else ""
    wrong_call = re.match(r"[\w.]*?(\w+)\(\) (missing|takes|got)", message)
    method = _member_of(fish, wrong_call[1]) if wrong_call else None
    if not inspect.isfunction(method):
        return ""
    name = method.__name__
    parameters = list(inspect.signature(method).parameters)
    if parameters[:1] != ["self"]:
        return (
            f"Put self first in its `def` line: `def {name}({', '.join(['self', *parameters])}):`."
        )
    is_the_parents = "super()" in line or message.endswith("'self'")
    call = f"{'super()' if is_the_parents else 'self'}.{name}({', '.join(parameters[1:])})"
    example = _example_of(name)
    has_example = example != call and parameters[1:] and not is_the_parents
    return f"Write {call}, as in `{example}`." if example and has_example else f"Write {call}."


def _member_of(fish: object, name: str) -> object:
    return inspect.getattr_static(fish, name, None)


def _example_of(name: str) -> str:
    mark = marks_of(Fish).get(name)
    return mark.example if mark else ""
