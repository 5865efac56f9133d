"""The fish that the player follows, and where it has been."""

from collections import deque

from wator.model.ocean.ocean import ROCK, WATER, Ocean
from wator.model.ocean.placement import Cell

TRAIL_STEPS = 48
SEARCH_REACH = 2  # a click this near to a fish picks it, since it may just have swum on


class Tracker:
    def __init__(self) -> None:
        self._trail: deque[tuple[int, Cell]] = deque(maxlen=TRAIL_STEPS)

    def follow(self, ocean: Ocean, cell: Cell | None) -> None:
        """Follow the fish at or next to a cell. With none there, follow nobody."""
        self._trail.clear()
        ocean.unfollow()
        found = nearest_fish(ocean, cell) if cell else None
        if found:
            ocean.follow(*found)
            self.note(ocean)

    def note(self, ocean: Ocean) -> None:
        """Add where the fish is now."""
        while self._trail and self._trail[-1][0] >= ocean.steps:
            self._trail.pop()
        if ocean.followed:
            self._trail.append((ocean.steps, ocean.followed))

    def note_last_step(self, ocean: Ocean) -> None:
        """At the start of the trail, add where the fish came from, so that a step back keeps it."""
        cell = ocean.followed
        if cell is None or not self._trail or self._trail[0][0] != ocean.steps:
            return
        fish = ocean.details(cell)
        if not fish.was_born:
            row = (cell[0] - int(fish.moved_rows)) % ocean.rows
            col = (cell[1] - int(fish.moved_cols)) % ocean.cols
            self._trail.appendleft((ocean.steps - 1, (row, col)))

    def find_again(self, ocean: Ocean) -> None:
        """A keyframe remembers whom we followed then; the trail knows whom we follow now."""
        ocean.unfollow()
        cell = dict(self._trail).get(ocean.steps)
        if cell is not None and ocean[cell] is not None:
            ocean.follow(*cell)

    def trail(self, ocean: Ocean) -> tuple[Cell, ...]:
        return tuple(cell for step, cell in self._trail if ocean.followed and step <= ocean.steps)


def nearest_fish(ocean: Ocean, cell: Cell) -> Cell | None:
    reach = range(-SEARCH_REACH, SEARCH_REACH + 1)
    offsets = sorted((down**2 + across**2, down, across) for down in reach for across in reach)
    for _, down, across in offsets:
        row, col = cell[0] + down, cell[1] + across
        if ocean.wrap:
            row, col = row % ocean.rows, col % ocean.cols
        inside = 0 <= row < ocean.rows and 0 <= col < ocean.cols
        if inside and ocean.kinds[row, col] not in (WATER, ROCK):
            return row, col
    return None
