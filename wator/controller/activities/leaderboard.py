"""A contest's ranking, as large as the room allows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from math import ceil

import pygame
from pygame import Event, Rect

from wator.activities.contest import Standing
from wator.controller.activities.contests import Contests
from wator.controller.panels.sidebar import Panel
from wator.model.species import color_of
from wator.view import sprites, style, text
from wator.view.style import Color
from wator.widgets.buttons import Button, Command
from wator.widgets.gui import Control, Gui
from wator.widgets.pen import LINE, Pen, icon, width_of
from wator.widgets.space import GAP, Space

BANNER_HEIGHT = 76  # units
BUTTON_WIDTH = 110
PADDING = 8
LOWEST_ROW = 16
HIGHEST_ROW = 64
LARGE_TEXT_ROW = 28
LARGE_RANKS = 3
LARGE_ROW = 44

_Line = tuple[int, Sequence[Standing | None]]  # its height, and its columns


@dataclass
class LeaderboardPanel(Panel):
    contests: Contests

    def contents(self) -> object:
        return self.contests.progress is None

    def height(self, row: int, room: int) -> int:
        return room

    def build(self, gui: Gui, space: Space, row: int) -> None:
        contests = self.contests
        line = space.top(row)
        if contests.progress is not None:
            Button(gui, line.right(BUTTON_WIDTH), Command("Stop judging", contests.close))
            ProgressBanner(gui, space, "Judging", "trials and runs", lambda: contests.progress)
            return
        tip = "Save the ranking, with why each entrant that is out is out"
        save = Command("Save table", contests.ask_to_save, tip, is_possible=contests.has_begun)
        Button(gui, line.left(BUTTON_WIDTH), save)
        skip = Command(
            "Show the winner",
            contests.finish,
            "Skip the rest of the runs",
            is_possible=lambda: contests.run is not None,
        )
        Button(gui, line.right(BUTTON_WIDTH), skip)
        Button(gui, line.right(BUTTON_WIDTH), Command("Watch again", contests.replay, "From run 1"))
        _Board(gui, space.rect, contests)


class ProgressBanner(Control):
    """For a long job. It is large enough for a projector."""

    def __init__(
        self,
        gui: Gui,
        space: Space,
        title: str,
        things: str,
        progress: Callable[[], tuple[int, int] | None],
    ) -> None:
        super().__init__(gui, space.top(BANNER_HEIGHT).rect, title)
        self._things = things
        self._progress = progress

    def appearance(self) -> object:
        return self._progress()

    def paint(self, pen: Pen) -> None:
        done, total = self._progress() or (0, 0)
        words = f"{done:,} of {total:,} {self._things}" if total else "Reading the files"
        _paint_banner(pen, self.rect, f"{self.name}…", words, style.AQUA, done / max(total, 1))


def _paint_banner(pen: Pen, rect: Rect, title: str, words: str, color: Color, done: float) -> None:
    pen.box(rect, style.mix(style.PANEL, color, 0.14), color)
    bar = Space(rect, pen.unit).bottom(GAP).rect
    pen.box(bar.move_to(width=int(bar.width * done)), color)
    inside = Space(rect, pen.unit).inset(GAP)
    pen.line(words, inside.bottom(LINE + GAP, gap=0).rect, style.TEXT, "center")
    zoom = 3 if width_of(title, 3, bold=True) <= inside.width else 2
    pen.line(title, inside.rect, color, "center", bold=True, zoom=zoom)


class _Board(Control):
    def __init__(self, gui: Gui, rect: Rect, contests: Contests) -> None:
        super().__init__(gui, rect, "Standings")
        self._contests = contests
        self._first = 0

    def appearance(self) -> object:
        return id(self._contests.results), self._contests.run

    def handle(self, event: Event) -> None:
        if event.type == pygame.MOUSEWHEEL and self.rect.collidepoint(self.gui.mouse_position):
            self._first = max(self._first - event.y, 0)

    def paint(self, pen: Pen) -> None:
        results = self._contests.results
        if results is None:
            return
        space = Space(self.rect, pen.unit)
        standings = self._contests.standings()
        self._paint_state(pen, space.top(BANNER_HEIGHT, PADDING), standings)
        out = len(results.disqualified)
        if out:  # who, and why, is for the teacher alone
            words = f"{out} {'entry is' if out == 1 else 'entries are'} out. Save table tells why."
            pen.line(words, space.bottom(LINE).rect, style.DIM, "center")
        lines = _lines_of(standings, space.height)
        hidden = sum(height for height, _ in lines) - space.height
        self._first = min(self._first, max(ceil(hidden / LOWEST_ROW), 0))
        for height, items in lines[self._first :]:
            if space.height < height:
                pen.picture(icon("south", style.AQUA, pen.unit), bottomright=self.rect.bottomright)
                break
            for item, place in zip(
                items, space.top(height - 2, 2).columns(len(items)), strict=True
            ):
                if item:
                    self._paint_row(pen, Space(place, pen.unit), item, standings[0].score)

    def _paint_state(self, pen: Pen, space: Space, standings: list[Standing]) -> None:
        contests = self._contests
        assert contests.results
        arena = contests.results.arena
        if contests.run is None:
            _paint_banner(pen, space.rect, *_outcome(standings, arena.runs), style.ACCENT, done=0)
            return
        title = f"Run {contests.run + 1} of {arena.runs}"
        done = (contests.run + min(contests.step / arena.steps, 1)) / arena.runs
        _paint_banner(pen, space.rect, title, "Mean share of all their fish", style.AQUA, done)

    def _paint_row(self, pen: Pen, line: Space, standing: Standing, best: float) -> None:
        species = self._contests.species[standing.entrant.label]
        color = style.visible(color_of(species))
        zoom = 2 if line.height >= LARGE_TEXT_ROW else 1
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
        name = text.fitted(standing.entrant.short_name, line.rect.width, zoom * pen.unit)
        pen.line(name, line.rect, ink, zoom=zoom)


def _lines_of(standings: list[Standing], room: int) -> list[_Line]:
    """In a large class the first few stay large, and the others stand in two columns."""
    height = min(room // max(len(standings), 1), HIGHEST_ROW)
    if height >= LARGE_TEXT_ROW + 2:
        return [(height, [each]) for each in standings]
    rest = standings[LARGE_RANKS:]
    half = ceil((len(standings) - LARGE_RANKS) / 2)
    height = (room - LARGE_RANKS * LARGE_ROW) // max(half, 1)
    height = min(max(height, LOWEST_ROW), LARGE_TEXT_ROW)
    pairs = ((height, pair) for pair in zip_longest(rest[:half], rest[half:]))
    return [*((LARGE_ROW, [each]) for each in standings[:LARGE_RANKS]), *pairs]


def _outcome(standings: list[Standing], runs: int) -> tuple[str, str]:
    if not standings:
        return "No winner", "Every entrant is out"
    first, *others = standings
    words = f"with {first.score:.1%} of the fish, over {runs} {'run' if runs == 1 else 'runs'}"
    if others and first.score - others[0].score < (first.error or 0) + (others[0].error or 0):
        words = f"but so narrowly that {others[0].entrant.short_name} may be just as good"
    return f"{first.entrant.short_name} wins!", words
