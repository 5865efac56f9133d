import itertools
import random
import sys

import numpy as np
import pytest

from wator import DarterFish, Direction, Ocean, Shark, Tuna, load_species
from wator.model.ocean.ocean import ROCK, WATER
from wator.simulation import timeline as timeline_module
from wator.simulation.edits import Configure, StrokeSegment, Toggle, footprint
from wator.simulation.timeline import Timeline


def small_ocean():
    ocean = Ocean(6, 7, seed=3, plain=True)
    ocean.populate(Tuna, 12)
    ocean.populate(Shark, 3)
    return ocean


def random_edit(dice):
    ends = [(dice.randrange(-3, 9), dice.randrange(-3, 9)) for _ in range(2)]
    paint = dice.choice([Tuna, Shark, DarterFish, ROCK, WATER])
    return dice.choice(
        [
            StrokeSegment(paint, *ends, dice.choice([1, 3]), dice.choice([None, *Direction])),
            Configure(Tuna, {"gestation": dice.randrange(1, 5)}),
            Toggle(dice.choice(["wrap", "moves_only"])),
        ]
    )


@pytest.fixture
def keyframe_at_every_step(monkeypatch):
    monkeypatch.setattr(timeline_module, "KEYFRAME_SECONDS", 0)
    monkeypatch.setattr(timeline_module, "COPY_SHARE", float("inf"))


@pytest.mark.parametrize("keyframes", [1, 2, 5, 100])
@pytest.mark.parametrize("seed", range(3))
def test_every_kept_step_comes_back_exactly_within_the_budget(
    keyframe_at_every_step, seed, keyframes
):
    dice, ocean = random.Random(seed), small_ocean()
    budget = keyframes * ocean.nbytes
    timeline, seen = Timeline(ocean, budget), [ocean.copy()]
    for _ in range(70):
        roll = dice.random()
        if roll < 0.3:
            step = dice.randint(max(timeline.end - 8, 0) if roll < 0.2 else 0, timeline.end)
            timeline.go_to(step)
            assert ocean == seen[step]
            timeline.go_to(timeline.end if roll > 0.1 else step)
            continue
        if roll < 0.5:
            timeline.edit(random_edit(dice))
        else:
            timeline.advance(1)
        seen[ocean.steps :] = [ocean.copy()]
        assert timeline.end == ocean.steps
        assert timeline.nbytes <= budget


def test_thinning_keeps_the_recent_past_nearer_at_hand_than_the_old(
    keyframe_at_every_step, monkeypatch
):
    ocean = Ocean(2, seed=1, plain=True)
    timeline = Timeline(ocean, 16 * ocean.nbytes)
    for _ in range(1000):
        timeline.advance(1)
    replayed, record = [], Ocean.record
    monkeypatch.setattr(Ocean, "record", lambda self, n: replayed.append(n) or record(self, n))
    timeline.go_to(995)
    assert sum(replayed) <= 3
    assert timeline.start == 0


def test_a_prefetch_makes_the_next_steps_back_short_and_changes_nothing(monkeypatch):
    clock, record = [0.0], Ocean.record

    def timed(ocean, steps):
        clock[0] += steps * timeline_module.KEYFRAME_SECONDS / 4
        return record(ocean, steps)

    monkeypatch.setattr(Ocean, "record", timed)
    monkeypatch.setattr(timeline_module, "perf_counter", lambda: clock[0])
    ocean = Ocean(3, seed=1, plain=True)
    timeline = Timeline(ocean, 30 * ocean.nbytes)
    for step in range(1500):
        if step % 100 == 50:
            timeline.edit(StrokeSegment(ROCK if step % 200 == 50 else WATER, (1, 1), (1, 1)))
        timeline.advance(1)
    for step in reversed(range(1100, 1500)):
        began = clock[0]
        timeline.go_to(step)
        assert clock[0] - began <= 2 * timeline_module.KEYFRAME_SECONDS
        timeline.start_prefetch()
        while timeline.prefetch():
            pass
        assert (ocean.steps, ocean.is_rock(1, 1)) == (step, 50 <= step % 200 < 150)


def test_rewind_is_off_where_not_one_keyframe_fits():
    ocean = small_ocean()
    timeline = Timeline(ocean, ocean.nbytes - 1)
    timeline.advance(3)
    assert (timeline.start, timeline.nbytes, ocean.steps) == (None, 0, 3)


