"""The samples were written by Wator 2.0, which kept lessons and scores in two files."""

import shutil
from pathlib import Path

import pytest

from wator.activities.activity import Activity, built_in_challenges, built_in_lessons, find_lesson
from wator.controller.activities.progress import PASSED, Best, Progress
from wator.controller.notices import Notices
from wator.files.handout import Handout

TEACHERS = Activity(Path("hermit.toml"), Handout(instructions="Hide."))


@pytest.fixture
def start(tmp_path):
    notices = Notices()
    yield lambda: Progress(tmp_path, notices)
    notices.close()


@pytest.mark.parametrize("has_saved_since", [False, True])
def test_all_the_progress_of_version_2_is_kept(start, tmp_path, has_saved_since):
    shutil.copytree(Path(__file__).with_name("samples"), tmp_path, dirs_exist_ok=True)
    if has_saved_since:
        start().note_file(find_lesson("SlowFish"), Path("slow.py"))
        (tmp_path / "lessons.json").unlink()
        (tmp_path / "scores.json").unlink()
    progress = start()
    assert [each.name for each in built_in_lessons() if progress.has_passed(each)] == ["DarterFish"]
    assert progress.file_for(find_lesson("DarterFish")) == Path("my_darter_fish.py")
    assert progress.file_for(find_lesson("TurningDarter")) == Path("my_turning_darter.py")
    assert progress.has_passed(TEACHERS)
    bests = [progress.best(each) for each in built_in_challenges()]
    assert bests == [Best(1 + number % 3, 100 + number) for number in range(7)]
    assert progress.best(Handout()) == Best(score=35)


def test_two_windows_keep_each_others_progress_and_the_better_result(start):
    challenge = built_in_challenges()[0]
    one = start()
    other = start()
    one.note_result(challenge, Best(3, 90))
    one.note_result(TEACHERS, PASSED)
    other.note_result(challenge, Best(1, 10))
    assert start().best(challenge) == Best(3, 90)
    assert start().has_passed(TEACHERS)
