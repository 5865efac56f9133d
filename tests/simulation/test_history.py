import numpy as np

from wator import Shark, Tuna
from wator.simulation.history import History


def counted(steps, **options):
    """A history in which the count of tuna is the number of the step."""
    history = History(**options)
    for first in range(history.start, steps, 1000):
        history.record(first, {Tuna: np.arange(first, min(first + 1000, steps))})
    return history


def test_every_recent_step_is_kept():
    table = counted(2500).table(2499)
    assert table.steps.tolist() == table.counts[Tuna].tolist() == list(range(2500))


def test_a_long_run_keeps_its_newest_steps_whole_and_an_outline_of_the_rest():
    history = counted(100_000, start=7, recent_steps=512)
    assert history.table(history.last).steps.tolist() == list(range(100_000 - 512, 100_000))
    outline = history.between(0, 100_000, 300)
    assert outline.steps.tolist() == outline.counts[Tuna].tolist()
    assert (outline.steps[0], outline.steps[-1]) == (7, 99_999)
    assert 150 <= len(outline.steps) <= 302


def test_recording_an_earlier_step_forgets_the_later_ones():
    history = counted(50)
    history.record(20, {Tuna: 999})
    assert history.last == 20
    assert history.table(49).counts[Tuna].tolist() == [*range(20), 999]


def test_a_new_future_from_before_the_recent_steps_has_no_stale_counts():
    history = counted(5000, recent_steps=64)
    history.record(100, {Tuna: [100, 101, 102]})
    table = history.between(0, 5000, 1000)
    assert table.steps.tolist() == table.counts[Tuna].tolist()
    assert history.table(102).steps.tolist() == [100, 101, 102]


def test_a_species_counts_as_zero_before_it_arrives_and_is_left_out_if_it_never_lived():
    history = History()
    history.record(0, {Tuna: [5, 6], Shark: [0, 0]})
    assert list(history.table(1).counts) == [Tuna]
    history.record(2, {Tuna: 7, Shark: 1})
    assert history.table(2).counts[Shark].tolist() == [0, 0, 1]
