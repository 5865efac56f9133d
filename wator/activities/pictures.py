"""A small ocean as a check sees it, and what a fish did between two such pictures."""

from collections import Counter
from collections.abc import Iterator, Mapping

from wator.model.fish.direction import Direction
from wator.model.ocean.text_picture import ARROWS, ROCK_MARK, WATER_MARK

# A word for each cell. An arrow alone is the fish whose turn it is. Any other fish has a name, and
# then its arrow, which a T or an S that faces north leaves out. A fish that has changed its color
# ends with that, as in K>:#ff0000.
Picture = tuple[tuple[str, ...], ...]
Cell = tuple[int, int]

TUNA, SHARK, KIN = "T", "S", "K"
NAMES = {TUNA: "tuna", SHARK: "shark", KIN: "fish of its own kind", ROCK_MARK: "rock"}
NORTH = ARROWS[Direction.NORTH]
COLOR_MARK = ":"


def word_for(name: str, arrow: str, color: str = "") -> str:
    shown = "" if name in (TUNA, SHARK) and arrow == NORTH else arrow
    return name + shown + (COLOR_MARK + color if color else "")


def parts_of(word: str) -> tuple[str, str, str]:
    """Its name, arrow and color. Water and rock have only a name."""
    fish, _, color = word.partition(COLOR_MARK)
    if fish in (WATER_MARK, ROCK_MARK):
        return fish, "", ""
    if fish in (TUNA, SHARK):
        return fish, NORTH, color
    return fish[:-1], fish[-1], color


def drawn(rows: int, cols: int, words: Mapping[Cell, str]) -> Picture:
    return tuple(
        tuple(words.get((row, col), WATER_MARK) for col in range(cols)) for row in range(rows)
    )


def things_in(picture: Picture) -> Iterator[tuple[Cell, str]]:
    """All that is not water, in reading order."""
    for row, words in enumerate(picture):
        for col, word in enumerate(words):
            if word != WATER_MARK:
                yield (row, col), word


def word_at(picture: Picture, cell: Cell) -> str:
    return picture[cell[0]][cell[1]]


def with_word(picture: Picture, cell: Cell, word: str) -> Picture:
    row, col = cell
    words = picture[row]
    return (*picture[:row], (*words[:col], word, *words[col + 1 :]), *picture[row + 1 :])


def is_yours(word: str) -> bool:
    return word[0] in ARROWS and parts_of(word)[0] == ""


def is_kin(word: str) -> bool:
    return word[0] == KIN and parts_of(word)[0] == KIN


def fish_in(picture: Picture) -> Cell | None:
    """The cell of the fish whose turn it is, unless it is gone."""
    return next((cell for cell, word in things_in(picture) if is_yours(word)), None)


def own_cells(picture: Picture) -> list[Cell]:
    """Of that fish and its kin."""
    return [cell for cell, word in things_in(picture) if is_yours(word) or is_kin(word)]


def with_turn_at(picture: Picture, cell: Cell) -> Picture:
    """It is now the turn of the fish in that cell."""
    last = fish_in(picture)
    if last:
        picture = with_word(picture, last, KIN + word_at(picture, last))
    return with_word(picture, cell, word_at(picture, cell).removeprefix(KIN))


def changed_cells(one: Picture, other: Picture) -> list[Cell]:
    return [
        (row, col)
        for row, words in enumerate(one)
        if words != other[row]
        for col, word in enumerate(words)
        if word != other[row][col]
    ]


def newborns(before: Picture, after: Picture) -> list[Cell]:
    """The cells that have kin in them now, and had none."""
    cells = changed_cells(before, after)
    return [c for c in cells if is_kin(word_at(after, c)) and not is_kin(word_at(before, c))]


def facing(word: str) -> str:
    return Direction(ARROWS.index(parts_of(word)[1])).name.lower()


def way_between(start: Cell, end: Cell, picture: Picture, wrap: bool) -> str:
    """Such as "1 north, 2 east"."""
    moves = []
    sizes = len(picture), len(picture[0])
    for axis, names in enumerate((("north", "south"), ("west", "east"))):
        far = end[axis] - start[axis]
        if wrap:
            far = (far + sizes[axis] // 2) % sizes[axis] - sizes[axis] // 2
        if far:
            moves.append(f"{abs(far)} {names[far > 0]}")
    return ", ".join(moves)


def deeds(before: Picture, after: Picture, wrap: bool) -> list[str]:
    """What the fish did in its turn, such as "goes 1 east", "eats a tuna" and "faces east"."""
    start = fish_in(before)
    assert start
    end = fish_in(after)
    changed = changed_cells(before, after)
    old = Counter(parts_of(word_at(before, cell))[0] for cell in changed)
    new = Counter(parts_of(word_at(after, cell))[0] for cell in changed)
    done = []
    if end:
        way = way_between(start, end, before, wrap)
        done.append(f"goes {way}" if way else "stays")
    for name in sorted((old | new).keys() - {"", WATER_MARK}):
        if new[name] != old[name]:
            done.append(_change_in(name, new[name] - old[name]))
    if not end:
        return [*done, "disappears"]
    color = parts_of(word_at(after, end))[2]
    if color != parts_of(word_at(before, start))[2]:
        done.append(f"takes the color {color}" if color else "takes its first color")
    return [*done, f"faces {facing(word_at(after, end))}"]


def _change_in(name: str, more: int) -> str:
    thing = "newborn" if name == KIN and more > 0 else NAMES.get(name, name)
    things = f"a {thing}" if abs(more) == 1 else f"{abs(more)} {thing}s"
    if more > 0:
        return f"leaves {things}"
    return f"removes {things}" if name == ROCK_MARK else f"eats {things}"
