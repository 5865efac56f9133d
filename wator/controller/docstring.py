"""A species' docstring: its prose wrapped to the room, and its diagrams drawn."""

import inspect
import re
from functools import lru_cache
from typing import NamedTuple

from pygame import Rect

from wator.model.fish import Fish
from wator.view import style
from wator.view.diagram import TILE, paint_diagram
from wator.widgets.pen import LINE, Pen, wrapped
from wator.widgets.space import Space

PARAGRAPH_GAP = 5

_DIAGRAM = re.compile(r"^ *[.?#^>v<TS]( +[.?#^>v<TS]( |$)| {2,})", re.MULTILINE)


class Paragraph(NamedTuple):
    lines: tuple[str, ...]
    is_diagram: bool

    @property
    def height(self) -> int:
        return len(self.lines) * (TILE if self.is_diagram else LINE)


@lru_cache(maxsize=32)
def paragraphs_of(species: type[Fish], width: int) -> list[Paragraph]:
    """For a width in units."""
    source = inspect.cleandoc(species.__doc__ or "Its class has no docstring yet.")
    return paragraphs_in(source, width)


def paragraphs_in(source: str, width: int) -> list[Paragraph]:
    paragraphs = []
    for number, part in enumerate(source.split("\n\n")):
        if number > 0 and _DIAGRAM.search(part):
            paragraphs.append(Paragraph(tuple(part.splitlines()), is_diagram=True))
        else:
            prose = " ".join(part.split())
            paragraphs.append(Paragraph(wrapped(prose, width, 1), is_diagram=False))
    return paragraphs


def paint_docstring(pen: Pen, species: type[Fish], rect: Rect) -> None:
    """The summary, and as many more whole paragraphs as fit."""
    space = Space(rect, pen.unit)
    for number, paragraph in enumerate(paragraphs_of(species, rect.width // pen.unit)):
        if number and paragraph.height > space.height:
            break
        place = space.top(min(paragraph.height, space.height), PARAGRAPH_GAP).rect
        if paragraph.is_diagram:
            paint_diagram(pen.surface, place, paragraph.lines, species, pen.unit)
        else:
            pen.paragraph("\n".join(paragraph.lines), place, style.DIM if number else style.TEXT)
