"""A user's function that makes each run's ocean, and the checks that its runs can be trusted."""

import inspect
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from wator.errors import UserError
from wator.experiments.axes import Axes
from wator.experiments.digest import Digest
from wator.model.fish import Fish
from wator.model.ocean.ocean import Ocean
from wator.model.species import shared
from wator.model.species.mistakes import cause_of

Build = Callable[..., Ocean]
Arguments = Mapping[str, Any]

# For the oceans that a sweep is planned from. They are fixed, so that its columns are too.
SAMPLE_SEED, *OTHER_SEEDS = range(1, 9)
BY_NAME = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)


class Builder(NamedTuple):
    function: Build

    @property
    def name(self) -> str:
        name = getattr(self.function, "__name__", "")
        return f"{name}()" if name.isidentifier() else "the function"

    def takes(self, name: str) -> bool:
        """Is a varied setting one of its parameters?"""
        parameters = inspect.signature(self.function).parameters.values()
        takes_any = any(each.kind == each.VAR_KEYWORD for each in parameters)
        return name != "seed" and (self._has_parameter(name) or (takes_any and "." not in name))

    def _has_parameter(self, name: str) -> bool:
        parameter = inspect.signature(self.function).parameters.get(name)
        return parameter is not None and parameter.kind in BY_NAME

    def repeatable_ocean(self, seed: int, arguments: Arguments) -> Ocean:
        """It is built twice, since dice with no seed may show in only some runs."""
        ocean = self.ocean(seed, arguments)
        if ocean != self.ocean(seed, arguments):
            what = f"{self.name} made two different oceans from seed {seed}"
            way_out = "seed all its dice, as in numpy.random.default_rng(seed)"
            raise UserError(f"{what}, so the run could not be replayed: {way_out}")
        return ocean

    def ocean(self, seed: int, arguments: Arguments) -> Ocean:
        try:
            with shared.lock:  # no other thread's fish may meet its use of `random` or NumPy's dice
                if self._has_parameter("seed"):
                    ocean = self.function(seed=seed, **arguments)
                else:
                    ocean = self.function(seed, **arguments)
        except Exception as error:
            given = "".join(f", {name}={value!r:.40}" for name, value in arguments.items())
            raise UserError(
                f"{self.name} failed with seed {seed}{given}: {cause_of(error)}"
            ) from error
        if not isinstance(ocean, Ocean):
            raise UserError(f"{self.name} must return an Ocean, not {ocean!r:.40}")
        if ocean.seed != seed:
            way_out = "as in Ocean(64, seed=seed) or ocean.copy(seed=seed)"
            raise UserError(f"{self.name} must give its seed to the ocean, {way_out}")
        return ocean.copy()  # the function may keep its own


class Samples:
    """What a sweep learns before it runs, from an ocean for each combination of the arguments."""

    def __init__(self, builder: Builder, axes: Axes) -> None:
        self._builder = builder
        self._axes = axes
        self._code: dict[type[Fish], str] = {}
        self.digests: dict[int, str] = {}  # by the first combination that has those arguments

    def take(self, combination: int) -> Ocean:
        ocean = self._builder.repeatable_ocean(SAMPLE_SEED, self._axes.arguments(combination))
        self.digests[combination] = self._digest_of(ocean)
        return ocean

    def check(self) -> None:
        """After all have been taken."""
        self._digest_with(OTHER_SEEDS[0], 0)  # the seed must not change the fish's variables either
        for name in self._axes.parameters:
            groups = defaultdict[int, list[int]](list)  # in each, only this argument differs
            for combination in self.digests:
                groups[self._axes.with_first_values(combination, [name])].append(combination)
            has_many = len(groups[0]) > 1
            if has_many and not self._makes_a_difference(list(groups.values())):
                cause = f"{self._builder.name} makes the same ocean with every value"
                raise UserError(f"varying {name} would not have its effect: {cause}")

    def _makes_a_difference(self, groups: list[list[int]]) -> bool:
        """A small chance may show with only some seeds."""
        if any(len({self.digests[each] for each in group}) > 1 for group in groups):
            return True
        tries = ((seed, group) for seed in OTHER_SEEDS for group in groups)
        return any(len({self._digest_with(seed, n) for n in group}) > 1 for seed, group in tries)

    def _digest_with(self, seed: int, combination: int) -> str:
        return self._digest_of(self._builder.ocean(seed, self._axes.arguments(combination)))

    def _digest_of(self, ocean: Ocean) -> str:
        code = [self._code_of(species) for species in ocean.species]
        header, arrays = ocean.to_state()
        return Digest((code, header, {name: each.tobytes() for name, each in arrays.items()})).text

    def _code_of(self, species: type[Fish]) -> str:
        """Runs that share a process share its classes, so none may leave its mark on them."""
        with shared.SharedData().readable([species]):
            code = Digest(species).text
        if self._code.setdefault(species, code) != code:
            what = f"{self._builder.name} changes a global or a class variable"
            way_out = "make it a Setting, and give it with ocean.configure"
            raise UserError(f"{what} that {species.__name__} uses in every run: {way_out}")
        return code
