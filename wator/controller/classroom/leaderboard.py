"""A contest's ranking, as large as the room allows."""

from dataclasses import dataclass

import pygame
from pygame import Event, Rect

from wator.classroom.entrants import Entrant
from wator.classroom.standings import Standing
from wator.controller.classroom.contests import Contests
from wator.controller.panels.panel import Panel
from wator.model.species import color_of
from wator.view import sprites, style, text
from wator.widgets.buttons import Button, Command
from wator.widgets.gui import Control, Gui
from wator.widgets.pen import LINE, Pen, width_of
from wator.widgets.space import GAP, Space

BANNER_HEIGHT, BUTTON_WIDTH, PADDING = 76, 110, 8  # units
LOWEST_ROW, HIGHEST_ROW, LARGE_TEXT_ROW = 16, 64, 28
MOST_OUT_SHOWN = 3  # at once; the wheel shows the rest


@dataclass
class LeaderboardPanel(Panel):
    contests: Contests

    def height(self, row: int, room: int) -> int:
        return room

    def build(self, gui: Gui, space: Space, row: int) -> None:
        contests, line = self.contests, space.top(row)
        skip = Command(
            "Show the winner",
            contests.finish,
            "Skip the rest of the runs",
            is_possible=lambda: contests.run is not None,
        )
        Button(gui, line.right(BUTTON_WIDTH), skip)
        Button(gui, line.right(BUTTON_WIDTH), Command("Watch again", contests.replay, "From run 1"))
        _Board(gui, space.rect, contests)


class _Board(Control):
    def __init__(self, gui: Gui, rect: Rect, contests: Contests) -> None:
        super().__init__(gui, rect, "Standings")
        self._contests, self._first = contests, 0
        self._notes: list[tuple[Rect, str]] = []

    def appearance(self) -> object:
        return id(self._contests.results), self._contests.run

    def handle(self, event: Event) -> None:
        if event.type == pygame.MOUSEWHEEL and self.rect.collidepoint(self.gui.mouse_position):
            self._first = max(self._first - event.y, 0)

    def sync(self) -> None:
        under = (note for rect, note in self._notes if rect.collidepoint(self.gui.mouse_position))
        self.tip = next(under, "")

    def paint(self, pen: Pen) -> None:
        if not (results := self._contests.results):
            return
        space, standings = Space(self.rect, pen.unit), self._contests.standings()
        self._paint_banner(pen, space.top(BANNER_HEIGHT, PADDING), standings)
        room = space.height - min(len(results.disqualified), MOST_OUT_SHOWN) * LOWEST_ROW
        height = min(max(room // max(len(standings), 1), LOWEST_ROW), HIGHEST_ROW)
        rows: list[Standing | Entrant] = [*standings, *results.disqualified]
        hidden = len(standings) * height + len(results.disqualified) * LOWEST_ROW - space.height
        self._first, self._notes = min(self._first, max(-(-hidden // LOWEST_ROW), 0)), []
        for row in rows[self._first :]:
            if space.height < LOWEST_ROW:
                break
            if isinstance(row, Standing):
                self._paint_row(pen, space.top(height - 2, gap=2), row, standings[0].score)
            else:
                place = space.top(LOWEST_ROW, gap=0).rect
                whose = "" if row.note.startswith(row.name) else f"{row.name}: "
                pen.line(f"Out: {whose}{row.note}", place, style.DIM)
                self._notes.append((place, row.note))

    def _paint_banner(self, pen: Pen, space: Space, standings: list[Standing]) -> None:
        contests = self._contests
        assert contests.results
        arena, is_over = contests.results.arena, contests.run is None
        color = style.ACCENT if is_over else style.AQUA
        pen.box(space.rect, style.mix(style.PANEL, color, 0.14), color)
        if contests.run is None:
            title, words = _outcome(standings, arena.runs)
        else:
            title, words = f"Run {contests.run + 1} of {arena.runs}", "Mean share of all their fish"
            done = (contests.run + min(contests.step / arena.steps, 1)) / arena.runs
            bar = Space(space.rect, pen.unit).bottom(GAP).rect
            pen.box(bar.move_to(width=int(bar.width * done)), color)
        inside = space.inset(GAP)
        pen.line(words, inside.bottom(LINE + GAP, gap=0).rect, style.TEXT, "center")
        zoom = 3 if width_of(title[:80], 3, bold=True) <= inside.width else 2
        pen.line(title, inside.rect, color, "center", bold=True, zoom=zoom)

    def _paint_row(self, pen: Pen, line: Space, standing: Standing, best: float) -> None:
        species = self._contests.species[standing.entrant.label]
        color, zoom = style.visible(color_of(species)), 1 + (line.height >= LARGE_TEXT_ROW)
        is_winner = self._contests.run is None and standing.rank == 1
        bar = line.rect.move_to(width=int(line.rect.width * standing.score / best))
        pen.box(line.rect, style.ABYSS)
        pen.box(bar, style.mix(style.ABYSS, color, 0.28))
        pen.box(Space(bar, pen.unit).bottom(zoom).rect, color)
        pen.box(line.rect, None, style.ACCENT if is_winner else None)
        ink = style.ACCENT if is_winner else style.TEXT
        pen.line(str(standing.rank), line.left(20 * zoom, gap=0), ink, "center", True, zoom)
        picture = sprites.icon(species, line.rect.height)
        pen.picture(picture, center=line.left(line.height, PADDING).center)
        error = "" if standing.error is None else f"±{100 * standing.error:.1f}"
        pen.line(error, line.right(36), style.DIM)
        pen.line(f"{standing.score:.1%}", line.right(44 * zoom), ink, "midright", True, zoom)
        name = text.fitted(standing.entrant.name[:80], line.rect.width, zoom * pen.unit)
        pen.line(name, line.rect, ink, zoom=zoom)


def _outcome(standings: list[Standing], runs: int) -> tuple[str, str]:
    if not standings:
        return "No winner", "Every entrant is out"
    first, *others = standings
    words = f"with {first.score:.1%} of the fish, over {runs} {'run' if runs == 1 else 'runs'}"
    if others and first.score - others[0].score < (first.error or 0) + (others[0].error or 0):
        words = f"but so narrowly that {others[0].entrant.name} may be just as good"
    return f"{first.entrant.name} wins!", words
