import zipfile

import pygame
import pytest

from wator import Ocean, load_species, save
from wator.activities.activity import built_in_challenges
from wator.model.fish.registry import registry

MINE = "from wator import Tuna\nimport extra\nclass Mine(Tuna):\n    pass\n"
LONG_LINE = "x = 1" + " " * 300 + "; open('ran', 'a').write('!')"


@pytest.fixture
def sent(tmp_path):
    """A friend's folder, with reef.zip and reef.wator. Their code leaves a mark when it runs."""
    folder = tmp_path / "friend"
    folder.mkdir()
    (folder / "mine.py").write_text(MINE)
    (folder / "extra.py").write_text(LONG_LINE)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        (species,) = load_species("mine.py")
    ocean = Ocean(6, plain=True)
    ocean.populate(species, 7)
    save(ocean, folder / "reef.zip")
    save(ocean, folder / "reef.wator")
    del registry["Mine"]
    return folder / "reef.zip"


def counts(player):
    return {species.__name__: count for species, count in player.frame.counts.items() if count}


def test_a_zip_shows_all_its_code_and_nothing_runs_until_the_player_agrees(sent, player, tmp_path):
    player.drop(sent)
    rows = [row for row, _ in player.find("Code").places()]
    assert player.game.dialogs.top.files == {"mine.py": MINE.splitlines(), "extra.py": [LONG_LINE]}
    assert rows[-1].columns.stop >= len(LONG_LINE)
    player.key(pygame.K_RETURN)
    player.click("Cancel")
    assert not (tmp_path / "ran").exists()
    assert not (tmp_path / "data/received").exists()
    player.drop(sent)
    player.click("Run it")
    assert counts(player) == {"Mine": 7}
    assert (tmp_path / "ran").read_text() == "!"
    assert not player.game.fish_files.own_paths


def test_a_zip_opened_again_asks_again_and_overwrites_no_edit(sent, player, tmp_path):
    received = tmp_path / "data/received"

    def open_it():
        player.key(pygame.K_o, pygame.KMOD_CTRL)
        player.answer_with(sent)
        player.click("Run it")

    open_it()
    open_it()
    assert [folder.name for folder in received.iterdir()] == ["reef"]
    (received / "reef/mine.py").write_text("my edit")
    open_it()
    assert (received / "reef/mine.py").read_text() == "my edit"
    assert (received / "reef (2)/mine.py").read_text() == MINE


def test_share_writes_a_zip_that_opens_unasked_if_it_has_no_code(player, tmp_path):
    shared = player.ocean()
    player.click("Share")
    player.answer_with("reef")
    player.key(pygame.K_RIGHT)
    player.drop(tmp_path / "reef.zip")
    assert player.ocean() == shared


def test_a_challenge_is_shared_with_its_starter_and_not_the_players_answer(player, tmp_path):
    (challenge,) = [each for each in built_in_challenges() if each.name == "7-beat-dewdney"]
    player.game.loader.open(challenge)
    player.until(lambda: player.game.loader.challenge_in_play)
    player.simulation.stop()
    with (tmp_path / "my_shark.py").open("a") as answer:
        answer.write("# my answer\n")
    player.game.oceans.share(tmp_path / "dare.zip")
    player.until(lambda: "Saved" in player.notices)
    with zipfile.ZipFile(tmp_path / "dare.zip") as zipped:
        assert zipped.read("my_shark.py").decode() == challenge.starter()
    player.simulation.stop()
    player.drop(tmp_path / "dare.zip")
    player.game.dialogs.gui["Run it"].command.run()
    player.until(lambda: player.game.loader.challenge.swimming)
    assert player.game.loader.challenge.activity.path.parent.name == "dare"
    assert player.game.loader.challenge.activity.goal == challenge.goal


def test_a_snapshot_offers_the_file_that_lies_beside_it(sent, player, tmp_path):
    player.drop(sent.with_suffix(".wator"))
    assert "mine.py" in player.game.dialogs.top.words
    assert not (tmp_path / "ran").exists()
    player.click("Load it")
    assert counts(player) == {"Mine": 7}
