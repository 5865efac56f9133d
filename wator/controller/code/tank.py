"""A small tank in which to see how a new fish swims, and the way back to the big ocean."""

from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from wator.controller.code.fish_files import A_FEW, Classes
from wator.controller.jobs import Jobs, in_background
from wator.controller.notices import OCEAN_ERROR, Notices
from wator.errors import UserError
from wator.files.scenario import Settings
from wator.model.ocean.ocean import Ocean
from wator.simulation.edits import RemoveSpecies
from wator.simulation.simulation import Simulation
from wator.view.camera import Camera

# With births, so small a tank would be full within seconds, and nothing could swim.
TANK = {"title": "Small tank", "size": 14, "moves_only": True}
COMPANY = {"Tuna": 5, "Shark": 1}
OWN_FISH = 6  # shared among the classes of the file


class _Left(NamedTuple):
    """The big ocean, as it was when the tank took its place."""

    settings: Settings
    ocean: Future[Ocean] | None  # None if the window opened in the tank


class Tank:
    def __init__(
        self, simulation: Simulation, camera: Camera, jobs: Jobs, notices: Notices
    ) -> None:
        self._simulation = simulation
        self._camera = camera
        self._jobs = jobs
        self._notices = notices
        self._left = _Left(Settings(), None)

    @property
    def is_showing(self) -> bool:
        return self._simulation.settings.title == TANK["title"]

    @property
    def note(self) -> str:
        is_still = self._simulation.frame.moves_only
        return "In this tank, nothing breeds or dies." if is_still else "This is a small tank."

    def enter(self, classes: Classes) -> None:
        present = self._simulation.settings
        if not self.is_showing:
            # The fish that is about to join it could make any challenge easy.
            self._left = _Left(present.without_goal(), self._simulation.read(Ocean.copy))
        counts = COMPANY | {each.__name__: max(OWN_FISH // len(classes), 1) for each in classes}
        species = {name: {"count": count} for name, count in counts.items()}
        try:
            self._show(Settings.of(TANK | {"species": species, "plain": present.plain}), None)
        except UserError as error:
            self._notices.warn(str(error))

    def leave(self, classes: Classes, gone_names: set[str]) -> None:
        """The big ocean goes on from where it was, with a few of each class that it lacks."""
        left = self._left
        stocking = in_background(partial(_stocked, left, classes, gone_names))
        self._jobs.when_done(stocking, partial(self._show, left.settings), self._notices.warn)

    def _show(self, settings: Settings, ocean: Ocean | None) -> None:
        self._notices.withdraw(OCEAN_ERROR)
        self._camera.fit()
        self._simulation.new(settings, ocean)
        self._simulation.start()


def _stocked(left: _Left, classes: Classes, gone_names: set[str]) -> Ocean:
    ocean = left.ocean.result().copy() if left.ocean else left.settings.build()
    for name in gone_names:
        RemoveSpecies(name).apply(ocean)
    living = {species.__name__ for species, count in ocean.counts().items() if count}
    for species in classes:
        if species.__name__ not in living:
            with suppress(UserError):  # a full ocean or a faulty class must not bar the way back
                ocean.populate(species, A_FEW)
    return ocean
