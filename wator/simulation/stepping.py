"""New steps: how many are due, on how many cores, and what the player should hear of them."""

from collections.abc import Iterator, Mapping

import numpy as np

from wator.engine.engine import usable_cores
from wator.model.fish import Fish
from wator.model.ocean.ocean import Ocean
from wator.model.species import SpeciesError, with_offspring
from wator.simulation.printout import Printout
from wator.simulation.report import Message
from wator.simulation.timeline import Counts, Timeline

CATCH_UP_SECONDS = 0.1  # steps that were not taken within this time are skipped
CATCH_UP_BATCHES = 8  # flat out, the ocean runs this far ahead of a game loop that has stalled
CELLS_A_CORE = 1e8  # that one core can step in a second, with time to spare


def most_steps_due(timeline: Timeline, speed: float) -> float:
    return max(min(speed * CATCH_UP_SECONDS, timeline.batch * CATCH_UP_BATCHES), 2.0)


def threads_for(ocean: Ocean, speed: float, has_input: bool) -> int | None:
    """Leave the game loop a core while the player is busy, or if the others can keep up."""
    spare = max(usable_cores() - 1, 1)
    is_easy = speed * ocean.rows * ocean.cols <= spare * CELLS_A_CORE
    return spare if is_easy or has_input else None


def take_steps(timeline: Timeline, steps: int, printout: Printout) -> Counts:
    """The counts after each step. They end early before a student's mistake, or with no fish."""
    first = timeline.ocean.steps
    try:
        with printout.listening(timeline.ocean.followed):
            counts = timeline.advance(steps)
        wanted = int(np.count_nonzero(sum(counts.values(), np.zeros(steps, np.int64)))) + 1
        if wanted >= steps:
            return counts
    except SpeciesError:
        if not (wanted := timeline.ocean.steps - first):
            raise
    timeline.go_to(first)
    timeline.ocean.unfollow()
    return timeline.advance(wanted)


def extinctions(first: int, before: Mapping[type[Fish], int], counts: Counts) -> Iterator[Message]:
    """For steps that began at `first`, with the counts `before`."""
    gone = [species for species, run in counts.items() if before[species] and not run[-1]]
    # A species that the living may spawn or become has not died out.
    living = [species for species, run in counts.items() if run[-1]]
    possible = with_offspring(living, counts) if gone else set()
    for species in gone:
        if species.__name__ not in possible:
            step = first + 1 + int(np.count_nonzero(counts[species]))
            yield Message(f"{species.__name__} died out at step {step:,}.", step=step)
