"""A seeded monkey at the controls. WATOR_MONKEY=100000 makes it that many actions long."""

import os
import random
from pathlib import Path

import pygame
import pytest

from wator import Ocean, save
from wator.controller.code.coding import Drafts
from wator.controller.dialogs.chooser import Chooser
from wator.files.scenario import Settings

ACTIONS = int(os.environ.get("WATOR_MONKEY", "1200"))
LARGEST_OCEAN = 300 * 300  # larger ones only make the monkey slow

WORDS = ["", "0", "3", "12", "40", "-1", "1.5", "0.2", "5x9", "never", "9" * 20, "<b>", "é☃", ".."]
WORDS += ["self.", "self.is_", "def ", '"""', "(", "print(1)", "#", "魚\t", "x" * 500]
KEYS = [
    *(ord(letter) for letter in " ngfrektxiwmaszyolcvhpp123456[]-="),
    *(pygame.K_LEFT, pygame.K_RIGHT, pygame.K_UP, pygame.K_DOWN, pygame.K_F1, pygame.K_TAB),
    *(pygame.K_RETURN, pygame.K_BACKSPACE, pygame.K_DELETE, pygame.K_HOME, pygame.K_END),
    *(pygame.K_PAGEUP, pygame.K_PAGEDOWN, pygame.K_F11),
    *[pygame.K_ESCAPE] * 4,
]
MODIFIERS = [0, 0, 0, 0, pygame.KMOD_LCTRL, pygame.KMOD_LSHIFT]
SIZES = [(1024, 640), (1280, 800), (1111, 777), (1728, 1080), (700, 400), (680, 640)]
FILES = {
    "fish.py": "from wator import Tuna\nclass Pet(Tuna):\n    laps = 0\n",
    "faulty.py": "from wator import Shark\nclass Pet(Shark):\n    def act(self): 1 / self.age\n",
    "broken.py": "class (",
    "sea.dat": "unbounded\nFish -2 -3 North\nSlowFish 4 5 East\n",
    "tiny.dat": "bounded 1 1\nDarterFish 0 0 90\n",
    "broken.toml": "format = 1\nsize = ",
    "notes.txt": "hello",
    "grazer.py": """
from wator import Layer, Setting, Tuna
kelp = Layer("kelp", start=1, grow=0.1, spread=0.2)
class Grazer(Tuna):
    sprite, greed, mood = "#k", Setting(0.5, low=0, high=1), "calm"
    def act(self):
        kelp[self.location] *= self.greed
        self.mood, self.color = ("wild", "navy") if self.chance(0.5) else (None, "red")
        super().act()
""",
    "meadow.toml": 'format = 1\nfish_files = ["grazer.py"]\nsize = 9\nspecies.Grazer.count = 9',
    "lesson.toml": 'format = 1\nfish_files = ["fish.py"]\nhide = ["Tuna"]\ninstructions = "> #"'
    "\nsize = 9\nspecies.Pet.count = 3",
    "goal.toml": 'format = 1\nfish_files = ["fish.py"]\nsize = 9\nspecies.Pet.count = 3\n'
    'goal = { steps = 9, count = "Pet", stars = [1, 2, 3], write = true, budget.rocks = 2 }',
}


