"""The frame of the present moment. It is made only when it is asked for, and then kept."""

from dataclasses import replace

from wator.model.ocean.ocean import Ocean
from wator.simulation.frame import Failure, Focus, Frame
from wator.simulation.tracking import Tracker


class LatestFrame:
    def __init__(self, tracker: Tracker) -> None:
        self._tracker, self._focus = tracker, Focus()
        self._frame: Frame | None = None
        self._failure: Failure | None = None

    @property
    def is_outdated(self) -> bool:
        return self._frame is None

    def outdate(self) -> None:
        self._frame = None

    def mark(self, failure: Failure | None) -> None:
        """In the next frame only."""
        self._frame, self._failure = None, failure

    def look(self, ocean: Ocean, focus: Focus) -> None:
        self._focus = focus
        if self._frame is not None:
            self._frame = self._frame.refocused(ocean, focus)

    def of(self, ocean: Ocean) -> Frame:
        if self._frame is None:
            frame = Frame.of(ocean, self._focus, self._tracker.trail(ocean))
            self._frame, self._failure = replace(frame, failure=self._failure), None
        return self._frame
