"""The frozen app's window, on a virtual screen."""

import os
import re
import subprocess
import time
from contextlib import contextmanager

from PIL import ImageGrab

from wator import DewdneyTuna
from wator.model.species import color_of
from wator.view import style
from wator.widgets.editor.editor import NOTE_TINT

FAULTY_LINE = style.mix(style.ABYSS, style.DANGER, NOTE_TINT)
PATIENCE_SECONDS = 300  # only a failing test waits so long
ORCHID = (218, 112, 214)
SECOND_CARD = ("285", "200")  # of the gallery, on a screen of 1280x800


class Window:
    def __init__(self, display, process):
        self.display, self.process = display, process
        self.id = self.until(lambda: self.xdotool("search", "--onlyvisible", "--class", "wator"))
        self.until(self.title)
        self.xdotool("windowfocus", self.id, "mousemove", "--window", self.id, "5", "5")

    def xdotool(self, *arguments):
        environment = os.environ | {"DISPLAY": self.display}
        command = ["xdotool", *arguments]
        return subprocess.run(
            command, env=environment, capture_output=True, text=True
        ).stdout.strip()

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := condition()):
            assert self.process.poll() is None, self.process.stderr.read()
            assert time.monotonic() < deadline
            time.sleep(0.1)
        return result

    def title(self):
        """The step and the number of fish."""
        numbers = re.findall(r"\d+", self.xdotool("getwindowname", self.id))
        return tuple(map(int, numbers))

    def shows(self, color):
        screen = ImageGrab.grab(xdisplay=self.display)
        return color in {seen for _, seen in screen.getcolors(2**24)}


@contextmanager
def playing(app, display, line):
    with app.start(line, DISPLAY=display) as process:
        try:
            window = Window(display, process)
            yield window
            window.xdotool("key", "ctrl+q")
            _, errors = process.communicate(timeout=PATIENCE_SECONDS)
            assert (process.returncode, errors) == (0, "")
        finally:
            process.kill()


def test_the_window_shows_and_runs_a_students_fish_with_no_notice(app, display):
    line = "--size 200 --seed 1 --fish patient.py --add PatientShark=500"
    with playing(app, display, line) as window:
        assert window.title() == (0, 14_500)
        window.until(lambda: window.shows(ORCHID))
        window.xdotool("key", "space")
        window.until(lambda: window.title()[0] >= 30)


def test_a_gallery_pick_starts_swimming(app, display):
    with playing(app, display, "") as window:
        window.xdotool("key", "ctrl+g", "sleep", "2")
        window.xdotool(
            "mousemove", "--window", window.id, *SECOND_CARD, "sleep", "0.5", "click", "1"
        )
        window.until(lambda: window.title()[0] > 0 and window.shows(color_of(DewdneyTuna)))


def test_a_fish_is_written_completed_and_mended_in_the_editor(app, display):
    with playing(app, display, "--tuna 0 --sharks 0") as window:
        window.xdotool("key", "ctrl+n", "Return")
        window.until(lambda: window.title()[0] > 0)
        window.xdotool("key", "ctrl+End", "type", "    def act(self):")
        window.xdotool("key", "Return", "type", "self.turn_le")
        window.xdotool("key", "Tab")
        window.xdotool("key", "Return", "BackSpace", "type", 'color = "orchid')
        window.xdotool("key", "ctrl+s")
        window.until(lambda: window.shows(FAULTY_LINE))
        window.xdotool("type", '"')
        window.xdotool("key", "ctrl+s")
        window.until(lambda: window.shows(ORCHID))
        mended_at = window.title()[0]
        window.until(lambda: window.title()[0] > mended_at + 2)
    assert "        self.turn_left()\n" in (app.folder.parent / "my_fish.py").read_text()
