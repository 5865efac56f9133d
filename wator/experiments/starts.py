"""What a sweep's runs start from: given settings, a given ocean, or a function that builds."""

from collections.abc import Iterable
from typing import Any

from wator.errors import UserError
from wator.experiments.axes import Axes
from wator.experiments.builder import Builder, Samples
from wator.experiments.run import Packed, names_meaning
from wator.files import Opened
from wator.files.scenario import Settings
from wator.model.fish import Fish
from wator.model.ocean.ocean import Ocean

Vary = Iterable[tuple[str, Iterable[Any]]]

FIXED_ONCE_BUILT = ("size", "rows", "cols", "count", "density")


class Given:
    """Settings place new fish for each run. From an ocean, each run is a copy with another seed."""

    def __init__(self, start: Opened, vary: Vary) -> None:
        self._start = start
        self.axes = Axes(vary, is_parameter=lambda name: False)
        self.seed = start.settings.seed
        self.ocean = start.ocean
        self.first_step: int | None = start.ocean.steps if start.ocean else 0
        changes = map(self.axes.changes, range(len(self.axes)))
        self.combinations = [start.changed(each).settings for each in changes]
        self.species = self.combinations[0].kinds
        self.always_counted: list[type[Fish]] = []
        self.held = _held_in(start.ocean) if start.ocean else set()

    def source(self) -> Packed:
        return Packed.of(self._start)

    def contents(self) -> object:
        """Its cells, fish and layers. The rest is in the settings and the species' variables."""
        if self.ocean is None:
            return None
        _, arrays = self.ocean.to_state()
        return self.ocean.steps, {name: array.tobytes() for name, array in sorted(arrays.items())}

    def way_to_vary_start(self) -> str:
        return "start from Settings, a scenario or a function, which makes each run's ocean anew"


class Built:
    """Each run has an ocean of its own, which then gets the varied settings."""

    def __init__(self, builder: Builder, vary: Vary) -> None:
        self._builder = builder
        self.seed = None
        self.first_step: int | None = None  # each run may have its own
        self.held: set[tuple[str, str]] = set()
        self._by_name: dict[str, type[Fish]] = {}
        self.axes = Axes(vary, builder.takes)
        for path in self.axes.settings:
            name = path.removeprefix("species.")
            if name.rpartition(".")[2] in FIXED_ONCE_BUILT:
                raise UserError(
                    f"{name} is fixed once an ocean is built; {self.way_to_vary_start()}"
                )
        self._samples = Samples(builder, self.axes)
        self._described: dict[int, Settings] = {}
        self.combinations = [self._settings_of(each) for each in range(len(self.axes))]
        self._samples.check()
        self.species = self.always_counted = list(self._by_name.values())

    def _settings_of(self, combination: int) -> Settings:
        same_arguments = self.axes.with_first_values(combination, self.axes.settings)
        if same_arguments == combination:
            self._take_sample(combination)
        with names_meaning(self._by_name.values()):
            return self._described[same_arguments].changed(self.axes.changes(combination))

    def _take_sample(self, combination: int) -> None:
        """Only the first is kept, since there may be thousands."""
        ocean = self._samples.take(combination)
        if combination == 0:
            self.ocean = ocean
        self.held |= _held_in(ocean)
        for species in ocean.species:
            self._by_name.setdefault(species.__name__, species)
        with names_meaning(ocean.species):
            self._described[combination] = Settings.describing(ocean)

    def source(self) -> Builder:
        return self._builder

    def contents(self) -> object:
        """The samples cover what the function reads from files."""
        return self._builder.function, self._samples.digests

    def way_to_vary_start(self) -> str:
        return f"make it a parameter of {self._builder.name}"


def _held_in(ocean: Ocean) -> set[tuple[str, str]]:
    """Each species' name, with each thing that its fish here hold for themselves."""
    living = [species for species, count in ocean.counts().items() if count]
    return {(species.__name__, name) for species in living for name in ocean.table(species)}
