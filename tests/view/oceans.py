"""Oceans to look at."""

from wator import Direction, Ocean, Shark, Tuna


def ocean_with(species, row, col, direction=Direction.EAST, size=(9, 9), **options):
    ocean = Ocean(*size, seed=1, plain=True, **options)
    ocean.place(species, row, col, direction)
    return ocean


def crowded(rows, cols, **options):
    ocean = Ocean(rows, cols, seed=1, plain=True, **options)
    ocean.populate(Tuna, rows * cols // 3)
    ocean.populate(Shark, rows * cols // 10)
    ocean.place_rock(0, 0)
    return ocean
