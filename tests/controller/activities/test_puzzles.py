from pathlib import Path
from types import SimpleNamespace

import pygame
import pytest

from wator.activities.activity import built_in_puzzles, find_lesson
from wator.activities.puzzles import LOADING_SECONDS
from wator.controller.arrangement import PUZZLE
from wator.controller.code.why import OVER
from wator.model.fish.layer import known_layers
from wator.view.passes.far import LayerTints
from wator.view.passes.game import place_of_ending_button

FIRST, SECOND = built_in_puzzles()[:2]
START = "from wator import Tuna\n\nclass Pip(Tuna):\n    def act(self):\n"
AHEAD = "self.move(self.ahead())"
TEACHERS = """
format = 1
title = "Two ways"
instructions = "Swim to the pearl."
words = ["move", "ahead"]
hints = ["Look.", "Look again."]
fish_files = ["starter.py"]
speed = 1000
wrap = false
legend = { F = "Pip" }
species.Pip = { gestation = "never" }
[goal]
write = true
steps = 6
on_pearls = { Pip = 1 }
par = { steps = 6, length = 6 }
[[oceans]]
picture = "F> . * ."
[[oceans]]
picture = ". . F< *"
[[oceans]]
hidden = true
picture = "F> * . ."
[[oceans]]
finale = true
size = 20
species.Pip = { count = 30 }
"""
THERE_AND_BACK = ("if self.is_rock(self.ahead()):", "    self.reverse()", AHEAD)


def write(player, *lines):
    player.game.coding.shown.code.replace_all(START + "".join(f"        {n}\n" for n in lines))


def run(player, *lines):
    write(player, *lines)
    player.click("Run")
    player.until(lambda: player.game.puzzles.judgment and not player.game.jobs)
    player.until(lambda: player.simulation.is_settled and not player.simulation.running)


def results(player):
    return [
        each.has_passed if each.frame else "hidden" for each in player.game.puzzles.thumbnails()
    ]


def marked_lines(player):
    return [row + 1 for row, note in player.game.coding.line_notes().items() if not note.is_quiet]


def open_next(player):
    player.key(pygame.K_p, pygame.KMOD_CTRL)
    player.until(player.game.puzzles.thumbnails)
    player.game.speed.set(1000)
    return player


@pytest.fixture
def first(player):
    return open_next(player)


@pytest.fixture
def teachers(player, tmp_path):
    (tmp_path / "puzzle.toml").write_text(TEACHERS)
    (tmp_path / "starter.py").write_text(START + "        pass\n")
    player.drop(tmp_path / "puzzle.toml")
    assert "This puzzle comes with" in player.game.dialogs.top.words
    player.key(pygame.K_RETURN)
    player.until(player.game.puzzles.thumbnails)
    return player


def test_the_first_puzzle_is_won_by_typing_one_line_and_the_card_leads_on(first):
    assert first.game.views.view.hud.pearls == first.simulation.settings.pearls != ()
    first.click("Hint")  # after which the keys are still the editor's
    first.key(pygame.K_BACKSPACE, times=len("pass"))
    first.type(AHEAD)
    first.key(pygame.K_s, pygame.KMOD_CTRL)
    first.until(lambda: first.game.views.view.hud.ending)
    assert first.game.views.view.hud.ending.stars == 3
    first.drag(place_of_ending_button(first.camera).center)
    assert first.game.puzzles.puzzle == SECOND
    assert [file.name for file in first.game.fish_files.paths] == [SECOND.name_for_copy]


def test_the_cursor_starts_before_the_first_comment_of_a_starter_with_no_pass(player):
    player.game.puzzles.loader.open(SECOND)
    player.until(player.game.puzzles.thumbnails)
    assert player.game.coding.shown.code.document.current_line_after_cursor.startswith("# ")


@pytest.mark.parametrize(
    ("name", "before"),
    [
        ("crossroads", "if self.is_empty(self.left())"),
        ("dinner-and-home", ""),
        ("single-file", "if "),
        ("school-trip", "there = self."),
        ("a-million", "self.shade = parent.shade"),
    ],
)
def test_with_no_pass_or_comment_the_cursor_starts_at_what_must_change(player, name, before):
    player.game.puzzles.loader.open(find_lesson(name))
    player.until(player.game.puzzles.thumbnails)
    code = player.game.coding.shown.code
    assert code.text[: code.cursor].rpartition("\n")[2].lstrip() == before


