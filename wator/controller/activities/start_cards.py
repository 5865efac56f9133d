"""The Ocean tab's picture cards, which lead to the puzzles, the gallery and the editor."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

import pygame
from pygame import Rect, Surface

from wator.activities.activity import built_in_puzzles
from wator.controller.activities.puzzles import Puzzles
from wator.controller.panels.sidebar import Panel
from wator.files.gallery import name_of, scenarios
from wator.view import sprites, style, text, waters
from wator.view.style import Size
from wator.view.waters import Waters
from wator.widgets.buttons import Button, Command, Commands
from wator.widgets.editor import lettering
from wator.widgets.gui import Gui
from wator.widgets.pen import LINE, Pen, wrapped
from wator.widgets.space import GAP, Space

# Lengths are in units.
LEAST_HEIGHT = 30
MOST_HEIGHT = 132
ROOM_FOR_NOTICES = 62  # below the cards, and for the welcome
MAP_HEIGHT = 20
CARD_GAP = 6
BESIDES_CARDS = MAP_HEIGHT + 2 * CARD_GAP
PADDING = 5
TEXT_GAP = 9
PICTURE_WIDTH = 120
FISH_CELL = 30

SHOWN_OCEANS = ("great-waves", "reef", "rock-paper-scissors", "dilemma")
SHOWN_CODE = ("class Me(Tuna):", " def act(self):", "  self.reverse()")
SHOWN_COLOR = (218, 112, 214)

Picture = Callable[[Size, int], Surface]  # of that many pixels, for that unit


@dataclass
class CardsPanel(Panel):
    commands: Commands
    puzzles: Puzzles
    has_divider = True

    def contents(self) -> object:
        return self.puzzles.next_unsolved, self._solved()

    def height(self, row: int, room: int) -> int:
        card = (room - ROOM_FOR_NOTICES - BESIDES_CARDS) // 3
        return 3 * min(max(card, LEAST_HEIGHT), MOST_HEIGHT) + BESIDES_CARDS

    def build(self, gui: Gui, space: Space, row: int) -> None:
        height = (space.height - BESIDES_CARDS) // 3
        self._add_puzzle(gui, space.top(height, gap=0).rect)
        self._add_map(gui, space.top(MAP_HEIGHT, CARD_GAP).rect)
        words = f"{len(scenarios())} oceans: a reef, ants, a million fish."
        place = space.top(height, CARD_GAP).rect
        _Card(gui, place, self.commands["Gallery"], "Gallery", words, _gallery_picture)
        words = "Write its rule in Python, and see it swim."
        _Card(gui, space.rect, self.commands["New fish"], "New fish", words, _code_picture)

    def _add_puzzle(self, gui: Gui, place: Rect) -> None:
        puzzle = self.puzzles.next_unsolved
        title = f"Puzzle {built_in_puzzles().index(puzzle) + 1}"
        words = f"{puzzle.handout.title}\nWin by writing the fish."
        picture = partial(_puzzle_picture, self.puzzles.waters_of(puzzle))
        _Card(gui, place, self.commands["Next puzzle"], title, words, picture)

    def _add_map(self, gui: Gui, place: Rect) -> None:
        words = f"Map of the puzzles: {self._solved()} of {len(built_in_puzzles())} solved"
        label = text.render(words, style.DIM, gui.unit)
        Button(gui, place, self.commands["Puzzles"], label, named=False)

    def _solved(self) -> int:
        return sum(any(self.puzzles.progress.stars_of(each)) for each in built_in_puzzles())


class _Card(Button):
    """A picture beside a title and a sentence. A low card has a smaller title, or only that."""

    def __init__(
        self, gui: Gui, rect: Rect, command: Command, title: str, words: str, picture: Picture
    ) -> None:
        super().__init__(gui, rect, command)
        self.title = title
        self._sentence = words
        inside = Space(rect, gui.unit).inset(PADDING)
        self._picture_place = inside.left(PICTURE_WIDTH, TEXT_GAP)
        self._text_place = inside.rect
        self._art = picture(self._picture_place.size, gui.unit)

    def paint(self, pen: Pen) -> None:
        pen.picture(self._art, topleft=self._picture_place.topleft)
        pen.box(self._picture_place, None, style.ABYSS)
        space = Space(self._text_place, pen.unit)
        lines = len(wrapped(self._sentence, space.rect.width, pen.unit))
        if space.height < (1 + lines) * LINE:
            lines = 0
        zoom = 2 if space.height >= (2 + lines) * LINE else 1
        space.top((space.height - (zoom + lines) * LINE) // 2, gap=0)
        pen.line(self.title, space.top(zoom * LINE, gap=0).rect, style.ACCENT, bold=True, zoom=zoom)
        pen.paragraph(self._sentence, space.top(lines * LINE).rect)


def _puzzle_picture(look: Waters, size: Size, unit: int) -> Surface:
    """A fish on its way to a pearl."""
    picture = waters.landscape(look, size, unit).copy()
    area = picture.get_rect()
    fish = sprites.sized("prey", style.ACCENT, FISH_CELL * unit)
    pearl = sprites.pearl(FISH_CELL * unit)
    start = fish.get_rect(center=(area.width // 5, area.centery))
    end = pearl.get_rect(center=(area.width * 5 // 6, area.centery))
    for left in range(start.right + 4 * unit, end.left - 4 * unit, 8 * unit):
        picture.fill(style.WHITE, (left, area.centery - unit, 3 * unit, 3 * unit))
    picture.fblits([(fish, start.topleft), (pearl, end.topleft)])
    return picture


@lru_cache(maxsize=4)
def _gallery_picture(size: Size, unit: int) -> Surface:
    """The middles of four of its thumbnails."""
    picture = Surface(size)
    paths = {name_of(path): path for path in scenarios()}
    width = (size[0] + unit) // 2
    height = (size[1] + unit) // 2
    for number, name in enumerate(SHOWN_OCEANS):
        thumbnail = pygame.image.load(paths[name].with_suffix(".png"))
        thumbnail = pygame.transform.scale_by(thumbnail, unit)
        row, column = divmod(number, 2)
        place = Rect(column * width, row * height, width - unit, height - unit)
        picture.blit(thumbnail, place, place.move_to(center=thumbnail.get_rect().center))
    return picture


def _code_picture(size: Size, unit: int) -> Surface:
    """A few lines as the editor shows them, over their fish."""
    picture = waters.water(waters.USUAL, size, unit).subsurface((0, 0), size).copy()
    space = Space(picture.get_rect(), unit).inset(GAP)
    lines = range(min(len(SHOWN_CODE), space.height // LINE))
    picture.fill(style.ABYSS, (0, 0, size[0], (len(lines) * LINE + 2 * GAP) * unit))
    columns = range(max(map(len, SHOWN_CODE)))
    for runs in lettering.colored(SHOWN_CODE, lines):
        picture.blit(lettering.picture_of(runs, columns, unit), space.top(LINE, gap=0).rect)
    space.top(GAP, gap=0)
    fish = sprites.sized("prey", SHOWN_COLOR, FISH_CELL * unit)
    if space.rect.height >= fish.height:
        for place in space.columns(3):
            picture.blit(fish, fish.get_rect(center=place.center))
    return picture
