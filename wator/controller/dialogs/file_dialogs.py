"""Asking the player about a file. Each dialog starts where the last one ended."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from platformdirs import user_documents_path

from wator.controller.dialogs.chooser import Chooser, FolderChooser, Folders, Saver
from wator.controller.dialogs.code_review import CodeReview
from wator.controller.dialogs.dialog import Dialogs, Question
from wator.files.bundle import Bundle

Kinds = Mapping[str, str]  # what each ending means
WithPath = Callable[[Path], object]


class FileDialogs:
    def __init__(self, dialogs: Dialogs, autosaves: Path, last: Path | None) -> None:
        self._dialogs = dialogs
        shortcuts = {"Documents": user_documents_path(), "Home": Path.home()}
        choices = [folder for folder in (last, *shortcuts.values()) if folder]
        start = next(filter(os.path.isdir, choices), Path.cwd())
        self._folders = Folders(start, shortcuts | {"Autosaves": autosaves})
        self.stem = "ocean"  # the name that Save and Export suggest

    @property
    def folder(self) -> Path:
        return self._folders.last

    def ask_to_read(self, title: str, verb: str, kinds: Kinds, then: WithPath) -> None:
        self._dialogs.show(Chooser(title, verb, kinds, self._folders, then))

    def ask_for_folder(self, title: str, verb: str, then: WithPath) -> None:
        """Picking somebody else's folder does not change where the player's own files go."""
        kinds = {".py": "", ".zip": "As a course site gives it"}
        self._dialogs.show(FolderChooser(title, verb, kinds, replace(self._folders), then))

    def ask_for_others_file(self, title: str, kinds: Kinds, then: WithPath) -> None:
        self._dialogs.show(Chooser(title, "Use this", kinds, replace(self._folders), then))

    def ask_to_write(self, title: str, kinds: Kinds, then: WithPath, stem: str = "") -> None:
        stem = stem or self.stem
        self._dialogs.show(Saver(title, kinds, self._folders, then, self._dialogs, stem))

    def ask_to_run_shown(self, shared: Bundle, then: Callable[[], object]) -> None:
        self._dialogs.show(CodeReview(shared.name, shared.code, then))

    def ask_to_run(self, why: str, then: Callable[[], object]) -> None:
        words = (
            f"{why}\n\nLoading a file runs the Python in it, which can do anything on this "
            "computer that you can. Load it only if you wrote it, or trust whoever did."
        )
        self._dialogs.show(Question("Run this code?", words, "Load it", then))
