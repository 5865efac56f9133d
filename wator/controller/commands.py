"""Everything that the player can do, once: the buttons, the keys and the help all read this."""

from collections.abc import Callable
from pathlib import Path

from wator.controller.activities.loader import Loader
from wator.controller.arrangement import Arrangement
from wator.controller.code.coding import Coding
from wator.controller.code.fish_files import FishFiles
from wator.controller.code.why import Why
from wator.controller.dialogs.dialog import Dialogs
from wator.controller.dialogs.gallery import Gallery
from wator.controller.dialogs.rule import Rule
from wator.controller.documents.exports import Exports
from wator.controller.documents.ocean_files import OceanFiles
from wator.controller.form import Form
from wator.controller.notices import Notices
from wator.controller.screen import Screen
from wator.controller.tools import Brush, Follower
from wator.controller.views import Views
from wator.files.gallery import first_species_of
from wator.model.ocean.ocean import ROCK, WATER
from wator.simulation.edits import Toggle
from wator.simulation.simulation import Simulation
from wator.view.style import Pixel
from wator.widgets.buttons import Command
from wator.widgets.slider import SliderValue

Action = Callable[[], object]


def time(
    sim: Simulation, speed: Callable[[], SliderValue[float]], start: Action, new: Action
) -> list[Command]:
    def can_step_back() -> bool:
        return sim.rewind_start is not None and sim.frame.steps > sim.rewind_start

    return [
        Command("Start", start, "Start or go on", "Space", is_possible=lambda: not sim.running),
        Command("Stop", sim.stop, "Pause", "Space", is_possible=lambda: sim.running),
        Command("Step", sim.step, "Take one step", "Right"),
        Command("Back", sim.step_back, "Step back", "Left", is_possible=can_step_back),
        Command("Faster", lambda: speed().move(1), "Go faster", "+"),
        Command("Slower", lambda: speed().move(-1), "Go slower", "-"),
        Command("New", new, "Build a new ocean from the fields", "N"),
    ]


def painting(sim: Simulation, brush: Brush) -> list[Command]:
    def material(name: str, paint: int, tip: str, key: str) -> Command:
        def switch() -> None:
            brush.choose(brush.species if brush.paint == paint else paint)

        return Command(name, switch, tip, key, is_on=lambda: brush.paint == paint)

    undo_tip = "Undo a stroke, setting, New or Open"
    redo_tip = "Redo (also Ctrl+Shift+Z)"
    return [
        material("Rock", ROCK, "Paint rocks, or fish again", "K"),
        material("Eraser", WATER, "Erase, as the right button does", "E"),
        Command("Turn", brush.turn, "Turn the fish that you paint", "R"),
        Command("Larger", lambda: brush.size.move(1), "Larger brush (also Page Up)", "]"),
        Command("Smaller", lambda: brush.size.move(-1), "Smaller brush (also Page Down)", "["),
        Command("Undo", sim.undo, undo_tip, "Ctrl+Z", is_possible=lambda: sim.can_undo),
        Command("Redo", sim.redo, redo_tip, "Ctrl+Y", is_possible=lambda: sim.can_redo),
    ]


def looking(views: Views, follower: Follower, pointer: Callable[[], Pixel | None]) -> list[Command]:
    view = views.view
    camera = views.camera

    def zoom(notches: int) -> Action:
        return lambda: camera.zoom(notches, pointer() or camera.area.center)

    def follow() -> None:
        follower.switch(pointer())

    follow_tip = "Follow a fish, and see its choices"
    effects_tip = "Gliding, bites and births"
    return [
        Command("Fit", camera.fit, "Fit the ocean to the window", "F"),
        Command("Zoom in", zoom(1), "Zoom in", "Up"),
        Command("Zoom out", zoom(-1), "Zoom out", "Down"),
        Command("Follow", follow, follow_tip, "T", is_on=lambda: follower.is_on),
        Command("Let go", follower.stop, "Stop following", "Escape"),
        Command("Grid", views.switch_grid, "Grid lines", "G", is_on=lambda: view.grid),
        Command("Effects", views.switch_effects, effects_tip, "X", is_on=lambda: view.effects),
    ]


