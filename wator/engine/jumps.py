"""The end of a step, when each fish that has asked to jump goes to a random empty cell."""

from wator.engine.dice import below, rolled
from wator.engine.fields import Record
from wator.engine.grid import MOVE_MASK, MOVE_SHIFT, ROCK, WATER, with_move
from wator.engine.offsets import FAR, JUMPING, far_move_for
from wator.engine.primitives import Bytes, Floats, Ints, Words


class Jumps(Record):
    """It works on the whole ocean, so on one thread."""

    kinds: Bytes
    states: Words
    memory: Floats
    memory_width: int
    far_moves: Ints
    rows: int
    cols: int
    stride: int

    jumpers: Words  # their cells
    empty: Words

    def run(self, dice: int) -> int:
        """They go in a shuffled order, and a cell that one leaves is free for the next."""
        jumpers, empty = self.list_cells()
        dice = dice | 1
        for done in range(jumpers):
            pick = done + below(dice, jumpers - done)
            start = self.jumpers[pick]
            self.jumpers[pick] = self.jumpers[done]
            dice = rolled(dice)
            end = start
            if empty:
                place = below(dice, empty)
                dice = rolled(dice)
                end = self.empty[place]
                self.empty[place] = start
            self.move(start, end)
        return jumpers

    def list_cells(self) -> tuple[int, int]:
        """Returns how many fish jump, and how many cells are empty. It has no branch to guess."""
        jumpers = empty = 0
        for row in range(self.rows):
            for cell in range(row * self.stride, row * self.stride + self.cols):
                kind = self.kinds[cell]
                is_jumping = self.states[cell] >> MOVE_SHIFT & MOVE_MASK == JUMPING
                self.jumpers[jumpers] = self.empty[empty] = cell
                jumpers += is_jumping & (kind != WATER) & (kind != ROCK)
                empty += kind == WATER
        return jumpers, empty

    def move(self, start: int, end: int) -> None:
        kind = self.kinds[start]
        self.kinds[start] = WATER
        self.kinds[end] = kind
        self.states[end] = with_move(self.states[start], FAR)
        width = self.memory_width
        for slot in range(width):
            self.memory[end * width + slot] = self.memory[start * width + slot]
        rows = end // self.stride - start // self.stride
        cols = end % self.stride - start % self.stride
        self.far_moves[end] = self.far_moves[start] + far_move_for(rows, cols)
