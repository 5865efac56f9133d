import pytest

from wator.activities.activity import built_in_puzzles


@pytest.mark.parametrize(
    ("card", "title"), [("Gallery", "Gallery"), ("New fish", "New fish"), ("Puzzles", "Puzzles")]
)
def test_a_card_on_the_first_screen_opens_its_dialog(player, card, title):
    player.click(card)
    assert player.game.dialogs.top.title == title


def test_the_puzzle_card_shows_and_opens_the_first_that_is_unsolved(player):
    first, second = built_in_puzzles()[:2]
    assert player.find("Next puzzle").title == "Puzzle 1"
    player.game.progress.note_stars(first, (True, False, False))
    player.settle()
    assert player.find("Next puzzle").title == "Puzzle 2"
    player.click("Next puzzle")
    assert player.game.puzzles.puzzle == second
