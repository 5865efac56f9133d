"""Random numbers that depend on the seed, the step and the place, and on nothing else.

So threads, rewind and a resumed snapshot all see the same numbers.
"""

from wator.engine.primitives import high_product

UNCHECKED_ARITHMETIC = True  # machine code keeps the low 64 bits, which is all that is wanted
LOW_64 = 2**64 - 1
LOW_53 = 2**53 - 1
LOW_37 = 2**37 - 1
LOW_34 = 2**34 - 1
LOW_33 = 2**33 - 1


def mixed(key: int, number: int) -> int:
    """A new key that tells nothing of `key` or `number` (the SplitMix64 hash)."""
    bits = ((number + 1) * 0x9E3779B97F4A7C15 + key) & LOW_64
    bits = (bits ^ (bits >> 30 & LOW_34)) * 0xBF58476D1CE4E5B9 & LOW_64
    bits = (bits ^ (bits >> 27 & LOW_37)) * 0x94D049BB133111EB & LOW_64
    return bits ^ (bits >> 31 & LOW_33)


def rolled(dice: int) -> int:
    """The dice, an odd number, after one more roll (Lehmer's generator). The high bits are good."""
    return dice * 0xF1357AEA2E62A9C5 & LOW_64


def passed_on(dice: int) -> int:
    """The dice for the next turn. It need not wait to learn how often this turn rolls them."""
    return dice * 0xDA942042E4DD58B5 & LOW_64


below = high_product  # of dice and their sides: what they show, from 0 to sides - 1


def fraction(dice: int) -> float:
    """What the dice show, from 0 up to 1."""
    return (dice >> 11 & LOW_53) * 2.0**-53