def reading(dialogs: Dialogs, brush: Brush, show_help: Action) -> list[Command]:
    rule_tip = "Read the chosen species' whole rule"
    return [
        Command("Rule", lambda: dialogs.show(Rule(brush.species)), rule_tip, "I"),
        Command("Help", show_help, "Show or hide the help", "F1"),
    ]


def window(arrangement: Arrangement, screen: Screen, notices: Notices) -> list[Command]:
    def switch_panels() -> None:
        arrangement.tabs.switch_hidden()
        notices.withdraw(way_back)
        if arrangement.tabs.are_hidden:
            notices.tell(way_back, seconds=1)

    way_back = "H brings the panels back."
    return [
        *arrangement.tabs.commands(),
        Command("Hide panels", switch_panels, "Hide or show the panels", "H"),
        Command(
            "Full screen", screen.switch_full, "Full screen", "F11", is_on=lambda: screen.is_full
        ),
        Command(
            "Larger text",
            arrangement.switch_text,
            "For a projector. It needs a screen of about 1920×1080 or more.",
            is_on=lambda: arrangement.has_larger_text,
            is_possible=lambda: arrangement.can_switch_text,
        ),
    ]


def code(coding: Coding, fish: FishFiles, brush: Brush) -> list[Command]:
    return [
        Command("New fish", coding.ask_for_new_fish, "Write a new fish", "Ctrl+N"),
        Command(
            "Swim", coding.swim, "Save the code, and swim", "Ctrl+S", is_possible=coding.is_open
        ),
        Command("Search", coding.search, "Find and replace", "Ctrl+F"),
        Command("Comment", coding.switch_comment, "Make lines comments, or code again", "Ctrl+/"),
        Command("Larger code", lambda: coding.text_size.move(1), "Larger code", "Ctrl+="),
        Command("Smaller code", lambda: coding.text_size.move(-1), "Smaller code", "Ctrl+-"),
        Command("Load fish", fish.ask_to_load, "Load your species from a .py", "Ctrl+L"),
        Command("Source", lambda: coding.show_species(brush.species), "Open this species' code"),
    ]


def explaining(why: Why, pointer: Callable[[], Pixel | None]) -> list[Command]:
    """While Why is open, these take over their keys."""
    tip = "Explain the followed fish's turn"
    return [
        Command("Why", lambda: why.switch(pointer()), tip, "Y", is_on=lambda: why.is_open),
        Command(
            "Next line", lambda: why.move(1), "Why: next line", "Right", is_possible=why.has_lines
        ),
        Command(
            "Line back", lambda: why.move(-1), "Why: line before", "Left", is_possible=why.has_lines
        ),
        Command("Close Why", why.close, "Close Why", "Escape", is_possible=lambda: why.is_open),
    ]


def gallery(dialogs: Dialogs, loader: Loader, coding: Coding) -> list[Command]:
    def open_scenario(path: Path) -> None:
        loader.open_path(path, starts=True)

    def show_code(path: Path) -> None:
        coding.show_species(first_species_of(path))

    def show() -> None:
        dialogs.show(Gallery(open_scenario, show_code))

    return [Command("Gallery", show, "Pick a ready-made ocean", "Ctrl+G")]


def files(oceans: OceanFiles, exports: Exports, close: Action) -> list[Command]:
    return [
        Command("Open", oceans.ask_to_open, "Open a .wator, .toml, .zip or .dat", "Ctrl+O"),
        Command("Save", oceans.ask_to_save, "Save a snapshot or a scenario", "Ctrl+S"),
        Command("Share", oceans.ask_to_share, "Make one .zip to send to a friend"),
        Command("Export", exports.ask, "Export a CSV, a PNG or a GIF", "Ctrl+E"),
        Command("Quit", close, "Quit", "Ctrl+Q"),
    ]


def ocean(sim: Simulation, form: Form) -> list[Command]:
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
        ),
    ]
