"""Python's `random` module, as a fish's code sees it: it draws from the ocean's seed."""

import math
import random
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, NoReturn

from wator.engine.primitives import current_record
from wator.model.fish.location import acting_fish
from wator.model.fish.vocabulary import listed


def _random() -> Any:
    return acting_fish().random()


def _uniform(a: float, b: float) -> Any:
    return a + (b - a) * acting_fish().random()


def _randint(a: int, b: int) -> Any:
    return acting_fish().random_int(a, b)


def _randrange(start: int, stop: int | None = None, step: int = 1) -> Any:
    if stop is None:
        if step != 1:
            raise TypeError("random.randrange needs a stop to go with its step")
        start, stop = 0, start
    if step == 0:
        raise ValueError("random.randrange cannot have a step of 0")
    count = (stop - start + step - (1 if step > 0 else -1)) // step
    if count <= 0:
        raise ValueError("random.randrange has no numbers to pick from")
    return start + step * _randint(0, count - 1)


def _choice(seq: Any) -> Any:
    items = seq if isinstance(seq, list) else listed(seq)
    if not items:
        raise IndexError("random.choice has nothing to choose from: test the list first")
    return items[acting_fish()._draw(len(items))]


def _choices(population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1) -> Any:
    items = listed(population)
    if weights is not None and cum_weights is not None:
        raise TypeError("random.choices takes weights or cum_weights, but not both")
    if weights is None and cum_weights is None:
        if k <= 0:
            return []
        weights = [1] * len(items)
    limits = listed(cum_weights) if weights is None else _running_totals(weights)
    if len(limits) != len(items):
        raise ValueError("random.choices needs one weight for each choice")
    if not items:
        raise IndexError("random.choices has nothing to choose from: test the list first")
    if not 0 < limits[-1] < math.inf:
        raise ValueError("the weights of random.choices must add up to a number above 0")
    numbers = [_random() * limits[-1] for _ in range(k)]
    return [items[sum(limit <= number for limit in limits[:-1])] for number in numbers]


def _running_totals(weights: Any) -> list[Any]:
    totals: list[Any] = []
    for weight in listed(weights):
        totals.append(totals[-1] + weight if totals else weight)
    return totals


def _shuffle(x: list[Any]) -> None:
    for place in range(1, len(x)):
        other = _randint(0, place)
        x[place], x[other] = x[other], x[place]


def _sample(population: Any, k: int) -> Any:
    items = listed(population)
    if not 0 <= k <= len(items):
        raise ValueError(f"random.sample cannot take {k} of {len(items)}")
    for place in range(k):
        other = _randint(place, len(items) - 1)
        items[place], items[other] = items[other], items[place]
    return items[:k]


def _gauss(mu: float = 0.0, sigma: float = 1.0) -> Any:
    return acting_fish().gauss(mu, sigma)


def _expovariate(lambd: float = 1.0) -> Any:
    return -math.log(1 - _random()) / lambd


def _refuse(*_: object, **__: object) -> NoReturn:
    raise ValueError(
        "a fish draws from the ocean's seed: give the seed to the ocean, not to random"
    )


class _FishRandom(random.Random):
    """For the rarer functions, which Python builds on these two. They run as plain Python."""

    def random(self) -> Any:
        return _random()

    def getrandbits(self, k: int) -> int:
        if k < 0:
            raise ValueError("random.getrandbits cannot give fewer than 0 bits")
        return sum(_randint(0, 1) << bit for bit in range(k))


_OURS = (
    _random,
    _uniform,
    _randint,
    _randrange,
    _choice,
    _choices,
    _shuffle,
    _sample,
    _gauss,
    _expovariate,
)
_REAL = {name: getattr(random, name) for name in random.__all__ if name.islower()}
_FOR_FISH = (
    {name: getattr(_FishRandom(), name) for name in _REAL}
    | {function.__name__[1:]: function for function in _OURS}
    | {"normalvariate": _gauss, "seed": _refuse, "getstate": _refuse, "setstate": _refuse}
)


def _either(name: str) -> Any:
    """Other threads go on getting Python's own."""

    @wraps(_REAL[name])
    def function(*arguments: Any, **keywords: Any) -> Any:
        return (_REAL if current_record() is None else _FOR_FISH)[name](*arguments, **keywords)

    return function


_EITHER = {name: _either(name) for name in _REAL}
_NAMES = {id(function): name for table in (_REAL, _EITHER) for name, function in table.items()}


def is_random_function(value: object) -> bool:
    return id(value) in _NAMES


def stand_in_for(function: Any) -> Any:
    """What machine code calls in place of a function."""
    return _FOR_FISH[_NAMES[id(function)]] if id(function) in _NAMES else function


@contextmanager
def seeded_by_the_ocean(scopes: Iterable[dict[str, Any]]) -> Iterator[None]:
    """For plain turns. `scopes` may have names from `from random import choice`."""
    swapped = [
        (scope, key, value)
        for scope in (vars(random), *scopes)
        for key, value in list(scope.items())
        if id(value) in _NAMES
    ]
    try:
        for scope, key, value in swapped:
            scope[key] = _EITHER[_NAMES[id(value)]]
        yield
    finally:
        for scope, key, value in reversed(swapped):
            scope[key] = value
