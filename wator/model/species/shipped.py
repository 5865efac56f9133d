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
10dcc3feb46873ac Tuna
bdb1810d3e98c611 DewdneyTuna
ce187288a2b07889 Shark
8739375d6862accd DewdneyShark
15f152b0a893a857 BasicFish
70fa9707d0e1baff DarterFish
5dcf940aabff952d TurningDarter
12a93da7b32eea08 SlowFish
261420f119024574 TurningSlowFish
9efb10c6ada2f578 SlowTurningFish
8b2c3c1f78f05e41 FastFish
64a8ca87613da234 ForwardFish
97256ca245da1268 ReversingForwardFish
6189c81bdf6189cb CircleFish
31d35cbc9c10dbc1 AdvancedCircleFish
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
