"""Refuses the randomness and the clocks that would make a run impossible to replay."""

from collections.abc import Iterable
from types import ModuleType

from wator.model.errors import SpeciesError, own_members, place
from wator.model.species.bytecode import Mention, mentions_of
from wator.model.species.random_module import is_random_function

SEEDED = "draw inside a method, with self.chance(p), random.random() and their kin"
CLOCK = "count turns in the fish's memory, or use self.chance(p)"
UNREPEATABLE = {
    "random": SEEDED,
    "secrets": SEEDED,
    "uuid": SEEDED,
    "time": CLOCK,
    "datetime": CLOCK,
}


def _home_of(value: object) -> str:
    """The name of the module that a value is, or comes from."""
    if isinstance(value, ModuleType):
        return value.__name__
    owner = getattr(value, "__self__", value)  # random.random is a method of a hidden object
    return str(getattr(value, "__module__", None) or type(owner).__module__)


def refuse_unrepeatable(mentions: Iterable[Mention], only: str | None = None) -> None:
    for mention in mentions:
        imported = mention.operation == "IMPORT_NAME" and only is None
        home = mention.name if imported else _home_of(mention.value)
        is_module = home == "random" and (imported or isinstance(mention.value, ModuleType))
        if only is None and (is_module or is_random_function(mention.value)):
            continue  # in a turn, these draw from the ocean's seed
        for module in UNREPEATABLE.keys() & home.split("."):
            if only in (None, module):
                where = place(mention.filename, mention.line)
                reason = f"`{module}` would make a run impossible to replay"
                raise SpeciesError(f"{where}: {reason}: {UNREPEATABLE[module]}")


def check_repeatable(species: type) -> None:
    refuse_unrepeatable(mentions_of(species))
    where, members = vars(species)["_defined_at"], own_members(species)
    for only in (None, "random"):
        refuse_unrepeatable((Mention("", name, value, *where) for name, value in members), only)
