from typing import Any

Program = Any


def programs_for(x):
    return {}


def prepare(x):
    pass


def demote(x):
    pass
