"""Everything that the player can do, once: the buttons, the keys and the help all read this."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from wator.controller.dialogs.gallery import Gallery, pace_of
from wator.controller.dialogs.help import Help
from wator.controller.dialogs.rule import Rule
from wator.model.ocean import ROCK, WATER
from wator.simulation.edits import Toggle
from wator.widgets.buttons import Command

if TYPE_CHECKING:
    from wator.controller.game import Game

Commands = dict[str, Command]


def commands_of(game: "Game") -> Commands:
    """By name."""
    return {command.name: command for _, group in groups_of(game) for command in group}


def groups_of(game: "Game") -> list[tuple[str, list[Command]]]:
    return [
        ("Time", _time(game)),
        ("Painting", _painting(game)),
        ("Looking", _looking(game)),
        ("Files", _files(game)),
        ("Ocean", _ocean(game)),
    ]


def _time(game: "Game") -> list[Command]:
    sim = game.simulation

    def can_step_back() -> bool:
        return sim.rewind_start is not None and sim.frame.steps > sim.rewind_start

    return [
        Command("Start", sim.start, "Start or go on", "Space", is_possible=lambda: not sim.running),
        Command("Stop", sim.stop, "Pause", "Space", is_possible=lambda: sim.running),
        Command("Step", sim.step, "Take one step", "Right"),
        Command("Back", sim.step_back, "Step back", "Left", is_possible=can_step_back),
        Command("Faster", lambda: game.speed.move(1), "Go faster", "+"),
        Command("Slower", lambda: game.speed.move(-1), "Go slower", "-"),
        Command("New", game.new, "Build a new ocean from the fields", "N"),
    ]


def _painting(game: "Game") -> list[Command]:
    brush, sim = game.brush, game.simulation

    def material(name: str, paint: int, tip: str, key: str) -> Command:
        def switch() -> None:
            brush.choose(brush.species if brush.paint == paint else paint)

        return Command(name, switch, tip, key, is_on=lambda: brush.paint == paint)

    undo_tip = "Undo a stroke, setting, New or Open"
    return [
        material("Rock", ROCK, "Paint rocks, or fish again", "K"),
        material("Eraser", WATER, "Erase, as the right button does", "E"),
        Command("Turn", brush.turn, "Turn the fish that you paint", "R"),
        Command("Larger", lambda: brush.size.move(1), "Make the brush larger", "]"),
        Command("Smaller", lambda: brush.size.move(-1), "Make the brush smaller", "["),
        Command("Undo", sim.undo, undo_tip, "Ctrl+Z", is_possible=lambda: sim.can_undo),
    ]


def _looking(game: "Game") -> list[Command]:
    views, view, follower = game.views, game.views.view, game.follower

    def zoom(notches: int) -> Callable[[], None]:
        return lambda: game.panner.zoom(notches, game.pointer)

    def follow() -> None:
        follower.switch(game.pointer)

    def show_help() -> None:
        game.dialogs.show(Help(groups_of(game)))

    follow_tip = "Follow a fish, and see its choices"
    effects_tip = "Gliding, bites and births"
    return [
        Command("Fit", views.camera.fit, "Fit the ocean to the window", "F"),
        Command("Zoom in", zoom(1), "Zoom in", "Up"),
        Command("Zoom out", zoom(-1), "Zoom out", "Down"),
        Command("Follow", follow, follow_tip, "T", is_on=lambda: follower.is_on),
        Command("Grid", views.switch_grid, "Grid lines", "G", is_on=lambda: view.grid),
        Command("Effects", views.switch_effects, effects_tip, "X", is_on=lambda: view.effects),
        Command("Rule", lambda: game.dialogs.show(Rule(game.brush.species)), _RULE_TIP, "I"),
        Command("Help", show_help, "Show or hide the help", "F1"),
    ]


_RULE_TIP = "Read the chosen species' whole rule"


def _files(game: "Game") -> list[Command]:
    def open_scenario(path: Path) -> None:
        game.speed.set(pace_of(path))
        game.documents.open(path)

    def show_gallery() -> None:
        game.dialogs.show(Gallery(open_scenario))

    return [
        Command("Gallery", show_gallery, "Pick a ready-made ocean", "Ctrl+G"),
        Command("Open", game.documents.ask_to_open, "Open a .wator, .toml or .dat", "Ctrl+O"),
        Command("Save", game.documents.ask_to_save, "Save a snapshot or a scenario", "Ctrl+S"),
        Command("Export", game.exports.ask, "Export a CSV, a PNG or a GIF", "Ctrl+E"),
        Command("Load fish", game.fish_files.ask_to_load, "Load your species from a .py", "Ctrl+L"),
        Command("Quit", game.quit, "Quit", "Ctrl+Q"),
    ]


def _ocean(game: "Game") -> list[Command]:
    sim, form = game.simulation, game.form
    return [
        Command(
            "Walls",
            lambda: sim.edit(Toggle("wrap")),
            "Walls, or edges that wrap around",
            "W",
            is_on=lambda: not sim.frame.wrap,
        ),
        Command(
            "Moves only",
            lambda: sim.edit(Toggle("moves_only")),
            "Nothing breeds or dies",
            "M",
            is_on=lambda: sim.frame.moves_only,
        ),
        Command(
            "In order",
            form.switch_order,
            "From the next New, fish take turns in reading order, as in the case study",
            is_on=lambda: form.is_in_reading_order,
        ),
        Command(
            "Layout",
            form.switch_layout,
            "New keeps this scenario's hand-placed fish and rocks, and so its size",
            is_on=lambda: form.has_layout and form.keeps_layout,
            is_possible=lambda: form.has_layout,
        ),
    ]
