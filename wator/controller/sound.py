"""Playing the sounds. With no sound device there is only silence."""

import os
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from time import perf_counter

import pygame

from wator.controller.jobs import in_background
from wator.view import sounds

BUFFER = 512  # samples: about a frame's delay
BACKGROUND_VOLUME, BACKGROUND_SECONDS = 0.25, 0.4  # however many fish bite, it is one soft sound
STANDARD_ERROR = 2

Sounds = dict[str, pygame.mixer.Sound]


class Sound:
    """The device is opened on the side, since that can be slow."""

    def __init__(self, is_on: bool) -> None:
        self.is_on = is_on
        self._opening: Future[Sounds] | None = None
        self._quiet_until: dict[str, float] = {}

    def switch(self) -> None:
        self.is_on = not self.is_on
        self.play("birth")

    def prepare(self) -> None:
        if self.is_on and not self._opening:
            self._opening = in_background(open_device)

    def play(self, name: str, volume: float = 1.0) -> None:
        self.prepare()
        if not (self.is_on and self._opening and self._opening.done()):
            return
        with suppress(pygame.error):  # the device has gone
            sound = self._opening.result().get(name)
            channel = sound.play() if sound else None
            if channel:
                channel.set_volume(volume)

    def play_in_background(self, name: str) -> None:
        if perf_counter() >= self._quiet_until.get(name, 0):
            self._quiet_until[name] = perf_counter() + BACKGROUND_SECONDS
            self.play(name, BACKGROUND_VOLUME)


def open_device() -> Sounds:
    try:
        with _without_standard_error():
            pygame.mixer.init(sounds.RATE, -16, 1, BUFFER, allowedchanges=0)
        return {name: pygame.mixer.Sound(buffer=sounds.samples(name).data) for name in sounds.TUNES}
    except (pygame.error, NotImplementedError):
        return {}


@contextmanager
def _without_standard_error() -> Iterator[None]:
    """Linux's sound library writes a page of complaints there when it finds no device."""
    try:
        kept = os.dup(STANDARD_ERROR)
    except OSError:  # an app may have none
        yield
        return
    try:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), STANDARD_ERROR)
        yield
    finally:
        os.dup2(kept, STANDARD_ERROR)
        os.close(kept)
