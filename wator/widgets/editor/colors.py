"""Python's colors, a line at a time, so that a key costs one line's work however long the file."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from pygments.lexer import Lexer
from pygments.token import Token, is_token_subtype

from wator.view import style
from wator.view.style import Color

Runs = tuple[tuple[str, Color], ...]

LONGEST_COLORED = 400  # letters of a line
TRIPLE_QUOTES = ('"""', "'''")
COLORS = {
    Token.Comment: (122, 150, 184),
    Token.Keyword: (255, 138, 196),
    Token.Operator.Word: (255, 138, 196),
    Token.String: (140, 226, 150),
    Token.Number: (255, 176, 92),
    Token.Name.Class: style.ACCENT,
    Token.Name.Function: style.ACCENT,
    Token.Name.Builtin: style.AQUA,
    Token.Name.Decorator: style.AQUA,
}


def colored(lines: Sequence[str], rows: range) -> Iterator[Runs]:
    """The lines above matter only if they leave a long string open."""
    quotes = ""
    for line in lines[: rows.start]:
        if TRIPLE_QUOTES[0] in line or TRIPLE_QUOTES[1] in line:
            quotes = _colored_line(line, quotes)[1]
    for line in lines[rows.start : rows.stop]:
        runs, quotes = _colored_line(line, quotes)
        yield runs


@lru_cache(maxsize=4096)
def _colored_line(line: str, open_quotes: str) -> tuple[Runs, str]:
    """Also returns the quotes of a string that is still open at its end."""
    runs, quotes = [], ""
    head, rest = line[:LONGEST_COLORED], line[LONGEST_COLORED:]
    for start, kind, words in _lexer().get_tokens_unprocessed(open_quotes + head):
        if is_token_subtype(kind, Token.String) and words in TRIPLE_QUOTES:
            quotes = "" if quotes else words
        colors = (color for each, color in COLORS.items() if is_token_subtype(kind, each))
        color = next(colors, style.TEXT)
        runs.append((words[max(len(open_quotes) - start, 0) :], color))
    return (*runs, (rest, style.TEXT)), quotes


@cache
def _lexer() -> Lexer:
    from pygments.lexers.python import PythonLexer  # not before the first code is shown

    return PythonLexer()
