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
cc3fbf24f9815377 Tuna
7bde57e0c2bae681 DewdneyTuna
6c27fc359eb96c8c Shark
35ca0b9c2f9284dd DewdneyShark
099cdf1cdd1b218d BasicFish
267b42b5530396aa DarterFish
59cd64ade8848034 TurningDarter
ec382de90e62487f SlowFish
a4a90e8944eb1bfc TurningSlowFish
1c7d032dc7785840 SlowTurningFish
026a97eb29e9a963 FastFish
5b54768f8357f383 ForwardFish
75717e31cf54cc83 ReversingForwardFish
fc6c52aa5e12e529 CircleFish
a35871391716d164 AdvancedCircleFish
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