@pytest.mark.parametrize("work_per_keyframe", [1, 2, 3, 5, 7, 11, 1000])
def test_a_full_log_of_edits_gives_up_the_oldest_steps(monkeypatch, work_per_keyframe):
    monkeypatch.setattr(timeline_module, "perf_counter", itertools.count().__next__)
    monkeypatch.setattr(timeline_module, "KEYFRAME_SECONDS", work_per_keyframe)
    monkeypatch.setattr(timeline_module, "COPY_SHARE", float("inf"))
    monkeypatch.setattr(timeline_module, "MAX_EDITS", 10)
    dice, ocean, seen = random.Random(1), small_ocean(), []
    timeline = Timeline(ocean)
    for _ in range(40):
        timeline.edit(random_edit(dice))
        seen.append(ocean.copy())
        timeline.advance(1)
    assert 29 <= timeline.start < 40  # the last ten edits follow that of step 29
    for step in range(timeline.start, 40):
        timeline.go_to(step)
        assert ocean == seen[step]


@pytest.mark.parametrize("size", [1, 3, 9])
@pytest.mark.parametrize("end", [(20, 20), (20, 33), (7, 26), (31, 9), (8, 20)])
def test_a_segment_covers_what_its_tip_would_if_it_were_pressed_all_along_the_way(size, end):
    pressed, reach = np.zeros((40, 40), bool), size // 2
    length = max(abs(end[0] - 20), abs(end[1] - 20)) + 1
    for row, col in np.linspace((20, 20), end, length).round().astype(int):
        pressed[row - reach : row + reach + 1, col - reach : col + reach + 1] |= footprint(size)
    rows, cols = StrokeSegment(ROCK, (20, 20), end, size).cells(40, 40, wrap=False)
    assert [*zip(rows, cols, strict=True)] == [*zip(*np.nonzero(pressed), strict=True)]


def test_a_segment_wraps_across_the_seam_and_stops_at_a_wall():
    segment = StrokeSegment(ROCK, (0, 0), (0, 0), size=3)
    assert len(segment.cells(5, 5, wrap=True)[0]) == 9
    assert len(segment.cells(5, 5, wrap=False)[0]) == 4
    assert len(segment.cells(2, 1, wrap=True)[0]) == 2


# Rewind is exact even for fish that steer by what they share.

TIDE = """
from wator import BasicFish
import moon
from moon import wax

turns, scent, diary = 0, [[0] * 3], open(__file__)
diary.close()

class Score:
    points = 0

score = Score()

class Tide(BasicFish):
    count = 0

    def act(self):
        global turns
        {change}
        if {number} % 3 and diary:
            super().act()
"""
MOON = "phase = 0\ndef wax():\n    global phase\n    phase += 1\n    return phase\n"
WAYS_TO_SHARE = [
    ("turns += 1", "turns"),
    ("Tide.count += 1", "Tide.count"),
    ("scent[0][1] += 1", "scent[0][1]"),
    ("scent.append(0)", "len(scent)"),
    ("Score.points += 1", "Score.points"),
    ("score.points += 1", "score.points"),
    ("moon.phase += 1", "moon.phase"),
    ("pass", "wax()"),
]


@pytest.fixture
def tide(tmp_path, monkeypatch):
    def tide(change, number):
        (tmp_path / "moon.py").write_text(MOON)
        (tmp_path / "tide.py").write_text(TIDE.format(change=change, number=number))
        return load_species(tmp_path / "tide.py")[0]

    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    yield tide
    sys.modules.pop("moon", None)


@pytest.mark.parametrize("keyframes", [1, 4, 30])
@pytest.mark.parametrize(("change", "number"), WAYS_TO_SHARE)
def test_every_step_comes_back(tide, monkeypatch, change, number, keyframes):
    monkeypatch.setattr(timeline_module, "KEYFRAME_SECONDS", 0)
    monkeypatch.setattr(timeline_module, "COPY_SHARE", float("inf"))
    ocean = Ocean(6, seed=1, plain=True)
    ocean.place(Tuna, 5, 5)
    timeline, seen = Timeline(ocean, keyframes * (ocean.nbytes + 9_000)), []
    for step in range(40):
        if step == 2:  # so that the first keyframe knows nothing of it
            timeline.edit(StrokeSegment(tide(change, number), (0, 0), (0, 3)))
        seen.append(ocean.copy())
        timeline.advance(1)
    for step in (39, 38, 7, 1, 20, 3, 2, 33):
        timeline.go_to(step)
        assert ocean == seen[step]
        timeline.start_prefetch()
        timeline.prefetch()
    timeline.advance(6)
    assert ocean == seen[39]