def test_the_banner_names_the_line_of_a_file_that_will_not_load(first):
    run(first, "pass")
    for mistake in ("        if", "while True: pass"):
        first.game.coding.shown.code.replace_all(f"{START}        pass\n{mistake}\n")
        first.click("Run")
        assert first.game.views.view.hud.hint == "Something went wrong in line 6"
    assert first.game.fish_files.patience_for(first.game.coding.shown.path) == LOADING_SECONDS
    run(first, AHEAD)
    assert "wrong" not in first.game.views.view.hud.hint


def test_a_fish_that_never_moves_is_not_watched_to_the_end(player):
    puzzle = find_lesson("like-your-parent")
    player.game.puzzles.loader.open(puzzle)
    player.until(player.game.puzzles.thumbnails)
    player.game.coding.shown.code.replace_all(puzzle.starter().replace("super().act()", "pass"))
    player.click("Run")
    player.until(lambda: player.frame.steps and not player.simulation.running)
    player.settle()
    assert player.game.views.view.hud.hint == "Failed: Drifter never moves."
    player.game.speed.set(1000)
    player.click("Start")
    player.until(lambda: player.frame.steps == puzzle.goal.steps)


def test_the_layer_of_pearls_tints_no_cell(player):
    player.game.puzzles.loader.open(find_lesson("school-trip"))
    player.until(player.game.puzzles.thumbnails)
    assert "pearls" in player.frame.layers
    scene = SimpleNamespace(
        camera=player.camera, frame=player.frame, hud=player.game.views.view.hud, revision=0
    )
    surface = pygame.Surface((1024, 640))
    LayerTints().paint(surface, scene)
    assert not pygame.surfarray.array3d(surface).any()


def test_why_explains_the_last_step_of_a_run_that_is_over_and_none_after_it(teachers):
    run(teachers, "self.move(self.ahead())", "self.reverse()")
    last = teachers.frame.steps
    assert teachers.game.puzzles.is_over()
    teachers.click("Why")
    teachers.until(lambda: teachers.game.why.line)
    assert teachers.frame.steps == last - 1
    teachers.click("Step")
    teachers.until(lambda: teachers.game.why.message == OVER)
    assert teachers.game.why.line is None


def test_why_shows_a_crash_in_place_of_its_notice(first):
    run(first, "print(1 / 0)")
    first.take_offer("Why")
    first.until(lambda: first.game.why.line)
    assert "ZeroDivisionError" in first.game.why.turn.explanation.error
    assert first.notices == ""
    first.key(pygame.K_ESCAPE)
    assert marked_lines(first) == [5]


def test_each_star_says_how_it_is_counted(first):
    stars = first.find("Stars")
    for place, words in zip(stars.places, ["hidden", "added up", "counts as one"], strict=True):
        first.drag(place.center)
        first.until(lambda: stars.tip)
        assert words in stars.tip


def test_start_runs_what_has_been_typed(first):
    write(first, AHEAD)
    first.click("Start")
    first.until(lambda: first.game.puzzles.is_solved)


def test_every_puzzle_opens_from_the_map_with_no_notice_and_all_its_words_explained(player):
    for number, puzzle in enumerate(built_in_puzzles()):
        player.key(pygame.K_m, pygame.KMOD_CTRL)
        player.drag(player.find("Map").places[number].center)
        player.until(player.game.puzzles.thumbnails)
        assert player.game.puzzles.puzzle == puzzle
        assert player.notices == ""
        explained = {word.name for word in player.find("Words").words if word.meaning}
        assert explained == set(puzzle.words)


def test_completion_offers_only_the_words_met_so_far(first):
    first.key(pygame.K_RETURN)
    first.type("self.")
    assert {word.name for word in first.find("Editor").completion.words} == set(FIRST.words)


def test_hints_come_one_at_a_time(teachers):
    def task():
        return [words for words, _ in teachers.find("Task").lines]

    assert task() == ["Swim to the pearl."]
    teachers.click("Hint")
    assert task()[1:] == ["Hint 1: Look."]
    teachers.click("Hint 2")
    assert task()[2:] == ["Hint 2: Look again."]


def test_a_failed_ocean_is_shown_ready_for_why_and_hidden_ones_wait(teachers):
    assert results(teachers) == [None, None, "hidden"]
    run(teachers, AHEAD)
    assert results(teachers) == [True, False, "hidden"]
    assert (teachers.frame.failure.cell, marked_lines(teachers)) == ((0, 0), [5])
    places = teachers.find("Oceans").places
    for number, pearl in ((0, (0, 2)), (2, (0, 2)), (1, (0, 3))):
        teachers.drag(places[number].center)
        teachers.until(lambda: teachers.simulation.is_settled and not teachers.simulation.running)
        assert teachers.simulation.settings.pearls == (pearl,)
    teachers.click("Why")
    teachers.until(lambda: teachers.game.why.line)
    assert teachers.game.why.line.number == 5
    teachers.key(pygame.K_ESCAPE)
    assert teachers.game.sidebar.tab is PUZZLE


