"""The class tree. These classes are the only statement of the rules, and they are what runs."""

# isort: off
# The order of these imports is the order of the species in every list and table.
from wator.model.fish.fish import Fish
from wator.model.fish.tuna import DewdneyTuna, Tuna
from wator.model.fish.shark import DewdneyShark, Shark
from wator.model.fish.basic import BasicFish
from wator.model.fish.darter import DarterFish, TurningDarter
from wator.model.fish.slow import SlowFish, SlowTurningFish, TurningSlowFish
from wator.model.fish.fast import FastFish
from wator.model.fish.forward import ForwardFish, ReversingForwardFish
from wator.model.fish.circle import AdvancedCircleFish, CircleFish

__all__ = [
    "AdvancedCircleFish",
    "BasicFish",
    "CircleFish",
    "DarterFish",
    "DewdneyShark",
    "DewdneyTuna",
    "FastFish",
    "Fish",
    "ForwardFish",
    "ReversingForwardFish",
    "Shark",
    "SlowFish",
    "SlowTurningFish",
    "Tuna",
    "TurningDarter",
    "TurningSlowFish",
]
