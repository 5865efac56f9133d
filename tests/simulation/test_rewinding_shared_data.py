"""Rewind is exact even for fish that steer by what they share."""

import sys

import pytest

from wator import Ocean, Tuna, load_species
from wator.simulation import timeline as timeline_module
from wator.simulation.edits import StrokeSegment
from wator.simulation.timeline import Timeline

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
