"""The games' keys. They come first, and so take over the arrows, R and Esc while a game is on."""

from collections.abc import Callable

from wator.controller.activities.challenges import Challenges
from wator.controller.activities.puzzles import Puzzles
from wator.controller.activities.steering import Steering
from wator.controller.sound import Sound
from wator.model.fish.direction import Direction
from wator.view.style import Pixel
from wator.widgets.buttons import Command

ARROWS = dict(zip(("Up", "Right", "Down", "Left"), Direction, strict=True))  # north first


def arrows(steering: Steering) -> list[Command]:
    return [
        Command(
            f"Swim {way.name.lower()}",
            steering.steer(way),
            keys=key,
            is_possible=lambda: steering.is_on,
            repeats=False,  # the fish swims on by itself
        )
        for key, way in ARROWS.items()
    ]


def solving(puzzles: Puzzles) -> list[Command]:
    return [
        Command("Puzzles", puzzles.show_map, "See the map of the puzzles", "Ctrl+M"),
        Command("Next puzzle", puzzles.open_next, "Open the next puzzle", "Ctrl+P"),
    ]


def playing(
    steering: Steering, challenges: Challenges, sound: Sound, pointer: Callable[[], Pixel | None]
) -> list[Command]:
    def is_playing() -> bool:
        return bool(challenges.goal or steering.is_on)

    def can_go_on_as_young() -> bool:
        return steering.can_go_on() and not challenges.outcome

    def retry() -> None:
        if challenges.goal:
            challenges.retry()
        else:
            steering.retry()

    def leave() -> None:
        if challenges.goal:
            challenges.leave()
        else:
            steering.let_go()

    def go_on() -> None:
        if can_go_on_as_young():
            steering.go_on_as_young()
        elif challenges.following:
            challenges.open_following()
        elif challenges.outcome or steering.is_over:
            retry()

    return [
        Command(
            "Take control",
            lambda: steering.take_control(pointer()),
            "Steer a fish with the arrow keys",
            "P",
            is_on=lambda: steering.is_on,
        ),
        Command("Go on", go_on, "Go on, when a game has ended", "Return"),
        Command(
            "Retry",
            retry,
            "Play this game again",
            "R",
            is_possible=lambda: bool(challenges.goal) or steering.can_retry(),
        ),
        Command(
            "Leave",
            leave,
            "Let go, or leave the challenge",
            "Escape",
            is_possible=is_playing,
        ),
        Command("Sound", sound.switch, "Sound on or off", "S", is_on=lambda: sound.is_on),
    ]
