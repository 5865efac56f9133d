"""The real program in a real X window, worked by xdotool and watched through its title."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from PIL import ImageGrab

from wator.view import style
from wator.widgets.editor.editor import NOTE_TINT

FAULTY_LINE = style.mix(style.ABYSS, style.DANGER, NOTE_TINT)
SCREEN, WINDOW = (1400, 900), (1280, 800)
PATIENCE_SECONDS = 300  # only a failing test waits so long

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)


@pytest.fixture
def environment(tmp_path):
    """That of a program on an X server of its own."""
    screen = "{}x{}x24".format(*SCREEN)
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", screen]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        display = f":{server.stdout.readline().strip()}"
        ours = {"DISPLAY": display, "SDL_VIDEODRIVER": "x11", "XDG_DATA_HOME": str(tmp_path)}
        ours |= {"HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path), "WATOR_SCALE": "1"}
        yield os.environ | ours
        server.terminate()


class Desktop:
    def __init__(self, environment):
        self.environment = environment
        self.window = self.do("search", "--sync", "--onlyvisible", "--class", "wator").split()[0]
        self.do("windowfocus", "--sync", self.window)

    def do(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.check_output(
            command, env=self.environment, text=True, timeout=PATIENCE_SECONDS
        )

    def click(self, pixel):
        self.do("mousemove", "--window", self.window, *pixel, "click", 1)

    def step_and_fish(self):
        words = self.do("getwindowname", self.window).split()
        return (int(words[3]), int(words[5])) if len(words) > 1 else None

    def shows(self, color):
        screen = ImageGrab.grab(xdisplay=self.environment["DISPLAY"])
        return color in {seen for _, seen in screen.getcolors(2**24)}

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not ((shown := self.step_and_fish()) and condition(*shown)):
            assert time.monotonic() < deadline, shown
            time.sleep(0.05)


def test_typing_new_start_stop_and_a_click_work_in_a_real_window(open_game, environment, tmp_path):
    twin = open_game(window=WINDOW).game  # laid out as the real one is

    def at(name):
        return twin.router.gui[name].rect.center

    command = [sys.executable, "-m", "wator", "--seed", "1"]
    with subprocess.Popen(command, env=environment, cwd=tmp_path, stderr=subprocess.PIPE) as game:
        try:
            desktop = Desktop(environment)
            desktop.wait_for(lambda step, fish: (step, fish) == (0, 1434))
            typed = {"size": "21", "species.Tuna.count": "9", "species.Shark.count": "0"}
            for name, text in (typed | {"species.Tuna.gestation": "never"}).items():
                desktop.click(at(name))
                desktop.do("type", text)
            desktop.click(at("New"))
            desktop.wait_for(lambda step, fish: (step, fish) == (0, 9))
            desktop.click(at("Start"))
            desktop.wait_for(lambda step, fish: step >= 3)
            desktop.click(at("Stop"))
            desktop.do("key", "n")
            desktop.wait_for(lambda step, fish: step == 0)
            desktop.click(twin.views.regions.ocean.center)
            desktop.wait_for(lambda step, fish: fish == 10)
            paused = desktop.step_and_fish()
            time.sleep(0.5)
            assert desktop.step_and_fish() == paused
            desktop.do("key", "ctrl+q")
            assert game.wait(PATIENCE_SECONDS) == 0
            assert b"Traceback" not in game.stderr.read()
        finally:
            game.kill()
    assert list((tmp_path / "wator" / "last-oceans").glob("*.wator"))


@contextmanager
def killed_afterwards(environment, *options):
    command = [sys.executable, "-m", "wator", "--seed", "1", *options]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE) as game:
        try:
            desktop = Desktop(environment)
            desktop.wait_for(lambda step, fish: step == 0)
            yield desktop
        finally:
            game.kill()
        assert b"Traceback" not in game.stderr.read()


def test_from_new_fish_by_a_typing_mistake_to_a_swimming_species(environment, tmp_path):
    orchid, path = (218, 112, 214), tmp_path / "minnow.py"
    with killed_afterwards(environment, "--tuna", "0", "--sharks", "0") as desktop:
        desktop.do("key", "ctrl+n", "sleep", "0.5", "type", "Minnow")
        desktop.do("key", "Return")
        desktop.wait_for(lambda step, fish: step > 0 and fish == 12)
        desktop.do("key", "ctrl+End", "type", '    color = "orchid')
        desktop.do("key", "ctrl+s")
        desktop.wait_for(lambda *_: desktop.shows(FAULTY_LINE))
        assert not desktop.shows(orchid)
        desktop.do("type", '"')
        desktop.do("key", "ctrl+s")
        desktop.wait_for(lambda *_: desktop.shows(orchid) and not desktop.shows(FAULTY_LINE))
        mended_at, _ = desktop.step_and_fish()
        desktop.wait_for(lambda step, fish: step > mended_at + 2 and fish == 12)
    assert path.read_text().endswith('    color = "orchid"')


def test_no_typed_text_is_lost_on_a_kill(environment, tmp_path):
    path, drafts = tmp_path / "my_fish.py", tmp_path / "wator" / "unsaved-code"
    with killed_afterwards(environment) as desktop:
        desktop.do("key", "ctrl+n", "Return")
        desktop.wait_for(lambda step, fish: step > 0)
        desktop.do("type", "# never saved")
        desktop.do("key", "Return")
        desktop.wait_for(
            lambda *_: any("saved\\n" in each.read_text() for each in drafts.glob("*.json"))
        )
    assert "never saved" not in path.read_text()
    with killed_afterwards(environment) as desktop:
        desktop.do("key", "ctrl+s")
        desktop.wait_for(lambda *_: path.read_text().startswith("# never saved\nfrom wator"))


@contextmanager
def quit_afterwards(environment, *options):
    """Standard input stays open and silent, as a terminal does."""
    command = [sys.executable, "-m", "wator", "--seed", "1", "--plain", *options]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=environment, text=True, **pipes) as game:
        try:
            desktop = Desktop(environment)
            desktop.wait_for(lambda step, fish: step == 0)
            yield desktop, game
            desktop.do("key", "ctrl+q")
            assert game.wait(PATIENCE_SECONDS) == 0
        finally:
            game.kill()


@pytest.mark.parametrize("code", ["input('How many?')", "    def act(self): input()"])
def test_input_in_a_fishs_file_is_a_marked_line_and_the_game_still_quits(
    environment, tmp_path, code
):
    with quit_afterwards(environment, "--tuna", "0", "--sharks", "0") as (desktop, _):
        desktop.do("key", "ctrl+n", "Return")
        desktop.wait_for(lambda step, fish: step > 0)
        desktop.do("key", "ctrl+End", "type", code)
        desktop.do("key", "ctrl+s")
        desktop.wait_for(lambda *_: desktop.shows(FAULTY_LINE))


@pytest.mark.skipif(not shutil.which("xclip"), reason="needs xclip")
def test_pasting_latin_1_from_another_program_does_not_end_the_game(environment):
    xclip = ["xclip", "-quiet", "-selection", "clipboard", "-target", "UTF8_STRING"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(xclip, env=environment, **pipes) as other_program:
        try:
            other_program.stdin.write("# café au lait".encode("latin-1"))
            other_program.stdin.close()
            other_program.stderr.readline()  # it has the clipboard now
            with quit_afterwards(environment) as (desktop, game):
                desktop.do("key", "ctrl+n", "Return")
                desktop.wait_for(lambda step, fish: step > 0)
                desktop.do("key", "ctrl+v")
                assert "Nothing was pasted" in game.stderr.readline()
        finally:
            other_program.kill()
