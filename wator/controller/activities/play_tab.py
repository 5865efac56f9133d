"""The Play tab: taking control, the list of challenges, and what the open one asks for."""

from dataclasses import dataclass

from pygame import Rect

from wator.activities.activity import Activity, built_in_challenges
from wator.controller.activities.challenges import Challenges
from wator.controller.activities.progress import Progress
from wator.controller.panels.sidebar import Panel
from wator.model.ocean.player import BIRTH_POINTS, MEAL_POINTS
from wator.view import style
from wator.view.sprites import star
from wator.widgets.buttons import Button, Commands
from wator.widgets.gui import Graphic, Gui
from wator.widgets.listing import Listing
from wator.widgets.pen import LINE, Pen
from wator.widgets.space import GAP, Space

EXTRA_HEIGHT = 4  # units
STAR_WIDTH = 13
SCORE_WIDTH = 44
SMALL_BUTTON = 62
MOST_STARS = 3
POINTS = f"A meal scores {MEAL_POINTS}, and a birth {BIRTH_POINTS}."
ABOUT = (
    "Point at any fish and press P to be that fish. The arrow keys steer."
    f" A shark must eat, and a tuna must not be eaten. {POINTS}"
)


@dataclass
class PlayPanel(Panel):
    commands: Commands
    challenges: Challenges
    progress: Progress

    def height(self, row: int, room: int) -> int:
        return room

    def build(self, gui: Gui, space: Space, row: int) -> None:
        place = space.top(row + EXTRA_HEIGHT).rect
        Button(gui, place, self.commands["Puzzles"], "gallery", bold=True)
        line = space.top(row + EXTRA_HEIGHT, 2 * GAP)
        for name in ("Leave", "Retry"):
            Button(gui, line.right(SMALL_BUTTON), self.commands[name])
        Button(gui, line.rect, self.commands["Take control"], "follow")
        Graphic(gui, space.top(LINE).rect, self._paint_heading)
        _ChallengeList(gui, space.top(row * len(built_in_challenges()), 2 * GAP).rect, self, row)
        Graphic(gui, space.rect, self._paint_goal)

    def _paint_heading(self, pen: Pen, rect: Rect) -> None:
        listed = built_in_challenges()
        won = sum(self.progress.best(each).stars for each in listed)
        most = MOST_STARS * len(listed)
        pen.line("Challenges", rect, bold=True)
        pen.line(f"{won} of {most} stars", rect, style.DIM, "midright")

    def _paint_goal(self, pen: Pen, rect: Rect) -> None:
        settings = self.challenges.simulation.settings
        space = Space(rect, pen.unit)
        goal = self.challenges.goal
        if goal is None:
            pen.paragraph(ABOUT, rect, style.DIM)
            return
        heading = space.top(LINE).rect
        pen.line(settings.title or "Challenge", heading, style.ACCENT, bold=True)
        best = self.progress.best(settings).score
        if best:
            pen.line(f"best {best:,}", heading, style.DIM, "midright")
        for stars, place in enumerate(space.top(LINE).columns(len(goal.stars)), 1):
            column = Space(place, pen.unit)
            for _ in range(stars):
                pen.picture(star(True, pen.unit), center=column.left(STAR_WIDTH, 0).center)
            pen.line(f" {goal.stars[stars - 1]:,}", column.rect)
        pen.paragraph(f"{settings.caption} {'' if goal.count else POINTS}", space.rect)


class _ChallengeList(Listing[Activity]):
    def __init__(self, gui: Gui, rect: Rect, panel: PlayPanel, row: int) -> None:
        super().__init__(gui, rect, "Challenges", built_in_challenges, row)
        self._challenges = panel.challenges
        self._progress = panel.progress

    def pick(self, item: Activity) -> None:
        self._challenges.loader.open(item)

    def is_chosen(self, item: Activity) -> bool:
        return item == self._challenges.challenge

    def paint_item(self, pen: Pen, item: Activity, rect: Rect) -> None:
        line = Space(rect, pen.unit).inset(GAP)
        best = self._progress.best(item)
        for number in reversed(range(MOST_STARS)):
            place = line.right(STAR_WIDTH, 0)
            pen.picture(star(number < best.stars, pen.unit), center=place.center)
        line.right(GAP)
        pen.line(
            f"{best.score:,}" if best.stars else "", line.right(SCORE_WIDTH), style.DIM, "midright"
        )
        pen.line(item.handout.title, line.rect)
