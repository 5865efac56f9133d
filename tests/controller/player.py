"""A scripted player: posts real events, and runs the real loop."""

import time

import pygame
from pygame import Event

from wator.controller.arrangement import TABS
from wator.widgets.field import fields_of

PATIENCE_SECONDS = 300  # only a failing test waits so long


class Player:
    def __init__(self, game):
        self.game = game
        self.simulation = game.simulation
        self.camera = game.views.camera
        pygame.event.clear()
        self.settle()

    @property
    def frame(self):
        return self.simulation.frame

    @property
    def notices(self):
        return "\n".join(notice.text for notice in self.game.notices.shown)

    def ocean(self):
        return self.simulation.read(lambda ocean: ocean.copy()).result(PATIENCE_SECONDS)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        self.game.play_frame()
        while not condition():
            assert time.monotonic() < deadline, f"waited in vain; notices: {self.notices}"
            self.game.play_frame()

    def settle(self):
        """Play until everything that was asked for is done."""
        self.until(
            lambda: (self.simulation.running or self.simulation.is_settled) and not self.game.jobs
        )

    def post(self, kind, **fields):
        pygame.event.post(Event(kind, fields))

    def press(self, key, mod=0, text=""):
        self.post(pygame.KEYDOWN, key=key, mod=mod, unicode=text)
        if text:
            self.post(pygame.TEXTINPUT, text=text)
        self.post(pygame.KEYUP, key=key, mod=mod)

    def key(self, key, mod=0, times=1):
        for _ in range(times):
            self.press(key, mod, chr(key) if 32 <= key < 127 and not mod else "")
        self.settle()

    def type(self, text):
        for letter in text:
            self.press(ord(letter.lower()), text=letter)
        self.settle()

    def move(self, pixel):
        self.post(pygame.MOUSEMOTION, pos=pixel, rel=(0, 0), buttons=(0, 0, 0))
        self.settle()

    def drag(self, *pixels, button=pygame.BUTTON_LEFT):
        self.post(pygame.MOUSEMOTION, pos=pixels[0], rel=(0, 0), buttons=(0, 0, 0))
        self.post(pygame.MOUSEBUTTONDOWN, pos=pixels[0], button=button)
        for pixel in pixels[1:]:
            self.game.play_frame()
            self.post(pygame.MOUSEMOTION, pos=pixel, rel=(0, 0), buttons=(1, 0, 0))
        self.post(pygame.MOUSEBUTTONUP, pos=pixels[-1], button=button)
        self.settle()

    def double_click(self, pixel):
        for _ in range(2):
            for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
                self.post(kind, pos=pixel, button=pygame.BUTTON_LEFT)
            self.settle()

    def wheel(self, pixel, notches):
        self.post(pygame.MOUSEMOTION, pos=pixel, rel=(0, 0), buttons=(0, 0, 0))
        self.post(pygame.MOUSEWHEEL, x=0, y=notches)
        self.settle()

    def find(self, name):
        """A control, on whichever tab it is."""
        for tab in TABS:
            if self.game.dialogs or any(
                each.name == name for each in self.game.router.gui.controls
            ):
                break
            self.drag(self.game.router.gui[tab.name].rect.center)
        return self.game.router.gui[name]

    def click(self, name):
        self.drag(self.find(name).rect.center)

    def take_offer(self, name):
        """Click the button on a notice."""
        self.settle()
        places = [place for place in self.game.notices.places if place.button]
        self.drag(next(each.button.center for each in places if each.notice.offer.name == name))

    def pixel_of(self, row, col):
        return self.camera.rect_of(row, col).center

    def click_cell(self, row, col, button=pygame.BUTTON_LEFT):
        self.drag(self.pixel_of(row, col), button=button)

    def choose(self, species_name):
        palette = self.find("Palette")
        places = {species.__name__: rect for species, rect in palette.places()}
        self.drag(places[species_name].center)

    def fill(self, name, text):
        """Replace a field's text, and press neither Enter nor anything else."""
        self.click(name)
        self.press(pygame.K_a, pygame.KMOD_CTRL)
        self.press(pygame.K_BACKSPACE)
        self.type(text)

    def text_in(self, name):
        self.find(name)
        self.move(self.game.router.gui.mouse_position)
        return next(field.text for field in fields_of(self.game.router.gui) if field.name == name)

    def answer_with(self, path):
        """Type a path into the open file dialog, and press Enter."""
        self.fill("file name", str(path))
        self.key(pygame.K_RETURN)

    def drop(self, path):
        self.post(pygame.DROPFILE, file=str(path))
        self.settle()

    def resize(self, size):
        self.game.screen.window.size = size
        self.game.play_frame()
        self.settle()
