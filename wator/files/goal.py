"""A scenario's [goal] table, which makes it a challenge, and the verdict on an attempt."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.ocean.player import Player
from wator.validation import Count

ROCKS = "rocks"  # in a budget, beside the names of species
DEATHS = {"starved": "You starved", "eaten": "You were eaten", "died": "Your fish died"}


class Verdict(NamedTuple):
    stars: int  # none if it is lost
    score: int
    words: str


class Goal(BaseModel):
    """Species are given by name, since a challenge is listed before its fish files are loaded."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    steps: Annotated[Count, Field(ge=1)]
    stars: tuple[Count, Count, Count]  # the score that earns each; the first wins
    count: str = ""  # the species whose number is the score, or else it is the steered fish's
    keep: tuple[str, ...] = ()  # species that must not die out
    beat: str = ""  # a species that the counted one must outnumber at the end
    steer: str = ""  # the species of the player's fish
    write: bool = False  # whether the player writes the last of the fish files
    budget: dict[str, Count] = {}  # how many rocks, and fish of each species, may be painted
    moral: str = ""  # shown after a win

    @model_validator(mode="after")
    def _can_be_scored(self) -> Self:
        if not (self.count or self.steer):
            raise UserError('needs a score: add count = "Tuna", or steer = "Shark"')
        if self.beat and not self.count:
            raise UserError("has beat, and so needs count: the species that must outnumber it")
        if list(self.stars) != sorted(self.stars):
            raise UserError("must have its stars in rising order, as in stars = [10, 20, 30]")
        return self

    @property
    def species_names(self) -> list[str]:
        named = (self.count, self.beat, self.steer, *self.keep, *self.budget)
        return [name for name in named if name not in ("", ROCKS)]

    def score(self, counts: Mapping[type[Fish], int], player: Player | None) -> int:
        if self.count:
            return _count_of(self.count, counts)
        return player.score if player else 0

    def verdict(
        self, steps: int, counts: Mapping[type[Fish], int], player: Player | None
    ) -> Verdict | None:
        """None while it is still open."""
        score = self.score(counts, player)
        for name in self.keep:
            if not _count_of(name, counts):
                return Verdict(0, score, f"{name} died out.")
        if player and not player.is_alive and (not player.young or steps >= self.steps):
            return Verdict(0, score, f"{DEATHS[player.fate]}.")
        if steps and not any(counts.values()):
            return Verdict(0, score, "Every fish has died.")
        if steps < self.steps:
            return None
        what = self.count or "points"
        if self.beat and score <= (rival := _count_of(self.beat, counts)):
            return Verdict(0, score, f"{score:,} {what} against {rival:,} {self.beat}.")
        stars = sum(score >= needed for needed in self.stars)
        if stars == len(self.stars):
            return Verdict(stars, score, f"{score:,} {what}!")
        more = "the next star takes" if stars else "you need"
        return Verdict(stars, score, f"{score:,} {what}, and {more} {self.stars[stars]:,}.")


def _count_of(name: str, counts: Mapping[type[Fish], int]) -> int:
    return sum(n for species, n in counts.items() if species.__name__.lower() == name.lower())
