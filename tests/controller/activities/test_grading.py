"""Grading, as a teacher with no terminal does it."""

import zipfile

import pygame

from wator.controller.arrangement import GRADEBOOK

WRONG = "from wator import *\nclass MyDarterFish(BasicFish): pass"


def test_a_dropped_zip_becomes_a_saved_gradebook_with_feedback(player, tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("Zoë Doe_12_assignsubmission_file_/fish.py", WRONG)
        archive.writestr("Zoë Doe_12_assignsubmission_file_/tank.toml", "format = 1")
    (tmp_path / "roster.csv").write_text("Zoë Doe\nAnn Roe\n", encoding="utf-8")
    grading = player.game.grading
    player.drop(tmp_path / "class.zip")
    player.click("Roster")
    player.answer_with(tmp_path / "roster.csv")
    player.click("SlowFish")
    assert not grading.has_begun()
    player.key(pygame.K_RETURN)
    player.until(lambda: grading.gradebook)
    assert player.game.arrangement.tabs.is_showing(GRADEBOOK)
    player.click("Save marks")
    player.answer_with(tmp_path / "marks.csv")
    header, ann, zoe = (tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()
    assert header == "student,DarterFish,SlowFish,total,note"
    assert ann == "Ann Roe,,,0,nothing was handed in" and zoe.startswith("Zoë Doe,0")
    assert "Expected:" in (tmp_path / "marks feedback" / "Zoë Doe.txt").read_text("utf-8")


def test_a_dropped_folder_that_names_no_lesson_is_a_contest(player, tmp_path):
    (folder := tmp_path / "entries").mkdir()
    (folder / "arena.toml").write_text("format = 1\nsize = 8")
    (folder / "jo.py").write_text("from wator import *\nclass Mine(Tuna): age = 1 / 0")
    player.drop(folder)
    player.key(pygame.K_RETURN)
    player.click("Save table")
    player.answer_with(tmp_path / "table.csv")
    assert "ZeroDivisionError" in (tmp_path / "table.csv").read_text()


def test_a_student_can_ask_whether_a_fish_is_a_legal_entry(player, tmp_path):
    path = tmp_path / "mine.py"
    path.write_text("from wator import *\nclass Mine(DarterFish): pass")
    player.game.fish_files.load_own(path)
    player.settle()
    player.game.coding.show_file(path)
    player.click("Class")
    player.click("Legal entry?")
    assert "at most one cell" in player.notices
    (tmp_path / "arena.toml").write_text("format = 1\nlongest_move = 2")
    player.click("Legal entry?")
    assert "would take mine.py" in player.notices
