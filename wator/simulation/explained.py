"""The followed fish's next turn, with pictures of the ocean as that fish finds it."""

from typing import NamedTuple

from wator.engine.grid import Grid
from wator.model.ocean.explanation import Explanation, Line
from wator.model.ocean.ocean import Ocean
from wator.simulation.frame import Area, Cell, Focus, Frame

DETAILED_SIDE = 200  # cells about the fish: more than a camera can show as sprites


class ExplainedTurn(NamedTuple):
    explanation: Explanation
    lines: list[Line]  # with those of `before_step`, even if it then gets no turn
    frames: dict[Grid, Frame]  # for each line's grid

    @classmethod
    def of(cls, ocean: Ocean, cell: Cell) -> "ExplainedTurn":
        explanation = ocean.explain(*cell)
        lines = list(explanation or explanation.before_step)
        top, left = (each - DETAILED_SIDE // 2 for each in cell)
        focus = Focus(Area(top, left, DETAILED_SIDE, DETAILED_SIDE))
        samples = {line.grid: line for line in lines}
        frames = {grid: Frame.of(ocean.as_found(line), focus) for grid, line in samples.items()}
        return cls(explanation, lines, frames)
