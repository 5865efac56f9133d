"""Sixty frames a second, on an even beat."""

from time import perf_counter, sleep

FRAME_SECONDS = 1 / 60


class Metronome:
    """pygame's Clock counts whole milliseconds, which would make it 62.5."""

    def __init__(self) -> None:
        self.waits = True  # tests let the frames follow each other at once
        self._beat = perf_counter()

    def wait(self) -> float:
        """Sleep until the next beat, and return the time since the last, in whole frames."""
        self._beat += FRAME_SECONDS
        early = self._beat - perf_counter()
        if not self.waits:
            self._beat = perf_counter()
            return FRAME_SECONDS
        sleep(max(early, 0))
        missed = max(int(-early / FRAME_SECONDS), 0)
        self._beat += missed * FRAME_SECONDS
        return (1 + missed) * FRAME_SECONDS
