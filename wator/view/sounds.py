"""The game's sounds, each made from a few sliding notes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RATE = 22_050  # samples a second
LOUDEST = 0.22 * 2**15
ATTACK_SECONDS = 0.004  # a note that began at once would click
OVERTONE = 0.25


class Note(NamedTuple):
    first: float  # pitch, in hertz
    last: float
    seconds: float


def _held(pitches: list[float], seconds: float, last_seconds: float) -> list[Note]:
    *others, last = pitches
    return [*(Note(each, each, seconds) for each in others), Note(last, last, last_seconds)]


TUNES = {
    "bite": [Note(420, 140, 0.045), Note(300, 90, 0.07)],
    "birth": [Note(520, 780, 0.05), Note(700, 1250, 0.08)],
    "extinction": _held([330, 262, 196], 0.14, 0.45),
    "loss": [Note(392, 370, 0.14), Note(311, 294, 0.14), Note(247, 140, 0.4)],
    "win": _held([523, 659, 784, 659, 784, 1047], 0.09, 0.45),
}


def samples(name: str) -> NDArray[np.int16]:
    return (np.concatenate([_wave(note) for note in TUNES[name]]) * LOUDEST).astype(np.int16)


def _wave(note: Note) -> NDArray[np.float64]:
    times = np.linspace(0, 1, int(note.seconds * RATE))
    phase = 2 * np.pi * np.cumsum(np.geomspace(note.first, note.last, len(times))) / RATE
    loudness = np.minimum(times * note.seconds / ATTACK_SECONDS, 1) * (1 - times) ** 1.5
    wave: NDArray[np.float64] = (np.sin(phase) + OVERTONE * np.sin(3 * phase)) * loudness
    return wave
