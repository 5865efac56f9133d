"""A second Wa-Tor, which shares no code with ours, and shuffles all tuna and then all sharks.

Run this file to work out LONG_RUNS again, which takes some minutes.
"""

import random

GESTATION, STARVATION, WARM_UP = {"tuna": 3, "shark": 10}, 3, 200

# The mean share of cells with a tuna and with a shark, by whether the fish look before they pick.
LONG_RUNS = {False: [0.6527, 0.10488], True: [0.45165, 0.09031]}


def mean_shares(looks_first, side=200, steps=3000):
    dice, size = random.Random(1), side * side
    around = [
        [(row + r) % side * side + (col + c) % side for r, c in ((0, 1), (1, 0), (0, -1), (-1, 0))]
        for row in range(side)
        for col in range(side)
    ]
    kinds = dice.choices(["tuna", "shark", None], [30, 5, 65], k=size)
    ages, hungers = [dice.randrange(GESTATION.get(kind, 1)) for kind in kinds], [0] * size

    def target_of(cell, kind):
        if not looks_first:
            return dice.choice(around[cell])
        prey = kind == "shark" and [other for other in around[cell] if kinds[other] == "tuna"]
        return dice.choice(prey or [other for other in around[cell] if not kinds[other]] or [cell])

    def turn(cell, kind):
        target, age, hunger = target_of(cell, kind), ages[cell] + 1, hungers[cell] + 1
        if kinds[target] is None or (kind == "shark" and kinds[target] == "tuna"):
            hunger = 0 if kinds[target] else hunger
            if age >= GESTATION[kind]:
                age = ages[cell] = hungers[cell] = 0
            else:
                kinds[cell] = None
            cell = target
        kinds[cell] = None if kind == "shark" and hunger >= STARVATION else kind
        ages[cell], hungers[cell] = age, hunger

    totals = dict.fromkeys(GESTATION, 0)
    for step in range(WARM_UP + steps):
        for kind in GESTATION:
            cells = [cell for cell, there in enumerate(kinds) if there == kind]
            dice.shuffle(cells)
            for cell in cells:
                turn(cell, kind)
        for kind in totals if step >= WARM_UP else ():
            totals[kind] += kinds.count(kind)
    return [total / steps / size for total in totals.values()]


if __name__ == "__main__":
    print({looks_first: mean_shares(looks_first) for looks_first in LONG_RUNS})
