"""A small version of benchmarks/challenges.py, with its players."""

from pathlib import Path
from runpy import run_path

import pytest

from wator import Tuna
from wator.activities.activity import built_in_challenges

OCEANS = 5
outcomes = run_path(Path(__file__).parents[2] / "benchmarks" / "challenges.py")["outcomes"]
each_challenge = pytest.mark.parametrize(
    "challenge", built_in_challenges(), ids=lambda challenge: challenge.name
)


def stars(challenge, way):
    return [outcome.stars for outcome in outcomes(challenge, way, OCEANS)]


@each_challenge
@pytest.mark.parametrize("way", ["nothing", "luck"])
def test_a_challenge_is_rarely_won_without_skill(challenge, way):
    assert stars(challenge, way).count(0) >= OCEANS - 1


@each_challenge
def test_its_moral_nearly_always_wins_a_challenge_and_can_earn_three_stars(challenge):
    won = stars(challenge, "skill")
    assert won.count(0) <= 1
    assert 3 in won


def test_the_tuna_leave_room_for_the_sharks_to_be_brought_back():
    [challenge] = (each for each in built_in_challenges() if "bring-back" in each.name)
    ocean = challenge.open().changed({"seed": 1}).build()
    ocean.step(10 * challenge.handout.speed)  # ten seconds of play
    assert ocean.count(Tuna) < 0.1 * ocean.rows * ocean.cols
