"""What a file holds, and how options override it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from wator.errors import UserError
from wator.files.scenario import Settings
from wator.model.ocean.ocean import Ocean
from wator.model.species import find_species


@dataclass(frozen=True)
class Opened:
    """A starting point: settings, or a snapshot's ocean together with settings that describe it."""

    settings: Settings
    ocean: Ocean | None = None
    centered: bool = False  # whether the view should start on the fish, not on the whole sea

    def changed(self, changes: Mapping[str, Any]) -> "Opened":
        """With changes by path, as in `Settings.changed`. A snapshot keeps its size and fish."""
        if self.ocean is not None:
            for path in changes:
                _check_changeable(self.ocean, path)
        return replace(self, settings=self.settings.changed(changes))

    def build(self) -> Ocean:
        """A new ocean, ready to step."""
        if self.ocean is None:
            return self.settings.build()
        settings = self.settings
        ocean = self.ocean.copy(seed=settings.seed, order=settings.order, plain=settings.plain)
        self.settings.configure(ocean)
        for kind in self.settings.kinds:
            if added := self.settings.count_of(kind) - ocean.count(kind):
                ocean.populate(kind, added)
        return ocean


def _check_changeable(snapshot: Ocean, path: str) -> None:
    match path.split("."):
        case ["size" | "rows" | "cols"]:
            raise UserError(f"a snapshot's size is fixed, at {snapshot.rows}x{snapshot.cols}")
        case ["species", name, "count" | "density"] if count := snapshot.count(find_species(name)):
            raise UserError(f"the snapshot's count of {name} is fixed, at {count:,}")
