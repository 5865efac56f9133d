"""The part of a scenario that is for its reader, and that can be read before any fish is loaded."""

from collections.abc import Iterable

from pydantic import BaseModel, ConfigDict

from wator.errors import UserError
from wator.files.goal import Goal
from wator.model.fish import Fish
from wator.model.fish.registry import is_built_in


class Handout(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    title: str = ""
    caption: str = ""
    instructions: str = ""
    fish_files: tuple[str, ...] = ()  # from the scenario's folder
    hide: tuple[str, ...] = ()  # built-in species that would give the answer away
    goal: Goal | None = None  # which makes it a challenge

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
