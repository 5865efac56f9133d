"""The settings that a sweep varies, and the combinations of their values."""

import math
import re
from collections.abc import Callable, Collection, Iterable
from enum import Enum
from itertools import islice
from typing import Any

import numpy as np

from wator.errors import UserError
from wator.files.scenario import Settings, path_of
from wator.model.species import find_species, settings_of

MAX_COMBINATIONS = 20_000
OCEAN_SETTINGS = ("size", "rows", "cols", "wrap", "order", "moves_only")


class Axes:
    """Each setting's values, by its path. The last one changes fastest.

    A parameter of the function that builds the oceans has its own name as its path.
    """

    def __init__(
        self, vary: Iterable[tuple[str, Iterable[Any]]], is_parameter: Callable[[str], bool]
    ) -> None:
        self.values: dict[str, list[Any]] = {}
        self.parameters: list[str] = []
        for setting, values in vary:
            if is_parameter(setting):
                self.parameters.append(setting)
            self._add(setting, values)
        if math.prod(map(len, self.values.values())) > MAX_COMBINATIONS:
            raise UserError(f"a sweep has at most {MAX_COMBINATIONS:,} combinations of settings")

    def _add(self, setting: str, values: Iterable[Any]) -> None:
        """An endless range is cut off just past the limit."""
        path = setting if setting in self.parameters else _checked_path(setting)
        if _as_count(path) in map(_as_count, self.values):
            raise UserError(f"{setting} is varied twice")
        listed = isinstance(values, Iterable) and not isinstance(values, str)
        some = islice(values, MAX_COMBINATIONS + 1) if listed else ()
        self.values[path] = [v.item() if isinstance(v, np.generic) else v for v in some]
        if not self.values[path]:
            raise UserError(f"{setting} needs a list of values")

    def __len__(self) -> int:
        return math.prod(map(len, self.values.values()))

    @property
    def names(self) -> list[str]:
        """Such as "Shark.starvation"."""
        return [re.sub(r"^(species|layers)\.", "", path) for path in self.values]

    @property
    def settings(self) -> list[str]:
        """The paths that are no parameters."""
        return [path for path in self.values if path not in self.parameters]

    def changes(self, combination: int) -> dict[str, Any]:
        places = self._places(combination)
        return {path: self.values[path][places[path]] for path in self.settings}

    def arguments(self, combination: int) -> dict[str, Any]:
        places = self._places(combination)
        return {name: self.values[name][places[name]] for name in self.parameters}

    def with_first_values(self, combination: int, paths: Collection[str]) -> int:
        """The combination that is like this one, but has the first value of each of these."""
        number = 0
        for path, place in self._places(combination).items():
            number = number * len(self.values[path]) + (0 if path in paths else place)
        return number

    def _places(self, combination: int) -> dict[str, int]:
        places = np.unravel_index(combination, [len(each) for each in self.values.values()])
        return dict(zip(self.values, map(int, places), strict=True))

    def values_in(self, settings: Settings, combination: int) -> list[Any]:
        """The varied settings as they were understood, in a form that --set takes back."""
        given = self.arguments(combination)
        return [given[path] if path in given else _value_at(settings, path) for path in self.values]


def _checked_path(setting: str) -> str:
    path = path_of(setting)
    if not (path.startswith(("species.", "layers.")) or path in OCEAN_SETTINGS):
        choice = f"{', '.join(OCEAN_SETTINGS)}, or a species' setting, such as Tuna.gestation"
        in_python = "in Python, also a parameter of the function that builds the ocean"
        raise UserError(f"{setting} cannot be varied; choose {choice}; {in_python}")
    return path


def _as_count(path: str) -> str:
    return re.sub(r"\.density$", ".count", path)


def _value_at(settings: Settings, path: str) -> object:
    match path.split("."):
        case ["species", name, setting]:
            value = dict(settings.species[name])[setting]
            if value is None:
                return "never" if setting in settings_of(find_species(name)) else "none"
            return value.name if isinstance(value, Enum) else value
        case ["layers", name, setting]:
            return settings.layers[name][setting]
        case ["size"] if settings.rows == settings.cols:
            return settings.rows
        case ["size"]:
            return f"{settings.rows}x{settings.cols}"
    return getattr(settings, path)
