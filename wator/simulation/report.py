"""What the worker's thread tells the game loop."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from wator.files.scenario import Settings
from wator.simulation.frame import Frame
from wator.simulation.history import History


class State(Enum):
    """What a session is doing. Stop, New and any error lead to STOPPED from every state."""

    STOPPED = auto()
    RUNNING = auto()  # taking new steps as time passes
    STEPPING = auto()  # taking the single steps that were asked for, and then STOPPED
    REPLAYING = auto()  # on its way to a kept step, and then STOPPED


class Message(NamedTuple):
    """Something to tell the player."""

    text: str
    is_error: bool = False
    step: int = 0  # from which it is true
    topic: str = ""  # a newer message on the same topic takes its place


class Report(NamedTuple):
    """How things stand, and what has happened since the last report."""

    state: State
    is_compiling: bool  # whether a step is waiting for the compiler
    frame: Frame
    settings: Settings
    history: History
    history_changes: list[Callable[[], None]]  # for the game loop to make, in this order
    messages: list[Message]
    rewind_start: int | None
    edited_steps: tuple[int, ...]
    can_undo: bool
    can_redo: bool
    budget_left: dict[str, int]  # in a challenge
    finishes: dict[str, int]  # in a race: the step in which each species crossed the line
