"""Random numbers that depend on the seed, the step and the place, and on nothing else.

So threads, rewind and a resumed snapshot all see the same numbers.
"""

from wator.engine.primitives import high_bits, high_product, multiply_add


def mixed(key: int, number: int) -> int:
    """A new key that tells nothing of `key` or `number` (the SplitMix64 hash)."""
    bits = multiply_add(number + 1, 0x9E3779B97F4A7C15, key)
    bits = multiply_add(bits ^ high_bits(bits, 34), 0xBF58476D1CE4E5B9, 0)
    bits = multiply_add(bits ^ high_bits(bits, 37), 0x94D049BB133111EB, 0)
    return bits ^ high_bits(bits, 33)


def rolled(dice: int) -> int:
    """The dice, an odd number, after one more roll (Lehmer's generator). The high bits are good."""
    return multiply_add(dice, 0xF1357AEA2E62A9C5, 0)


def below(dice: int, sides: int) -> int:
    """What the dice show, from 0 to sides - 1."""
    return high_product(dice, sides)


def fraction(dice: int) -> float:
    """What the dice show, from 0 up to 1."""
    return high_bits(dice, 53) * 2.0**-53
