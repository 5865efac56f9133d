"""When things are due: sixty frames a second, evenly spaced, and jobs that are done less often."""

from time import perf_counter, sleep

FRAME_SECONDS = 1 / 60


class FrameClock:
    """pygame's Clock counts whole milliseconds, which would make it 62.5."""

    def __init__(self) -> None:
        self.waits = True  # tests let the frames follow each other at once
        self._due = perf_counter()

    def wait(self) -> float:
        """Sleep until the next frame is due, and return the time passed, in whole frames."""
        self._due += FRAME_SECONDS
        early = self._due - perf_counter()
        if not self.waits:
            self._due = perf_counter()
            return FRAME_SECONDS
        sleep(max(early, 0))
        missed = max(int(-early / FRAME_SECONDS), 0)
        self._due += missed * FRAME_SECONDS
        return (1 + missed) * FRAME_SECONDS


class Timer:
    def __init__(self) -> None:
        self._started_at = perf_counter()

    def is_due(self, seconds: float) -> bool:
        """Whether that long has passed. If so, it starts again."""
        if perf_counter() - self._started_at < seconds:
            return False
        self._started_at = perf_counter()
        return True
