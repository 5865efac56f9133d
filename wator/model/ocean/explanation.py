"""One fish's turn, line by line, and how its values are put into a student's words."""

from dataclasses import dataclass, field
from enum import Enum
from pathlib import PurePath
from typing import Any

from wator.engine.grid import PARITY_SHIFT, Grid
from wator.engine.offsets import CODES, cols_of, rows_of
from wator.model.fish import Fish
from wator.model.fish.direction import Direction
from wator.model.fish.location import CODE_STEPS, Location
from wator.model.ocean.placement import Cell

SIDES = ("ahead", "on its right", "behind", "on its left")  # by quarter turns to the right
CONTAINERS = (list, tuple, set, frozenset)
MOST_ITEMS_TOLD = 12
MOST_ITEMS_COPIED = 1000
DEEPEST = 3  # lists in lists, which may hold themselves
LONGEST_STRING = 40
LONGEST_BITS = 200  # of a whole number that is written out


@dataclass(eq=False)
class Line:
    """One run of one line. A statement that goes on over several lines counts as its first."""

    file: str
    number: int
    text: str
    method: str  # such as "Tuna.ok_to_move"
    depth: int  # how many calls are still open around it
    source: str = field(repr=False)  # the whole file, as it was loaded
    grid: Grid = field(repr=False)  # as the fish found it, in `before_step` or in its turn
    values: dict[str, Any] = field(default_factory=dict)  # that it changed; a location as a cell
    cells: list[Cell] = field(default_factory=list)  # that it looked at
    result: str = ""  # what it came to, in words
    answers: list[str] = field(default_factory=list)  # of the words that it called
    named_cells: list[Cell] = field(default_factory=list)  # those in its result
    known: dict[str, str] = field(default_factory=dict, repr=False)  # the variables after it
    has_failed: bool = False

    def start_of_fish_in(self, cell: Cell) -> Cell:
        """Where a fish that this line finds in a cell was when the step began."""
        grid = self.grid
        is_waiting = grid.states.item(cell) >> PARITY_SHIFT & 1 == grid.steps & 1
        if is_waiting:
            return cell
        fish = grid.details(cell)
        row = (cell[0] - int(fish.moved_rows)) % grid.rows
        return row, (cell[1] - int(fish.moved_cols)) % grid.cols


class Explanation(list[Line]):
    """The lines of one turn, in the order in which they began."""

    def __init__(self, species: type[Fish], start: Cell) -> None:
        super().__init__()
        self.species = species
        self.start = start
        self.end: Cell | None = None  # where its turn leaves it; None if it has none, or it fails
        self.outcome = ""  # in a sentence
        self.error = ""  # if the turn fails
        self.is_cut_short = False  # whether more lines ran than were kept
        self.before_step: list[Line] = []  # these run even if it gets no turn

    def __repr__(self) -> str:
        rows = [f"{self.species.__name__} at {self.start}: {self.outcome}"]
        places = [f"{PurePath(line.file).name}:{line.number}" for line in self]
        width = max(map(len, places), default=0)
        for place, line in zip(places, self, strict=True):
            result = f"  -> {line.result}" if line.result else ""
            rows.append(f"{place:{width}}  {'  ' * line.depth}{line.text}{result}")
        if self.is_cut_short:
            rows.append(f"(Only the first {len(self):,} lines are shown.)")
        return "\n".join(rows)

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        """Or a notebook would show it as any other list."""
        printer.text(repr(self))


# In what follows, `fish` is the object that is taking the turn. None of it runs a student's code.


def cell_of(there: Location, fish: Any) -> Cell:
    """Beyond a wall, it is outside the ocean."""
    row, col = divmod(fish._home, fish._stride)
    row += rows_of(there._code)
    col += cols_of(there._code)
    return (row % fish._rows, col % fish._cols) if fish._wrap else (row, col)


def cells_in(value: object, fish: Any) -> list[Cell]:
    """Those of a location or a list of them that are in the ocean."""
    items: Any = value if _is_small_container(value) else [value]
    cells = [cell_of(each, fish) for each in items if type(each) is Location]
    return [(row, col) for row, col in cells if 0 <= row < fish._rows and 0 <= col < fish._cols]


def lasting_copy(value: Any, fish: Any, depth: int = 0) -> Any:
    """A list may change later in the turn, and a location or a fish means nothing after it."""
    kind = type(value)
    if kind is Location:
        return cell_of(value, fish)
    if issubclass(kind, Fish):
        return in_words(value, fish)
    if depth < DEEPEST and kind in CONTAINERS and _is_small_container(value):
        return kind(lasting_copy(each, fish, depth + 1) for each in value)
    if depth < DEEPEST and kind is dict and len(value) <= MOST_ITEMS_COPIED:
        return dict(lasting_copy(pair, fish, depth) for pair in value.items())
    return value


def _is_small_container(value: Any) -> bool:
    return type(value) in CONTAINERS and len(value) <= MOST_ITEMS_COPIED


def in_words(value: Any, fish: Any, depth: int = 0) -> str:
    kind = type(value)
    if kind is Location:
        way = way_between(fish._location, value)
        return way if depth else way + _side_of(value, fish)
    if issubclass(kind, Enum):
        return str(value.name).lower() if kind is Direction else str(value.name)
    if issubclass(kind, Fish):
        return "itself" if value is fish else f"a {kind.__name__}"
    if issubclass(kind, (*CONTAINERS, dict)):
        return _items_in_words(value, fish, depth + 1)
    if issubclass(kind, float):
        return repr(float(f"{float(value):.6g}"))
    if kind is str:
        return repr(value if len(value) <= LONGEST_STRING else f"{value[:LONGEST_STRING]}...")
    if kind is int and value.bit_length() > LONGEST_BITS:
        return "a huge number"
    if value is None or kind in (bool, int, range):
        return repr(value)
    return str(value.__name__) if issubclass(kind, type) else f"a {kind.__name__}"


def _items_in_words(items: Any, fish: Any, depth: int) -> str:
    brackets = "[]" if isinstance(items, list) else "()" if isinstance(items, tuple) else "{}"
    words: list[str] = []
    for item in items:
        if len(words) == MOST_ITEMS_TOLD or depth > DEEPEST:
            words.append(f"and {len(items) - len(words):,} more")
            break
        words.append(in_words(item, fish, depth))
        if isinstance(items, dict):
            words[-1] += f": {in_words(items[item], fish, depth)}"
    return brackets[0] + ", ".join(words) + brackets[1]


def way_between(start: Location, end: Location) -> str:
    """Such as "north", "southwest", "2 east" or "3 north 1 west"."""
    rows = rows_of(end._code) - rows_of(start._code)
    cols = cols_of(end._code) - cols_of(start._code)
    legs = [(rows, "south" if rows > 0 else "north"), (cols, "east" if cols > 0 else "west")]
    if max(abs(rows), abs(cols)) <= 1:
        return "".join(way for far, way in legs if far) or "here"
    return " ".join(f"{abs(far)} {way}" for far, way in legs if far)


def _side_of(there: Location, fish: Any) -> str:
    step = (there._code - fish._location._code) % CODES
    if step not in CODE_STEPS:
        return ""
    return f" ({SIDES[(CODE_STEPS.index(step) - fish._direction) % len(SIDES)]})"
