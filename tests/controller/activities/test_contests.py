"""A contest, as a class sees it."""

import pygame
import pytest


def test_a_contest_replays_the_runs_that_were_scored(player, tmp_path):
    (folder := tmp_path / "entries").mkdir()
    (folder / "arena.toml").write_text("format = 1\nsize = 12")
    for name, parent in (("blind", "Tuna"), ("looking", "DewdneyTuna"), ("far", "FastFish")):
        (folder / f"{name}.py").write_text(f"from wator import *\nclass MyFish({parent}): pass")
    player.click("Contest")
    player.answer_with(folder)
    player.key(pygame.K_RETURN)
    contests = player.game.contests
    assert [each.name for each in contests.results.disqualified] == ["far"]
    ocean = contests.results.arena.ocean(list(contests.species.values()), 0)
    counts = ocean.record(contests.results.arena.steps)
    blind, looking = (counts[contests.species[name]] for name in ("blind", "looking"))
    shares = [0.5, *(b / (b + k) for b, k in zip(blind, looking, strict=True) if b + k)]
    assert contests.results.scores[0, -1, 0] == pytest.approx(sum(shares) / len(shares))
    player.game.speed.set(4000)
    player.until(lambda: contests.run != 0)
    player.game.speed.set(1)  # or the last run could end before the click
    player.click("Show the winner")
    assert contests.standings() == contests.results.standings()
    assert not player.simulation.running
