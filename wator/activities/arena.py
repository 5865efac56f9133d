"""The ocean that entrants share. They take the place of its tuna, or of its sharks."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from wator.errors import UserError
from wator.files import read_settings
from wator.files.scenario import DEFAULT_DENSITY, Settings
from wator.model.fish import Fish, Shark, Tuna
from wator.model.ocean.ocean import RANDOM_SEEDS, WATER, Ocean
from wator.model.species import settings_of
from wator.validation import WHOLE, Seed, checked

USUAL_RUNS, USUAL_STEPS = 10, 300
Runs = Annotated[int, Field(ge=1, le=1_000), WHOLE]
ContestSteps = Annotated[int, Field(ge=1, le=100_000), WHOLE]


def arena_in(folder: Path) -> Path | None:
    """The one that is used when no other is named."""
    return path if (path := folder / "arena.toml").is_file() else None


class Arena(NamedTuple):
    settings: Settings
    runs: int = USUAL_RUNS
    steps: int = USUAL_STEPS
    seed: int = 0

    @classmethod
    def of(
        cls, path: Path | None, runs: Any = None, steps: Any = None, seed: Any = None
    ) -> "Arena":
        settings = read_settings(path) if path else Settings()
        return cls(
            settings,
            checked("runs", Runs, USUAL_RUNS if runs is None else runs),
            checked("steps", ContestSteps, USUAL_STEPS if steps is None else steps),
            checked("seed", Seed, (settings.seed or 0) if seed is None else seed),
        )

    def ocean(self, entrants: Sequence[type[Fish]], run: int) -> Ocean:
        """Each entrant has as many fish as the next, and the same life."""
        settings, replaced = self.settings, Shark if entrants[0].is_predator else Tuna
        seed = Random(f"{self.seed} {run}").randrange(RANDOM_SEEDS)
        others = {name: s for name, s in settings.species.items() if name != replaced.__name__}
        ocean = settings.changed({"seed": seed, "threads": 1, "species": others}).build()
        room = int((ocean.kinds == WATER).sum())
        total = settings.count_of(replaced) or round(DEFAULT_DENSITY[replaced.__name__] * room)
        if total < len(entrants):
            raise UserError(f"the arena's {total} {replaced.__name__} are too few to share out")
        given = settings.life_of(replaced)
        for species in entrants:
            life = [name for name, each in settings_of(species).items() if each.is_life]
            ocean.configure(species, **{name: given.get(name, 0) for name in life})
            ocean.populate(species, total // len(entrants))
        return ocean
