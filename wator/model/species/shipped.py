"""Tells whether a species' code is exactly what we shipped and tested, and so needs no guards.

After changing a method that our species use, run `python -m wator.model.species.shipped`, which
renews FINGERPRINTS. Until then, those species run with their guards.
"""

import ast
import dis
import inspect
import re
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import FunctionType
from typing import Any

from wator.compiler.sources import definition_of, source_text
from wator.model.fish.registry import is_built_in
from wator.model.species.catalog import BUILT_IN
from wator.model.species.traits import settings_of
from wator.model.species.user_code import instructions_in

FINGERPRINTS = """
e9bfc821f599d2a5 Tuna
9cbe16bc4a70dda5 DewdneyTuna
cf5ea0a64e354f71 Shark
c75d10b6086dd122 DewdneyShark
867e75f17fca2338 BasicFish
e7f5cd83fcf0a5a0 DarterFish
c4f4dad73064cd52 TurningDarter
49ee2b30357ca352 SlowFish
2ca09dcbfbf3dc0a TurningSlowFish
7f7ae2aad9b8bf12 SlowTurningFish
1ddc1a21954e00f8 FastFish
0d1300d87cabe607 ForwardFish
b999d209d31c1f39 ReversingForwardFish
866501dd603a2e21 CircleFish
d2c3051b6a89b2ed AdvancedCircleFish
"""
ENTRY_POINTS = ("_take_turns", "_start_lives", "is_predator", "eats", "__init__", "born")


@cache
def _text_of(function: FunctionType) -> str:
    """Without its comments and its docstring."""
    definition = definition_of(function, verify=False)
    if not isinstance(definition, ast.FunctionDef):
        return repr(function)
    body = definition.body[1:] if ast.get_docstring(definition) else definition.body
    lines = source_text(function.__globals__, function.__code__.co_filename).splitlines()
    kept = [line for each in body for line in lines[each.lineno - 1 : each.end_lineno]]
    code = (re.sub(r" *#.*", "", line) for line in kept)
    return "\n".join([function.__code__.co_qualname, *filter(None, code)])


@cache
def _names_in(function: FunctionType) -> list[str]:
    steps = instructions_in(function.__code__)
    names = {step.argval for step in steps if step.opcode in dis.hasname}
    return sorted(names)


def fingerprint_of(species: Any) -> str:
    """Of all that a turn can reach in its classes and in `model/fish/`, but for its settings."""
    names = list(ENTRY_POINTS)
    texts = set()
    settings = settings_of(species)
    scopes: list[Any] = [vars(owner) for owner in species.__mro__[:-1]]
    helpers: dict[str, FunctionType] = {}
    for name in names:  # the list grows
        members = [scope[name] for scope in (*scopes, helpers) if name in scope]
        for member in members if name not in settings else ():
            parts = (member.fget, member.fset) if isinstance(member, property) else (member,)
            for part in parts:
                if not isinstance(part, FunctionType):
                    texts.add(f"{name} = {part!r}")
                    continue
                texts.add(_text_of(part))
                helpers |= _helpers_of(part)
                names += [each for each in _names_in(part) if each not in names]
    return sha256(" ".join(sorted(texts)).encode(errors="replace")).hexdigest()[:16]


def _helpers_of(function: FunctionType) -> dict[str, FunctionType]:
    scope = function.__globals__
    named = {name: inspect.unwrap(scope[name]) for name in _names_in(function) if name in scope}
    return {name: each for name, each in named.items() if isinstance(each, FunctionType)}


def is_as_shipped(species: type) -> bool:
    return is_built_in(species) and fingerprint_of(species) in FINGERPRINTS.split()


if __name__ == "__main__":
    renewed = "".join(f"{fingerprint_of(each)} {each.__name__}\n" for each in BUILT_IN)
    text = Path(__file__).read_text("utf-8")
    Path(__file__).write_text(text.replace(FINGERPRINTS, "\n" + renewed), "utf-8", newline="\n")
