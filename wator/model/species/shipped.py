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
2e27eedde38312f6 Tuna
ef1878b120251f96 DewdneyTuna
256b0546e48c883e Shark
8d9c000e49769f1d DewdneyShark
e59311a9e70bedf4 BasicFish
925ad69e2889a794 DarterFish
22a88cc85186cbcc TurningDarter
15191a0e1674c945 SlowFish
5a721e5c41ff8e86 TurningSlowFish
1cf583e98e3bd14c SlowTurningFish
aa95f1c7db3dceb6 FastFish
6cf59345852eeb7a ForwardFish
67a10dc1473ecf0b ReversingForwardFish
14e98e45914e6ea3 CircleFish
0e8064927048bb02 AdvancedCircleFish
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
