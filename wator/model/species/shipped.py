"""Tells whether a species' code is exactly what we shipped and tested, and so needs no guards.

After changing a file in `model/fish/`, run `python -m wator.model.species.shipped` and put what it
prints in FINGERPRINTS. Until then, all species run with their guards.
"""

from functools import lru_cache
from hashlib import sha256
from types import FunctionType
from typing import Any

from wator.compiler.sources import source_text
from wator.model.species.catalog import BUILT_IN
from wator.model.species.traits import settings_of

FINGERPRINTS = """
4618f85010e8c753 Tuna
a24815a0b9db8bda DewdneyTuna
e584967ab15bdd13 Shark
d7bc9776042c771b DewdneyShark
db4fad5954cf5a8f BasicFish
75cdc794e8adcdb2 DarterFish
a007cd161fa19846 TurningDarter
c1774b545fe443a8 SlowFish
9c033cb53231c66a TurningSlowFish
a1bd556580b13bfe SlowTurningFish
ce3ae9ae4f4efe47 FastFish
fe46cd175c1a2e4b ForwardFish
3a091cd5d5cbc02a ReversingForwardFish
5825931c7c4fb594 CircleFish
aaa78170f6e8c33f AdvancedCircleFish
"""
HARMLESS = ("color", "_abc_impl", "_defined_at", "_scope")


@lru_cache(maxsize=64)
def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


def _described(member: Any) -> str:
    if isinstance(member, property):
        return _described(member.fget) + _described(member.fset)
    if not isinstance(member, FunctionType):
        return repr(member)
    code = member.__code__
    return code.co_qualname + _digest(source_text(member.__globals__, code.co_filename))


def fingerprint_of(species: Any) -> str:
    """Of every member of every class that it extends, but for colors and settings."""
    skipped = (*HARMLESS, *settings_of(species))
    return _digest(
        " ".join(
            name + _described(member)
            for owner in species.__mro__[:-1]
            for name, member in vars(owner).items()
            if name not in skipped
            and (
                (not name.startswith("_abc") and name[:2] != "__")
                or (isinstance(member, FunctionType) and "annotate" not in name)
            )
        )
    )


def is_as_shipped(species: type) -> bool:
    return fingerprint_of(species) in FINGERPRINTS.split()


if __name__ == "__main__":
    for each in BUILT_IN:
        print(fingerprint_of(each), each.__name__)
