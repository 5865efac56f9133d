"""Stacks some panels from top to bottom."""

from collections.abc import Sequence
from typing import NamedTuple

from pygame import Rect

from wator.controller.form import Form
from wator.controller.panels.panel import Panel
from wator.controller.regions import Regions
from wator.view import style
from wator.widgets.field import fields_of, stop_typing
from wator.widgets.gui import Graphic, Gui, paint_bubble
from wator.widgets.pen import Pen
from wator.widgets.space import Space

MARGIN = 8  # units, as are the sizes below
ROOMY_HEIGHT = 750
ROW, ROOMY_ROW = 20, 24
HEADING, DIVIDER = 22, 7


class _Built(NamedTuple):
    """How things stood when a panel was built."""

    contents: object
    free: Rect
    controls_before: int


class Sidebar:
    def __init__(self, panels: Sequence[Panel], form: Form, regions: Regions) -> None:
        self._panels, self._form = panels, form
        self._built: list[_Built] = []
        self.gui = Gui(regions.size, regions.unit)
        self.arrange(regions)

    def arrange(self, regions: Regions) -> None:
        stop_typing(self.gui)
        self._rect, self.gui = regions.sidebar, self.gui.emptied(regions.size, regions.unit)
        space = Space(self._rect, regions.unit).inset(MARGIN)
        self._row = ROOMY_ROW if space.height >= ROOMY_HEIGHT else ROW
        self._build_from(0, space)

    def paint(self, pen: Pen, seconds: float) -> None:
        self._follow_contents()
        pen.box(self._rect, style.PANEL)
        pen.box(self._rect.move_to(width=pen.unit), style.EDGE)
        self.gui.paint(pen, seconds)

    def paint_reason(self, pen: Pen) -> None:
        """Beside the first bad field. A bad field that is out of sight still stops New."""
        if self._form.reasons:
            marked = (field for field in fields_of(self.gui) if field.reason)
            beside = next(marked, self.gui.controls[0]).rect
            words = "\n".join(dict.fromkeys(self._form.reasons.values()))
            at = self._rect.left - MARGIN * pen.unit, beside.top
            paint_bubble(pen, words, style.DANGER, "topright", at)

    def _follow_contents(self) -> None:
        """A panel that has changed is built again, with those below, which it may have moved."""
        for number, (panel, built) in enumerate(zip(self._panels, self._built, strict=True)):
            if panel.contents() != built.contents:
                stop_typing(self.gui)
                for control in self.gui.controls[built.controls_before :]:
                    control.kill()
                self._build_from(number, Space(built.free, self.gui.unit))
                return

    def _build_from(self, first: int, space: Space) -> None:
        del self._built[first:]
        for number, panel in enumerate(self._panels[first:], first):
            self._built.append(_Built(panel.contents(), space.rect.copy(), len(self.gui.controls)))
            if panel.heading is not None:
                self._add_heading(space.top(self._heading_height(panel), gap=0), panel.heading)
            below = sum(
                self._heading_height(each) + each.height(self._row, room=0)
                for each in self._panels[number + 1 :]
            )
            height = panel.height(self._row, space.height - below)
            panel.build(self.gui, space.top(height, gap=0), self._row)

    def _heading_height(self, panel: Panel) -> int:
        if panel.heading is None:
            return 0
        return HEADING if panel.heading and self._row == ROOMY_ROW else DIVIDER

    def _add_heading(self, strip: Space, title: str) -> None:
        def draw(pen: Pen, rect: Rect) -> None:
            left = rect.left
            if strip.height > DIVIDER:
                left = pen.line(title, rect, style.AQUA, bold=True).right + MARGIN * pen.unit
            pen.box(Rect(left, rect.centery, rect.right - left, pen.unit), style.EDGE)

        Graphic(self.gui, strip.rect.inflate(0, -2 * strip.unit).move(0, -strip.unit), draw)
