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
31c02be2100590ef Tuna
d08f46349ce1cd94 DewdneyTuna
2d1acd57d897ef30 Shark
219604cfd540e982 DewdneyShark
3c3f9b719da2042e BasicFish
ba71c4bfe39dbdf4 DarterFish
d68bc6c99455356a TurningDarter
ef7c5a324ed3f992 SlowFish
7ba5f31bac850e16 TurningSlowFish
bf1547f17ba9f23f SlowTurningFish
b0b0b0d3280e88d5 FastFish
84d8a78cdb1fa70b ForwardFish
cb8b9c4bf9af293b ReversingForwardFish
4ebc6fb82603940b CircleFish
27da9a9586f0e550 AdvancedCircleFish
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
