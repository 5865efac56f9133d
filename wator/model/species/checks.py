"""What a student's class is refused for before it ever swims, each time with the way out."""

import inspect
from collections.abc import Iterator
from types import FunctionType, ModuleType

from wator.model.engine.bytecode import instructions_of, value_named
from wator.model.engine.fields import fields_of
from wator.model.fish import Fish
from wator.model.limits import Life
from wator.model.mistakes import (
    SpeciesError,
    functions_of,
    is_built_in,
    mistake_in,
    own_classes,
    place,
)
from wator.model.species.catalog import default_life
from wator.model.species.colors import color_of

LUCK = "use self.chance(p), self.choose(list), self.random_int(low, high) or self.random()"
CLOCK = "count turns in the fish's memory, or use self.chance(p)"
UNREPEATABLE = {"random": LUCK, "secrets": LUCK, "uuid": LUCK, "time": CLOCK, "datetime": CLOCK}


def check_species(species: object) -> None:
    """Raises a ValueError unless `species` is a class of fish that can swim."""
    if not (isinstance(species, type) and issubclass(species, Fish)):
        raise ValueError(f"expected a species, such as Tuna, not {species!r:.80}")
    if inspect.isabstract(species):
        _refuse_abstract(species)
    if is_built_in(species):
        return
    for message in _clashes(species):
        raise mistake_in(species, message)
    _refuse_constructor(species)
    _refuse_unrepeatable(species)
    color_of(species)
    try:
        default_life(species)
    except ValueError as error:
        raise mistake_in(species, str(error)) from None


def _refuse_abstract(species: type[Fish]) -> None:
    if species is Fish:
        raise ValueError("Fish is abstract: use a species, such as Tuna or BasicFish")
    missing = min(species.__abstractmethods__)
    way_out = "add it, or extend BasicFish" if missing == "ok_to_move" else "add it"
    raise mistake_in(species, f"{species.__name__} has no {missing} method: {way_out}")


def _clashes(species: type[Fish]) -> Iterator[str]:
    """Names in the student's classes that would break the fish that they extend."""
    parent = next(c for c in species.__mro__ if is_built_in(c))
    for owner in own_classes(species):
        for name, value in vars(owner).items():
            inherited = inspect.getattr_static(parent, name, None)
            if name in Life.model_fields:
                if not hasattr(parent, name):
                    yield f"{name} has no effect on a {parent.__name__}: pick another name"
            elif name in ("hunger", "age") and value == 0:
                continue  # every fish starts so already
            elif (
                name in fields_of(parent)
                or isinstance(inherited, property)
                or (
                    inspect.isfunction(inherited)
                    and (name[0] == "_" != name[1] or not callable(value))
                )
            ):
                yield f"every fish already has a {name}: pick another name"


def _refuse_constructor(species: type[Fish]) -> None:
    for owner in own_classes(species):
        for function in functions_of(owner):
            if function.__name__ == "__init__":
                where = place(function.__code__.co_filename, function.__code__.co_firstlineno)
                way_out = "give starting values in the class body, such as `steps = 0`"
                raise SpeciesError(f"{where}: a fish has no __init__: {way_out}")


def _home_of(value: object) -> str:
    """The name of the module that a value is, or comes from."""
    if isinstance(value, ModuleType):
        return value.__name__
    owner = getattr(value, "__self__", None)  # random.random is a method of a hidden object
    return str(getattr(value, "__module__", None) or type(owner).__module__)


def _modules_used(function: FunctionType, name: str, operation: str) -> list[str]:
    if operation == "IMPORT_NAME":
        return name.split(".")
    if operation in ("LOAD_GLOBAL", "LOAD_DEREF"):
        return _home_of(value_named(function, name)).split(".")
    return []


def _refuse_unrepeatable(species: type[Fish]) -> None:
    used: list[str] = []
    for function, step in instructions_of(species):
        through_numpy = used == ["numpy"] and step.argval == "random"
        used = ["random"] if through_numpy else _modules_used(function, step.argval, step.opname)
        for module in UNREPEATABLE.keys() & used:
            where = place(function.__code__.co_filename, step.positions and step.positions.lineno)
            reason = f"`{module}` would make a run impossible to replay"
            raise SpeciesError(f"{where}: {reason}: {UNREPEATABLE[module]}")
