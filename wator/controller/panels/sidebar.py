"""What a panel is, and how the sidebar stacks them: the top ones, then the chosen tab's."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from pygame import Rect

from wator.controller.arrangement import Tab, Tabs
from wator.controller.form import Form
from wator.controller.regions import Mode, Regions
from wator.view import style
from wator.widgets.field import fields_of, stop_typing
from wator.widgets.gui import Graphic, Gui, paint_bubble
from wator.widgets.pen import Pen
from wator.widgets.space import Space

MARGIN = 6  # units, as are the sizes below
ROOMY_HEIGHT = 600
ROW = 20
ROOMY_ROW = 24
DIVIDER_HEIGHT = 13


class Panel(Protocol):
    """A strip of controls. It holds no state, so it can be built again at any time.

    Lengths are in units. `row` is the height of an ordinary control in this window.
    """

    has_divider: bool = False  # a line above it

    def height(self, row: int, room: int) -> int:
        """How much it takes when `room` is free. With no room, the least that it needs."""

    def build(self, gui: Gui, space: Space, row: int) -> None:
        """Add the controls."""

    def contents(self) -> object:
        """What decides which controls it has. When this changes, it is built again."""
        return None


class _Built(NamedTuple):
    """How things stood when a panel was built."""

    contents: object
    free: Rect
    controls_before: int


class Sidebar:
    def __init__(
        self,
        always: Sequence[Panel],
        by_tab: Mapping[Tab, Sequence[Panel]],
        tabs: Tabs,
        form: Form,
        regions: Regions,
    ) -> None:
        self._always = always
        self._by_tab = by_tab
        self._tabs = tabs
        self._form = form
        self._built: list[_Built] = []
        self._rect = Rect()
        self.gui = Gui(regions.size, regions.unit)
        self.arrange(regions)

    @property
    def tab(self) -> Tab | None:
        return self._tabs.shown if self._rect else None

    def arrange(self, regions: Regions) -> None:
        """What is being typed is left alone unless the sidebar itself has moved."""
        self._chart = regions.chart
        if (regions.sidebar, regions.unit) == (self._rect, self.gui.unit):
            return
        stop_typing(self.gui)
        self._rect = regions.sidebar
        self.gui = self.gui.emptied(regions.size, regions.unit)
        space = Space(self._rect, regions.unit).inset(MARGIN)
        self._usual_width = regions.usual_sidebar_width - 2 * MARGIN
        self._row = ROOMY_ROW if space.height >= ROOMY_HEIGHT else ROW
        self._build_from(0, space)

    def follow_contents(self) -> None:
        """A panel that has changed is built again, with those below, which it may have moved."""
        for number, (panel, built) in enumerate(zip(self._panels, self._built, strict=True)):
            if panel.contents() != built.contents:
                stop_typing(self.gui)
                for control in self.gui.controls[built.controls_before :]:
                    control.kill()
                self._build_from(number, Space(built.free, self.gui.unit))
                return

    def appearance(self) -> list[object]:
        """Of the controls that can change by themselves."""
        return [control.appearance() for control in self.gui.controls]

    def paint(self, pen: Pen, seconds: float) -> None:
        for part in _around(self._rect, self._chart):
            pen.box(part, style.PANEL)
        pen.box(Space(self._rect, pen.unit).left(1), style.EDGE)
        self.gui.paint(pen, seconds)
        self._paint_reason(pen)

    @property
    def _panels(self) -> list[Panel]:
        return [*self._always, *self._by_tab[self.tab]] if self.tab else []

    def _paint_reason(self, pen: Pen) -> None:
        """Below the last bad field, or the tabs: a bad field on another tab still stops New."""
        if not self._form.reasons or not self.tab:
            return
        marked = [field.rect for field in fields_of(self.gui) if field.reason]
        if not marked and self._tabs.mode is not Mode.USUAL:
            return
        above = marked[-1] if marked else self.gui["Help"].rect
        words = "\n".join(dict.fromkeys(self._form.reasons.values()))
        at = self._rect.centerx, above.bottom + 2 * pen.unit
        paint_bubble(pen, words, style.DANGER, "midtop", at)

    def _build_from(self, first: int, space: Space) -> None:
        del self._built[first:]
        for number, panel in enumerate(self._panels[first:], first):
            self._built.append(_Built(panel.contents(), space.rect.copy(), len(self.gui.controls)))
            if panel.has_divider:
                Graphic(self.gui, space.top(DIVIDER_HEIGHT, gap=0).rect, _paint_divider)
            below = sum(self._least_height(each) for each in self._panels[number + 1 :])
            height = panel.height(self._row, space.height - below)
            strip = space.top(height, gap=0)
            if number < len(self._always):
                strip = Space(strip.right(self._usual_width), strip.unit)
            panel.build(self.gui, strip, self._row)

    def _least_height(self, panel: Panel) -> int:
        divider = DIVIDER_HEIGHT if panel.has_divider else 0
        return divider + panel.height(self._row, room=0)


def _around(sidebar: Rect, chart: Rect) -> list[Rect]:
    """The sidebar without its top left corner, if the chart has that."""
    if not sidebar.colliderect(chart):
        return [sidebar]
    beside = sidebar.clip(sidebar.move(chart.width, 0))
    below = sidebar.clip(sidebar.move(0, chart.height))
    return [beside, below]


def _paint_divider(pen: Pen, rect: Rect) -> None:
    pen.box(Rect(rect.left, rect.centery - pen.unit, rect.width, pen.unit), style.EDGE)
