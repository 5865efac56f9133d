"""What keys do to a text. In these pictures | is the cursor, and ^ the selection's other end."""

import pygame
import pytest
from pygments.token import Token

from wator.widgets.editor import keys
from wator.widgets.editor.lettering import COLORS, colored, columns_of, letters_within, picture_of
from wator.widgets.editor.text import CodeText


def code_from(picture, **options):
    code = CodeText(picture.replace("|", "").replace("^", ""), **options)
    cursor = picture.replace("^", "").index("|")
    code.select(picture.replace("|", "").find("^") if "^" in picture else cursor, cursor)
    return code


def press(code, names):
    for name in names.split():
        keys.press(code, name.removeprefix("Shift+"), "Shift" in name, page=10)
    return f"{code.text[: code.cursor]}|{code.text[code.cursor :]}"


@pytest.fixture(autouse=True)
def clipboard(monkeypatch):
    held = [""]
    monkeypatch.setattr(pygame.scrap, "put_text", held.append)
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: held[-1])
    return held


@pytest.mark.parametrize(
    ("before", "names", "after"),
    [
        ("    x = 1|", "Return", "    x = 1\n    |"),
        ("    if x:  # why|", "Return", "    if x:  # why\n        |"),
        ("    # note:|", "Return", "    # note:\n    |"),
        ("        return f(x)|", "Return", "        return f(x)\n    |"),
        ("        return [self.ahead()]|", "Return", "        return [self.ahead()]\n    |"),
        ("    return f(a,|", "Return", "    return f(a,\n    |"),
        ("if c == '#fff':|", "Return", "if c == '#fff':\n    |"),
        ("if x:\n\tif y:|", "Return", "if x:\n\tif y:\n\t\t|"),
        ("        |x", "Backspace", "    |x"),
        ("|x", "Backspace", "|x"),
        ("x|", "Delete Right", "x|"),
        ("a|\nb", "Delete", "a|b"),
        ("  |x", "Tab", "    |x"),
        ("^a\nb\n|c", "Tab", "    a\n    b|\nc"),
        ("      a|b", "Shift+Tab", "  a|b"),
        ("    ab|", "Home", "    |ab"),
        ("    ab|", "Home Home", "|    ab"),
        ("abc|\n\nabcd", "Down Down", "abc\n\nabc|d"),
        ("one two|", "Ctrl+Backspace", "one |"),
        ("|one two", "Ctrl+Shift+Right Delete", "| two"),
        ("a^bc|d", "Left", "a|bcd"),
        ("a|b\ncd", "Shift+Down Ctrl+X Ctrl+End Ctrl+V", "adb\nc|"),
        ("ab|", "Ctrl+A Ctrl+C Right Ctrl+V", "abab|"),
        ("a^b|c", "Ctrl+V", "ab|c"),
        ("ab|", "Ctrl+A Delete Ctrl+Z", "ab|"),
        ("ab|", "Backspace Backspace Ctrl+Z Ctrl+Z Ctrl+Y", "a|"),
    ],
)
def test_keys_do_what_they_do_in_other_editors(before, names, after):
    assert press(code_from(before), names) == after


def test_undo_takes_back_a_word_at_a_time():
    code = code_from("|")
    for letter in "one two":
        code.type(letter)
    assert [press(code, "Ctrl+Z") for _ in range(2)] == ["one|", "|"]


def test_pasted_text_gets_pythons_line_ends_and_spaces(clipboard):
    clipboard.append("if x:\r\n\xa0\xa0y\r")
    assert press(code_from("|"), "Ctrl+V") == "if x:\n  y\n|"


@pytest.mark.parametrize(
    ("before", "pasted", "after"),
    [
        ("if a:\n    b\n|", "\tif c:\n\t\td", "if a:\n    b\n    if c:\n        d|"),
        ("if a:\n\tb\n|", "    if c:\n        d", "if a:\n\tb\n\tif c:\n\t\td|"),
        ("|", "f(“a”, \u2018b\u2019)", "f(\"a\", 'b')|"),
        ("|", "f(“#fff”, “a”)", 'f("#fff", "a")|'),
        ("|", 'f("say “a”")  # “b”', 'f("say “a”")  # “b”|'),
        ("f('|')", "don\u2019t", "f('don\u2019t|')"),
    ],
)
def test_pasted_code_gets_the_files_indent_and_plain_quotes(clipboard, before, pasted, after):
    clipboard.append(pasted)
    assert press(code_from(before), "Ctrl+V") == after


@pytest.mark.parametrize(
    ("above", "line", "margin"),
    [
        ("if a:\n    b", "    else", 0),
        ("if a:\n    b", "    elif c[1]", 0),
        ("if a:\n    if b:\n        return", "    else", 4),
        ("if a:\n    if b:\n        c\n    else:\n        d", "        else", 0),
        ("if a:\n    for b in c:\n        d", "        else", 0),
        ("if a:\n    for b in c:\n        d", "    else", 4),
        ("if a:\n    b\n\n# if\n", "    else", 0),
        ("try:\n    if a:\n        b", "        except KeyError", 0),
        ("def f():\n    b", "    else", 4),
        ("if a:\n    b", "    elsewhere", 4),
        ('if a:\n    """', "    else", 4),
    ],
)
def test_a_colon_lines_an_else_up_with_its_if(above, line, margin):
    code = code_from(f"{above}\n{line}|")
    code.type(":")
    assert code.text == f"{above}\n{' ' * margin}{line.strip()}:"


@pytest.mark.parametrize(
    ("plain", "commented"),
    [("    a|", "    # a"), ("^  a\n\n    b  # c\n|d", "  # a\n\n  #   b  # c\nd")],
)
def test_lines_become_comments_and_come_back(plain, commented):
    code = code_from(plain)
    text = code.text
    code.switch_comment()
    assert code.text == commented
    code.switch_comment()
    assert code.text == text


@pytest.mark.parametrize(("before", "after"), [("f(a|)", "f(a)"), ("f(g(a|)", "f(g(a))")])
def test_a_closing_parenthesis_is_typed_only_where_one_is_missing(before, after):
    code = code_from(before)
    code.type(")")
    assert code.text == after


def test_no_key_changes_a_read_only_text():
    code = code_from("^    a|b", is_read_only=True)
    press(code, "Ctrl+X Ctrl+V Tab Shift+Tab Return Backspace Delete Ctrl+Z")
    code.type("x")
    assert code.text == "    ab"


def test_a_long_string_keeps_its_color_on_lines_far_from_its_start():
    lines = ["def f():", '    """One', "if", '    """', "if", '"""a"""', "if"]
    last_colors = [
        [color for words, color in runs if words][-1] for runs in colored(lines, range(2, 7))
    ]
    string, keyword = COLORS[Token.String], COLORS[Token.Keyword]
    assert last_colors == [string, string, keyword, string, keyword]
    assert ["".join(words for words, _ in runs) for runs in colored(lines, range(7))] == lines


def test_tabs_and_wide_letters_take_their_columns():
    assert columns_of("\t魚é") == 7
    assert [letters_within("\t魚é", columns) for columns in (-1, 4, 5, 6, 99)] == [0, 1, 1, 2, 3]


@pytest.mark.parametrize("zoom", [1, 1.5, 2])
@pytest.mark.parametrize("letter", "WЖщЮΩЉ")
def test_no_letter_reaches_into_the_next_column(letter, zoom):
    picture = picture_of(((f"{letter}  ", (255, 255, 255)),), range(3), zoom)
    assert 0 < picture.get_bounding_rect().right <= picture.width // 3
