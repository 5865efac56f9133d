"""Why settings are refused: a line for each bad field, with what may have been meant."""

from collections.abc import Callable, Collection, Mapping
from difflib import get_close_matches
from itertools import islice
from typing import Any

from pydantic import (
    ValidationError,
)

from wator.errors import UserError
from wator.files.goal import Goal
from wator.files.layout import SingleFish
from wator.model.species import all_species
from wator.model.species.catalog import BUILT_IN
from wator.model.species.traits import settings_of
from wator.validation import explain

MAX_REASONS = 100  # more than a panel shows; the wrong file may hold a million faults

Keys = Collection[str]  # those that go above a scenario's first table


class SettingsError(UserError):
    """`reasons` has a line for each bad field, by a path such as "species.Tuna.count"."""

    def __init__(self, reasons: dict[str, str]) -> None:
        super().__init__(reasons)
        self.reasons = reasons

    def __str__(self) -> str:
        return next(iter(self.reasons.values()))


def each_checked(
    path: str, given: Mapping[str, Any], check: Callable[..., Any], keys: Keys
) -> dict[str, Any]:
    """So that a panel can mark every bad field at once."""
    proper, reasons = dict[str, Any](), {}
    for key, value in islice(given.items(), MAX_REASONS * MAX_REASONS):
        try:
            proper |= check({key: value})
        except UserError as error:
            is_misplaced = "has no setting" in str(error) and key.lower() in keys
            reasons[f"{path}.{key}"] = (
                f"{key} is not a setting here; move it above the first [table]"
                if is_misplaced
                else str(error)
            )
    if reasons:
        raise SettingsError(reasons)
    return proper


def reasons_for(error: ValidationError, renamed: Mapping[str, str], keys: Keys) -> dict[str, str]:
    """A line for each bad field. A mistyped key comes first, as it explains a missing one."""
    reasons: dict[str, str] = {}
    faults = sorted(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    for fault in faults[:MAX_REASONS]:
        cause = fault.get("ctx", {}).get("error")
        if isinstance(cause, SettingsError):
            reasons |= {renamed.get(path, path): line for path, line in cause.reasons.items()}
            continue
        path = ".".join(map(str, fault["loc"]))
        path = renamed.get(path, path)
        alone: Any = {**fault, "loc": (path.removeprefix("species."),)}
        reasons[path] = explain(ValidationError.from_exception_data("", [alone]))
        if fault["type"] == "extra_forbidden":
            reasons[path] += _suggestion(fault["loc"], keys)
    return reasons


def _suggestion(place: tuple[int | str, ...], keys: Keys) -> str:
    table = Goal if place[0] == "goal" else SingleFish
    known = list(table.model_fields) if place[1:] else list(keys)
    key = str(place[-1]).lower()
    if place[1:] and key in keys and key not in known:
        return " here; move it above the first [table]"
    if not place[1:] and key in (
        "count",
        "density",
        *(name for each in BUILT_IN for name in settings_of(each)),
    ):
        return f" here; {key} belongs to a species, such as Shark"
    if not place[1:] and (
        names := [c.__name__ for c in all_species() if c.__name__.lower() == key]
    ):
        return f"; did you mean species.{names[0]}?"
    close = get_close_matches(key, known, n=1, cutoff=0.5)
    return f"; did you mean {close[0]}?" if close else f"; there are {', '.join(known)}"