def test_a_win_shows_the_hidden_oceans_and_then_the_finale(teachers, tmp_path):
    run(teachers, *THERE_AND_BACK)
    assert results(teachers) == [True, True, True]
    assert (tmp_path / "starter.py").read_text() == START + "        pass\n"
    teachers.click("Next")
    teachers.until(lambda: teachers.frame.rows == 20)
    assert [each.__name__ for each in teachers.frame.counts if teachers.frame.counts[each]] == [
        "Pip"
    ]
    assert teachers.simulation.settings.goal is None
    assert "Your Pip is set loose" in teachers.notices


@pytest.mark.parametrize("mistake", ["while True: pass", "self.jump(self.ahead())", "print(1 / 0)"])
def test_an_endless_loop_a_foul_or_a_crash_marks_its_line_until_it_is_mended(first, mistake):
    run(first, "self.turn_left()", mistake)
    assert marked_lines(first) == [6]
    assert not first.game.puzzles.is_solved
    run(first, AHEAD)
    assert (marked_lines(first), first.notices) == ([], "")


def test_a_puzzle_whose_code_will_not_load_still_shows_its_oceans(first, open_game):
    write(first, "self.move(")
    first.click("Run")
    player = open_next(open_game())
    assert player.simulation.settings.pearls
    assert marked_lines(player) == [5]
    run(player, AHEAD)
    assert player.game.puzzles.is_solved


def test_a_puzzle_with_layers_shows_its_oceans_though_its_code_will_not_load(player, monkeypatch):
    puzzle = find_lesson("over-here")
    for name in ("pearls", "scent"):
        monkeypatch.delitem(known_layers, name, raising=False)
    path = Path(puzzle.name_for_copy).absolute()
    path.write_text("if")
    player.game.progress.note_file(puzzle, path)
    player.game.puzzles.loader.open(puzzle)
    player.settle()
    assert player.simulation.settings.pearls, player.notices


def test_stars_are_never_lost_and_unsaved_code_comes_back(first, open_game):
    run(first, AHEAD)
    run(first, "self.reverse()", "self.reverse()", AHEAD)
    assert first.game.puzzles.judgment.stars == (True, True, False)
    first.type("# unsaved")
    player = open_game()
    assert player.game.progress.stars_of(FIRST) == (True, True, True)
    assert player.game.puzzles.next_unsolved == SECOND
    assert not player.game.fish_files.own_species
    player.take_offer("Back to it")
    assert player.game.sidebar.tab is PUZZLE
    assert "# unsaved" in player.game.coding.shown.code.text


def test_start_over_can_be_undone_and_closing_keeps_the_code(first):
    run(first, AHEAD)
    file = first.game.coding.shown
    first.click("Start over")
    assert file.code.text == FIRST.starter()
    first.key(pygame.K_z, pygame.KMOD_CTRL)
    first.click("Close puzzle")
    assert first.simulation.settings.goal is None
    assert first.game.sidebar.tab is not PUZZLE
    assert AHEAD in file.path.read_text()


def test_new_leaves_the_puzzles_ocean_and_run_brings_it_back(first):
    first.click("New")
    assert (first.simulation.settings.goal, first.notices) == (None, "")
    run(first, AHEAD)
    assert first.simulation.settings.goal == FIRST.goal


def test_a_puzzles_runs_do_not_push_out_the_players_own_oceans(first, open_game):
    run(first, AHEAD)
    assert open_game().game.autosave.kept() == []


def test_renaming_the_fish_gets_one_message(first):
    first.game.coding.shown.code.replace_all(START.replace("Pip", "Nemo") + f"        {AHEAD}\n")
    first.click("Run")
    first.until(lambda: first.game.puzzles.judgment)
    first.settle()
    assert "needs a class called Pip" in first.notices
    assert len(first.game.notices.shown) == 1, first.notices


def test_holding_the_key_for_next_does_not_skip_the_finale(teachers):
    run(teachers, *THERE_AND_BACK)
    teachers.post(pygame.KEYDOWN, key=pygame.K_p, mod=pygame.KMOD_CTRL, unicode="")
    teachers.key(pygame.K_p, pygame.KMOD_CTRL)
    teachers.until(lambda: teachers.frame.rows != 1)
    assert teachers.frame.rows == 20
