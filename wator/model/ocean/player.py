"""One fish from step to step: finding it again, and steering it.

The steered fish takes its turn first in each step, by its species' own code.
"""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from wator.engine.dice import mixed
from wator.engine.engine import Watcher
from wator.engine.grid import MOVE_MASK, MOVE_SHIFT, ROCK, WATER, Grid
from wator.engine.offsets import FAR, SHORT_MOVE
from wator.model.fish.direction import Direction
from wator.model.fish.location import Location
from wator.model.ocean.one_turn import PlainTurns
from wator.model.ocean.placement import Cell
from wator.model.ocean.state import OceanState
from wator.model.ocean.wiring import Wiring
from wator.model.species.output import write_printed

MOST_YOUNG = 8  # that are kept track of: the newest
MEAL_POINTS, BIRTH_POINTS = 10, 25


Fate = Literal["alive", "starved", "eaten", "died"]


def cell_after_step(grid: Grid, before: Cell) -> Cell | None:
    """Where the fish that began the last step in `before` is now. None if it died."""
    steps = np.arange(-SHORT_MOVE, SHORT_MOVE + 1)
    near = np.ix_((before[0] + steps) % grid.rows, (before[1] + steps) % grid.cols)
    found = _came_from(grid, before, *near)
    if found is None and grid.has_far_moves:
        found = _came_from(grid, before, *np.nonzero(grid.states >> MOVE_SHIFT & MOVE_MASK == FAR))
    return found


def _came_from(grid: Grid, before: Cell, rows: Any, cols: Any) -> Cell | None:
    """The one of these cells whose fish did."""
    rows, cols = (each.ravel() for each in np.broadcast_arrays(rows, cols))
    fish = grid.details((rows, cols))
    is_from_row = (rows - fish.moved_rows) % grid.rows == before[0]
    is_from_col = (cols - fish.moved_cols) % grid.cols == before[1]
    is_fish = ~np.isin(grid.kinds[rows, cols], (WATER, ROCK))
    found = np.flatnonzero(is_fish & is_from_row & is_from_col & ~fish.was_born)
    return (int(rows[found[0]]), int(cols[found[0]])) if len(found) else None


class Player(NamedTuple):
    """A steered fish, and its game so far."""

    cell: Cell  # where it is, or where it died
    heading: Direction  # the way that it will try to swim
    fate: Fate = "alive"
    steps: int = 0
    meals: int = 0
    births: int = 0
    young: tuple[Cell, ...] = ()  # those that are still alive, the newest last

    @property
    def is_alive(self) -> bool:
        return self.fate == "alive"

    @property
    def score(self) -> int:
        return self.meals * MEAL_POINTS + self.births * BIRTH_POINTS

    def without(self, is_gone: Callable[[int, int], bool]) -> "Player":
        """After the fish in some cells have been taken away."""
        fate = "died" if self.is_alive and is_gone(*self.cell) else self.fate
        return self._replace(fate=fate, young=tuple(c for c in self.young if not is_gone(*c)))


def steered_step(
    state: OceanState,
    wiring: Wiring,
    player: Player,
    step: Callable[[], object],
    watcher: Watcher | None = None,
) -> Player:
    """Takes the player's turn, and then `step` for all the others. A failure changes nothing."""
    grid = state.grid
    turns = PlainTurns(wiring, state.shared, watcher)
    fish = turns.fish_in(player.cell)
    with state.turn_undone_on_failure(player.cell):
        _steer(fish, player.heading)
        end, born = _take_turn(state, turns, player.cell)
        step()
    gain = int(turns.tally[WATER + 1 :].sum())  # in the number of all fish, from its turn
    own_death = 0 if fish._alive else 1
    meals = max(len(born) - own_death - gain, 0)
    young = [cell_after_step(grid, cell) for cell in player.young]
    young += [cell for cell in born if _holds_newborn(grid, cell)]
    cell = cell_after_step(grid, player.cell) if fish._alive else None
    return player._replace(
        cell=cell or end,
        fate="alive" if cell else _cause_of_death(fish),
        steps=player.steps + 1,
        meals=player.meals + meals,
        births=player.births + len(born),
        young=tuple(filter(None, young))[-MOST_YOUNG:],
    )


def _steer(fish: Any, heading: Direction) -> None:
    """Only the choice of a cell is taken over. It moves once, whatever its `act` had in mind."""
    species = type(fish)
    has_moved = False

    def next_location() -> Location:
        there = fish.neighbor(heading)
        return there if fish.ok_to_move(there) and not has_moved else fish.location  # type: ignore[no-any-return]

    def move(_: object = None) -> None:
        nonlocal has_moved
        if not has_moved:
            if not fish.is_predator and fish.ok_to_eat(fish.neighbor(heading)):
                fish.eat(fish.neighbor(heading))  # only a shark's `move` does the eating itself
            there = next_location()
            has_moved = True
            species.move(fish, there)

    def act() -> None:
        fish.direction = heading
        species.act(fish)
        move()
        fish.direction = heading

    vars(fish).update(act=act, move=move, next_location=next_location)


def _take_turn(state: OceanState, turns: PlainTurns, start: Cell) -> tuple[Cell, list[Cell]]:
    """Returns the cell in which it ended, and those of its newborns."""
    grid = state.grid
    fish = turns.fish_in(start)
    born = list[Cell]()

    def give_birth(view: Any, there: Location, cell: int) -> Any:
        if not state.setup.moves_only:
            born.append(divmod(int(cell), grid.stride))
        return type(fish)._give_birth(fish, view, there, cell)

    vars(fish)["_give_birth"] = give_birth
    try:
        with turns.running():
            end = turns.take_turn(start, grid.steps, mixed(state.setup.seed, grid.steps))
    finally:
        write_printed(True)
    grid.counts[WATER + 1 :] += turns.tally[WATER + 1 :]
    return end, born


def _holds_newborn(grid: Grid, cell: Cell) -> bool:
    """Or else it was eaten in the step of its birth."""
    was_born = bool(grid.details(cell).was_born)
    return was_born and grid.kinds.item(cell) not in (WATER, ROCK)


def _cause_of_death(fish: Any) -> Fate:
    if fish._alive:  # at the end of its own turn
        return "eaten"
    return "starved" if fish.hunger >= getattr(fish, "starvation", np.inf) else "died"
