"""Asking the player about a file. Each dialog starts where the last one ended."""

from collections.abc import Callable, Mapping
from pathlib import Path

from wator.controller.dialogs.chooser import Chooser, Folders, Saver
from wator.controller.dialogs.dialog import Dialogs
from wator.controller.dialogs.question import Question

Kinds = Mapping[str, str]  # what each ending means
WithPath = Callable[[Path], object]


class FileDialogs:
    def __init__(self, dialogs: Dialogs, autosaves: Path) -> None:
        self._dialogs = dialogs
        self._folders = Folders(Path.cwd(), {"Home": Path.home(), "Autosaves": autosaves})
        self.stem = "ocean"  # the name that Save and Export suggest

    def ask_to_read(self, title: str, verb: str, kinds: Kinds, then: WithPath) -> None:
        self._dialogs.show(Chooser(title, verb, kinds, self._folders, then))

    def ask_to_write(self, title: str, kinds: Kinds, then: WithPath) -> None:
        self._dialogs.show(Saver(title, kinds, self._folders, then, self._dialogs, self.stem))

    def ask_to_run(self, why: str, then: Callable[[], object]) -> None:
        words = (
            f"{why}\n\nLoading a file runs the Python in it, which can do anything on this "
            "computer that you can. Load it only if you wrote it, or trust whoever did."
        )
        self._dialogs.show(Question("Run this code?", words, "Load it", then))