class Monkey:
    def __init__(self, player, folder, seed):
        self.player, self.game, self.folder = player, player.game, folder
        self.dice = random.Random(seed)
        self.has_edited = False

    def act(self):
        actions = [self.click, self.drag, self.key, self.type, self.wheel, self.drop, self.resize]
        actions += [self.undo_or_redo, self.write_code, self.change_a_file]
        self.dice.choices(actions, weights=[30, 14, 36, 8, 8, 3, 1, 10, 4, 1])[0]()
        if self.dice.random() < 0.6:
            self.game.play_frame()

    def pixel(self):
        regions, dice = self.game.views.regions, self.dice
        control = dice.choice(
            [each.rect for each in self.game.router.gui.controls] or [regions.ocean]
        )
        whole = self.game.screen.surface.get_rect().inflate(40, 40)
        rect = dice.choice([control, control, control, regions.ocean, regions.chart, whole])
        return dice.randint(rect.left, rect.right), dice.randint(rect.top, rect.bottom)

    def click(self):
        pixel, button = self.pixel(), self.dice.choice([1, 1, 1, 1, 2, 3, 4])
        self.player.post(pygame.MOUSEBUTTONDOWN, pos=pixel, button=button)
        self.player.post(pygame.MOUSEBUTTONUP, pos=pixel, button=button)

    def drag(self):
        """One piece of a drag, so that anything may come between its press and its release."""
        kind = self.dice.choice([pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, None])
        self.player.post(pygame.MOUSEMOTION, pos=self.pixel(), rel=(0, 0), buttons=(0, 0, 0))
        if kind:
            self.player.post(kind, pos=self.pixel(), button=self.dice.choice([1, 1, 2, 3]))

    def key(self):
        self.player.press(self.dice.choice(KEYS), self.dice.choice(MODIFIERS))

    def undo_or_redo(self):
        for _ in range(self.dice.choice([1, 1, 4])):
            self.player.press(self.dice.choice([pygame.K_z, pygame.K_y]), pygame.KMOD_LCTRL)

    def write_code(self):
        """A burst of keys in the editor, which single random keys would seldom reach."""
        player, dice = self.player, self.dice
        player.press(pygame.K_ESCAPE)
        player.press(pygame.K_3 if self.game.coding.files else pygame.K_n, pygame.KMOD_LCTRL)
        player.press(pygame.K_TAB if self.game.coding.files else pygame.K_RETURN)
        for _ in range(dice.randrange(12)):
            dice.choice([self.key, self.key, self.type])()
            self.game.play_frame()
            shown = self.game.coding.shown
            self.has_edited |= bool(shown and shown.is_unsaved)

    def change_a_file(self):
        for path in list(self.game.coding.files)[:1]:
            path.write_text(FILES[self.dice.choice(["fish.py", "faulty.py", "broken.py"])])

    def type(self):
        self.player.post(pygame.TEXTINPUT, text=self.dice.choice(WORDS))

    def wheel(self):
        self.player.post(pygame.MOUSEWHEEL, x=0, y=self.dice.randint(-4, 4))

    def drop(self):
        name = self.dice.choice([*FILES, "saved.wator", "missing.wator", "."])
        self.player.post(pygame.DROPFILE, file=str(self.folder / name))
        if self.dice.random() < 0.5:
            self.player.press(pygame.K_RETURN)  # yes, run it

    def resize(self):
        self.game.screen.window.size = self.dice.choice(SIZES)


@pytest.fixture
def fenced(tmp_path, monkeypatch):
    """The file dialogs cannot leave tmp_path, and New builds no huge ocean."""
    enter, accept, build = Chooser.enter, Chooser.accept, Settings.build

    def is_inside(path):
        return Path(os.path.normpath(path)).is_relative_to(tmp_path)

    def fenced_enter(self, folder):
        enter(self, folder if is_inside(folder) else tmp_path)

    def fenced_accept(self):
        if is_inside(self.folder / self.typed_path):
            accept(self)

    def modest_build(self):
        if self.rows * self.cols > LARGEST_OCEAN:
            raise MemoryError
        return build(self)

    monkeypatch.setattr(Chooser, "enter", fenced_enter)
    monkeypatch.setattr(Chooser, "accept", fenced_accept)
    monkeypatch.setattr(Settings, "build", modest_build)
    monkeypatch.setattr("wator.controller.documents.exports.GIF_STEPS", 2)


@pytest.mark.filterwarnings("error")
def test_no_sequence_of_clicks_drags_keys_resizes_and_drops_breaks_the_game(
    open_game, tmp_path, fenced, monkeypatch
):
    monkeypatch.setattr("wator.controller.documents.autosave.EDITED_SECONDS", 0.2)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    save(Ocean.from_text("T> . #\n. S^ ."), tmp_path / "saved.wator")
    player = open_game(plain=False)
    monkey = Monkey(player, tmp_path, seed=int(os.environ.get("WATOR_MONKEY_SEED", "1")))
    for _ in range(ACTIONS):
        monkey.act()
    player.settle()  # a file that is still loading would start the ocean again
    player.simulation.stop()
    player.settle()
    ocean = player.ocean()
    assert player.game.is_open
    assert (player.frame.kinds == ocean.kinds).all()
    assert player.simulation.history.last >= ocean.steps
    assert monkey.has_edited
    unsaved = {
        path: each.code.text for path, each in player.game.coding.files.items() if each.is_unsaved
    }
    kept = Drafts(tmp_path / "data" / "unsaved-code").read()
    assert {draft.path: draft.text for draft in kept} == unsaved
