"""The part of a scenario that is for its reader, and that can be read before any fish is loaded."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from wator.engine.offsets import SIGHT
from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.fish.registry import is_built_in
from wator.model.ocean.text_picture import words_of
from wator.validation import MAX_WAIT, Count, Share

ROCKS = "rocks"  # in a budget, beside the names of species
MOST_CASE_STEPS = 100
LARGEST_CASE = 30  # rows or columns
CHANCES_ROUNDING = 0.02  # so that three of 0.33 will do


class Par(BaseModel):
    """What a puzzle's second and third stars take. Steps and fish are added up over its oceans."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    steps: Count | None = None  # at most
    left: Count | None = None  # or else at least so many of the counted species, at the end
    length: Count  # of the code, in words, at most

    @model_validator(mode="after")
    def _has_one_second_star(self) -> Self:
        if (self.steps is None) == (self.left is None):
            raise UserError("needs either steps or left, as in par = { steps = 40, length = 12 }")
        return self


class Goal(BaseModel):
    """The [goal] table, as it is written. `activities/goals.py` holds an ocean to it.

    Species are given by name, since a challenge is listed before its fish files are loaded.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    steps: Annotated[Count, Field(ge=1)]
    stars: Annotated[tuple[Count, ...], Field(min_length=3, max_length=3)] = ()  # scores; one wins
    count: str = ""  # the species whose number is the score, or else it is the steered fish's
    keep: tuple[str, ...] = ()  # species that must not die out
    beat: str = ""  # a species that the counted one must outnumber at the end
    steer: str = ""  # the species of the player's fish
    write: bool = False  # whether the player writes the last of the fish files
    budget: dict[str, Count] = {}  # how many rocks, and fish of each species, may be painted
    moral: str = ""  # shown after a win
    # The targets. It is won at the first step when they all hold.
    on_pearls: dict[str, Count] = {}  # at least so many of a species, or rocks, are on pearls
    at_most: dict[str, Count] = {}
    at_least: dict[str, Count] = {}
    at_end: bool = False  # whether they must hold at the last step instead
    allow: tuple[str, ...] = ()  # words that the player may use here, though a contest bars them
    par: Par | None = None  # a puzzle's stars

    @model_validator(mode="after")
    def _can_be_scored(self) -> Self:
        if bool(self.stars) == bool(self.par):
            raise UserError("needs either stars = [10, 20, 30] or, in a puzzle, a par")
        if self.par and not (self.has_targets or self.keep):
            raise UserError("needs something to do: add on_pearls, at_most, at_least or keep")
        if self.par and self.par.left is not None and not self.count:
            raise UserError("has left in its par, and so needs count: the species that is left")
        if self.stars and not (self.count or self.steer):
            raise UserError('needs a score: add count = "Tuna", or steer = "Shark"')
        if self.beat and not self.count:
            raise UserError("has beat, and so needs count: the species that must outnumber it")
        if list(self.stars) != sorted(self.stars):
            raise UserError("must have its stars in rising order, as in stars = [10, 20, 30]")
        return self

    @property
    def has_targets(self) -> bool:
        return bool(self.on_pearls or self.at_most or self.at_least)

    @property
    def species_names(self) -> list[str]:
        named = [self.count, self.beat, self.steer, *self.keep, *self.budget]
        named += [*self.on_pearls, *self.at_most, *self.at_least]
        return [name for name in named if name not in ("", ROCKS)]


def rows_in(picture: str) -> list[list[str]]:
    """As in `wator.testing`, a | may stand between two rows."""
    return words_of(picture.replace("|", "\n"))


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


class PictureCase(BaseModel):
    """A [[case]] of a lesson. `activities/picture_cases.py` holds a species to it."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    name: str = ""
    before: str
    after: Annotated[tuple[str, ...], BeforeValidator(_as_list), Field(min_length=1)]
    chances: tuple[Share, ...] = ()  # one for each of `after`
    steps: Annotated[Count, Field(ge=1, le=MOST_CASE_STEPS)] = 1
    wrap: bool = False
    age: Annotated[Count, Field(le=MAX_WAIT)] | None = None  # of the student's fish, at first
    hunger: Annotated[Count, Field(le=MAX_WAIT)] | None = None
    moves_only: bool | None = None  # as the lesson has it, unless there is an age or a hunger

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        pictures = [rows_in(picture) for picture in (self.before, *self.after)]
        sizes = {(len(rows), len(rows[0])) for rows in pictures}
        if len(sizes) > 1:
            raise UserError("must have pictures of one size, before and after")
        if max(sizes.pop()) > LARGEST_CASE:
            raise UserError(f"can have at most {LARGEST_CASE} rows and columns")
        if len(set(map(str, pictures[1:]))) < len(self.after):
            raise UserError("has the same picture twice in after")
        if self.chances and len(self.chances) != len(self.after):
            raise UserError("needs one of its chances for each picture in after")
        if self.chances and abs(sum(self.chances) - 1) > CHANCES_ROUNDING:
            raise UserError("must have chances that add up to 1")
        return self


class PuzzleOcean(BaseModel):
    """One of a puzzle's [[oceans]]. Its other keys take the place of the scenario's own."""

    model_config = ConfigDict(extra="allow", frozen=True, defer_build=True)

    hidden: bool = False  # until all the others pass
    finale: bool = False  # it is not judged, and opens after a win

    @model_validator(mode="after")
    def _changes_only_the_ocean(self) -> Self:
        shared = [key for key in self.model_extra or {} if key in Handout.model_fields]
        if shared:
            raise UserError(f"cannot have its own {shared[0]}: move that above [[oceans]]")
        return self


class Handout(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    title: str = ""
    caption: str = ""
    speed: Annotated[Count, Field(ge=1)] | None = None  # steps a second, in the window
    instructions: str = ""
    fish_files: tuple[str, ...] = ()  # from the scenario's folder
    hide: tuple[str, ...] = ()  # built-in species that would give the answer away
    case: tuple[PictureCase, ...] = ()  # for a lesson to be checked by
    goal: Goal | None = None  # which makes it a challenge
    longest_move: Annotated[Count, Field(ge=1, le=SIGHT)] = 1  # of a contest's entrant, in cells
    chapter: str = ""  # this and the next three are a puzzle's
    words: tuple[str, ...] = ()  # those that it brings in, such as "ahead" and "if"
    hints: tuple[str, ...] = ()
    oceans: tuple[PuzzleOcean, ...] = ()

    @model_validator(mode="after")
    def _is_a_whole_puzzle(self) -> Self:
        if not self.oceans:
            return self
        if not (self.goal and self.goal.write and self.goal.par and self.fish_files):
            needs = "a starter in fish_files, and a [goal] with write = true and a par"
            raise UserError(f"a scenario with [[oceans]] is a puzzle, and needs {needs}")
        order = [(ocean.finale, ocean.hidden) for ocean in self.oceans]
        if order != sorted(order) or any(order[0]):
            raise UserError("[[oceans]] go in this order: those shown, any hidden, and any finale")
        return self

    def hides(self, species: type[Fish]) -> bool:
        """Its built-in subclasses too, since they swim by its rule."""
        hidden = {name.lower() for name in self.hide}
        return is_built_in(species) and any(c.__name__.lower() in hidden for c in species.__mro__)

    def refuse_hidden(self, living: Iterable[type[Fish]]) -> None:
        """So that the answer never swims in place of a student's class of the same name."""
        for species in living:
            if is_built_in(species) and species.__name__.lower() in map(str.lower, self.hide):
                way_out = "load your own first (--fish, or Load fish)"
                raise UserError(f"the built-in {species.__name__} is hidden here: {way_out}")
