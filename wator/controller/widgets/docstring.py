"""A species' docstring: its prose wrapped to the room, and its diagrams kept in their columns."""

import inspect
import re
from functools import lru_cache
from typing import NamedTuple

from pygame import Rect

from wator.controller.widgets.pen import LINE, Pen, wrapped
from wator.controller.widgets.space import Space
from wator.model.fish import Fish
from wator.view import style

PITCH = 7  # units from one letter of a diagram to the next
PARAGRAPH_GAP = 5

_DIAGRAM = re.compile(r"\S {2,}\S|^ *\S \S \S( |$)", re.MULTILINE)


class Paragraph(NamedTuple):
    lines: tuple[str, ...]
    is_diagram: bool

    @property
    def height(self) -> int:
        return len(self.lines) * LINE


@lru_cache(maxsize=32)
def paragraphs_of(species: type[Fish], width: int) -> list[Paragraph]:
    """For a width in units."""
    source = inspect.cleandoc(species.__doc__ or "Its class has no docstring yet.")
    return [
        Paragraph(tuple(part.splitlines()), True)
        if number and _DIAGRAM.search(part)
        else Paragraph(wrapped(" ".join(part.split()), width, 1), False)
        for number, part in enumerate(source.split("\n\n"))
    ]


def paint_docstring(pen: Pen, species: type[Fish], rect: Rect) -> None:
    """The summary, and as many more whole paragraphs as fit."""
    space, width = Space(rect, pen.unit), rect.width // pen.unit
    for number, paragraph in enumerate(paragraphs_of(species, width)):
        is_too_wide = paragraph.is_diagram and max(map(len, paragraph.lines)) * PITCH > width
        if number and paragraph.height > space.height:
            break
        place = space.top(min(paragraph.height, space.height), PARAGRAPH_GAP)
        if not paragraph.is_diagram:
            pen.paragraph(
                "\n".join(paragraph.lines), place.rect, style.DIM if number else style.TEXT
            )
        elif not is_too_wide:
            _paint_diagram(pen, paragraph, place)


def _paint_diagram(pen: Pen, diagram: Paragraph, space: Space) -> None:
    for line in diagram.lines:
        row = space.top(LINE, gap=0).rect
        for word in re.finditer(r"\S(?!\S)|\S+( \S\S+)*", line):
            left = row.left + word.start() * PITCH * pen.unit
            if len(word[0]) == 1:
                cell = Rect(left, row.top, PITCH * pen.unit, row.height).inflate(row.height, 0)
                pen.line(word[0], cell, style.AQUA, "center", bold=True)
            else:
                pen.line(word[0], Rect(left, row.top, row.right - left, row.height), style.DIM)
