"""Writing a fish in the window."""

import pygame
import pytest

from wator import BasicFish, Ocean, Shark, Tuna
from wator.controller.code import fish_files
from wator.controller.code.words import words_at
from wator.files.starter import starter
from wator.model.fish.registry import registry
from wator.model.species import find_species
from wator.model.species.programs import is_plain, run_plain
from wator.simulation import printout
from wator.simulation.simulation import FLAT_OUT
from wator.view import style

CTRL = pygame.KMOD_CTRL
EMPTY = {"species.Tuna.count": 0, "species.Shark.count": 0}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "my_fish.py"


def with_new_fish(player):
    player.key(pygame.K_n, CTRL)
    player.key(pygame.K_RETURN)
    player.until(lambda: player.game.coding.tank.is_showing)
    player.click("Big ocean")
    player.until(lambda: not player.game.coding.tank.is_showing)
    player.simulation.stop()
    player.settle()
    return player


@pytest.fixture
def coder(tank):
    return with_new_fish(tank)


def text_of(player):
    return player.game.coding.shown.code.text


def add_method(player, *lines):
    player.key(pygame.K_END, CTRL)
    player.type("    ")
    for line in lines:
        player.type(line)
        player.key(pygame.K_RETURN)


def counts_of(player):
    return {species.__name__: count for species, count in player.frame.counts.items() if count}


def test_a_new_fish_swims_in_a_tank_one_click_from_the_ocean_as_it_was(open_game, path):
    player = open_game(moves_only=True)  # so that the counts are the same at any step
    player.key(pygame.K_RIGHT, times=3)
    before = counts_of(player)
    player.key(pygame.K_n, CTRL)
    player.key(pygame.K_RETURN)
    player.until(lambda: "MyFish" in counts_of(player) and player.frame.steps)
    assert path.read_text() == text_of(player) == starter("MyFish")
    assert find_species("MyFish").__bases__ == (BasicFish,)
    assert counts_of(player) == {"MyFish": 6, "Tuna": 5, "Shark": 1}
    for _ in range(2):
        player.click("Big ocean")
        player.until(lambda: player.frame.cols == 16)
        assert counts_of(player) == before | {"MyFish": 24}
        assert player.frame.steps >= 3
        player.key(pygame.K_s, CTRL)
        player.click("Tank")
        player.until(lambda: player.frame.cols == 14)


def test_a_class_that_is_renamed_in_the_tank_comes_back_with_neither_new_nor_the_ocean(coder):
    coder.click("Tank")
    coder.game.coding.shown.code.replace_all(starter("Nemo"))
    coder.key(pygame.K_s, CTRL)
    coder.until(lambda: "Nemo" in counts_of(coder))
    coder.click("New")
    assert counts_of(coder).keys() == {"Nemo", "Tuna", "Shark"}
    coder.click("Big ocean")
    coder.until(lambda: coder.frame.cols == 16)
    assert counts_of(coder).keys() == {"Nemo"}


def test_new_keeps_the_players_species_unless_its_count_says_none(coder):
    coder.click("New")
    assert counts_of(coder) == {"MyFish": 24}
    coder.game.form.type("species.MyFish.count", "0")
    for _ in range(2):
        coder.game.new()
        coder.settle()
        assert counts_of(coder) == {}


def test_every_class_of_a_file_swims_as_soon_as_it_is_saved(open_game):
    coder = with_new_fish(open_game(moves_only=True, **EMPTY))
    code = coder.game.coding.shown.code
    for head, names in (("", ["MyFish", "A", "B"]), ("from wator import *\n", ["C", "D"])):
        added = "".join(f"class {name}(BasicFish): pass\n" for name in names[-2:])
        code.replace_all((head or code.text) + added)
        coder.key(pygame.K_s, CTRL)
        coder.until(lambda names=names: counts_of(coder).keys() == set(names))
    coder.click("New")
    assert counts_of(coder).keys() == {"C", "D"}


def test_new_fish_takes_a_name_and_a_parent_and_never_writes_over_a_file(tank, tmp_path):
    (tmp_path / "jaws.py").write_text("precious")
    tank.click("New fish")
    tank.drag(dict(tank.find("Parents").places())[Shark].center)
    for name, reason in (("jaws", "already exists"), ("tuna", "MyTuna"), ("3", "letter")):
        tank.fill("fish name", name)
        tank.key(pygame.K_RETURN)
        assert reason in tank.find("fish name").reason
    tank.fill("fish name", "big jaws")
    tank.key(pygame.K_RETURN)
    assert (tmp_path / "big_jaws.py").read_text() == starter("BigJaws", Shark)
    assert (tmp_path / "jaws.py").read_text() == "precious"


def test_ctrl_s_swims_without_waiting_for_the_watcher(coder, path, monkeypatch):
    monkeypatch.setattr(fish_files.FishFiles, "watch", lambda _: None)
    add_method(coder, "def act(self):", "self.die()")
    coder.key(pygame.K_s, CTRL)
    coder.until(lambda: coder.frame.population == 0)
    assert "    def act(self):\n        self.die()\n" in path.read_text()


def test_after_renaming_a_class_the_next_start_can_bring_the_ocean_back(coder, open_game):
    coder.game.coding.shown.code.replace_all(starter("Nemo"))
    coder.key(pygame.K_s, CTRL)
    coder.until(lambda: coder.frame.counts.get(find_species("Nemo")))
    assert "MyFish is no longer in my_fish.py" in coder.notices
    open_game()
    del registry["MyFish"], registry["Nemo"]
    player = open_game()
    player.drag(player.game.notices.places[0].button.center)
    assert {type(fish).__name__ for fish in player.ocean()} == {"Nemo"}


def test_keys_go_to_the_editor_until_escape_and_tab_goes_back(coder):
    before = coder.ocean()
    coder.type("n g+h")
    coder.key(pygame.K_z, CTRL)
    assert (coder.ocean(), coder.game.views.view.grid) == (before, False)
    coder.key(pygame.K_ESCAPE)
    coder.type("g")
    assert coder.game.views.view.grid
    coder.key(pygame.K_TAB)
    coder.resize((1400, 900))
    coder.type("!")
    assert text_of(coder).startswith("n g!from")


def test_ctrl_s_on_another_tab_saves_the_ocean(coder):
    coder.key(pygame.K_1, CTRL)
    coder.key(pygame.K_s, CTRL)
    assert coder.game.dialogs.top.title == "Save"


def test_the_mouse_selects_by_a_drag_and_by_a_double_click(coder):
    editor = coder.find("Editor")
    coder.drag(editor.place_of(0, 5).midleft, editor.place_of(3, 5).midleft)
    assert editor.code.selected_text == "wator import BasicFish\n\n\nclass"
    coder.double_click(editor.place_of(3, 8).center)
    coder.type("Pike")
    assert "class Pike(BasicFish):" in text_of(coder)


@pytest.mark.parametrize("mistake", ["self.die(]", "1 / 0"])
def test_a_mistake_marks_its_line_wherever_that_moves_until_it_is_mended(coder, mistake):
    add_method(coder, "def act(self):", mistake)
    coder.key(pygame.K_s, CTRL)
    coder.until(lambda: coder.game.coding.line_notes())
    editor = coder.find("Editor")
    coder.key(pygame.K_HOME, CTRL)
    coder.key(pygame.K_RETURN)
    [row] = coder.game.coding.line_notes()
    assert editor.code.document.lines[row].strip() == mistake
    margin = editor.rect.left + 2, editor.place_of(row, 1).centery
    assert coder.game.screen.surface.get_at(margin) == style.DANGER
    editor.code.replace_all(starter("MyFish"))
    coder.key(pygame.K_s, CTRL)
    coder.until(lambda: coder.simulation.running)
    assert not coder.game.coding.line_notes()


def test_completion_offers_the_parents_words_and_enter_after_a_whole_word_is_a_new_line(coder):
    add_method(coder, "def act(self):")
    coder.type("self.turn_")
    words = coder.find("Editor").completion.words
    assert [word.name for word in words] == ["turn_left", "turn_right"]
    coder.key(pygame.K_DOWN)
    coder.key(pygame.K_RETURN)
    coder.type("; self.age")
    coder.key(pygame.K_RETURN)
    assert text_of(coder).endswith("        self.turn_right(); self.age\n        ")


def test_words_come_from_the_class_that_is_extended_and_from_the_students_own(monkeypatch):
    def words(text):
        return {word.name: word for word in words_at(text, len(text))}

    monkeypatch.setattr(Shark, "yawn", lambda self, wide=True: None, raising=False)
    Shark.yawn.__doc__ = "Opens its\n    `mouth`.\n\n    And more."
    pike = words("class A(Shark): pass\nclass B(A):\n    laps = 0\n    def act(self):\n  self.")
    assert {"eat", "age", "laps", "neighbors"} <= pike.keys()
    assert not any(name.startswith("_") for name in pike)
    assert pike["is_empty"].meaning.startswith(Tuna.is_empty.__doc__[:10])

    class Yawner(Shark):
        pass

    assert words("class B(Yawner):\n  self.")["yawn"][1:3] == ("(wide=True)", "Opens its mouth.")
    assert "starvation" not in words("class B(Tuna):\n  self.")
    assert "find_move_locs" in words("class B(Tuna):\n    def ")
    assert not words("class B(Tuna):\n  # self.") | words("myself.")


def test_a_small_window_lists_eight_words_and_a_click_on_one_presses_no_button_below(open_game):
    coder = with_new_fish(open_game(window=(700, 460), **EMPTY))
    editor = coder.find("Editor")
    button = coder.find("New fish").rect.center
    editor.code.replace_all("")
    for _ in range(editor.rect.height // editor.place_of(0, 0).height):
        coder.key(pygame.K_RETURN)
        coder.type("self.")
        if editor.floats_over(button):
            break
        coder.key(pygame.K_ESCAPE)
    assert len(editor.completion._places) == 8
    coder.drag(button)
    assert not coder.game.dialogs
    assert not text_of(coder).endswith("self.")


def test_resting_the_pointer_on_a_word_gives_its_meaning(coder):
    editor = coder.find("Editor")
    row, line = next(e for e in enumerate(editor.code.document.lines) if "self.chance" in e[1])
    coder.move(editor.place_of(row, line.index("chance") + 2).center)
    assert editor.tip.startswith("chance(probability)\n")


def test_another_editors_change_is_taken_when_nothing_is_unsaved(coder, path):
    path.write_bytes(f"# theirs\n{path.read_text()}".replace("\n", "\r\n").encode())
    coder.until(lambda: text_of(coder).startswith("# theirs\n"))
    coder.type("#")
    coder.key(pygame.K_s, CTRL)
    assert path.read_bytes().startswith(b"## theirs\r\nfrom")


@pytest.mark.parametrize("theirs", [b"# theirs\n", b"\xff not text"])
def test_a_change_on_disk_is_neither_taken_nor_replaced_unasked(coder, path, theirs, monkeypatch):
    monkeypatch.setattr("wator.controller.code.coding.WATCH_SECONDS", 3600)
    coder.type("# mine ")
    path.write_bytes(theirs)
    coder.key(pygame.K_s, CTRL)
    coder.click("Cancel")
    assert (path.read_bytes(), text_of(coder)[:6]) == (theirs, "# mine")
    coder.click("Keep mine")
    coder.click("Replace")
    assert path.read_text().startswith("# mine")


def test_taking_the_disks_text_can_be_undone(coder, path):
    coder.type("# mine ")
    path.write_text("# theirs\n")
    coder.until(lambda: coder.game.coding.shown.has_conflict)
    coder.click("Use the disk's")
    assert text_of(coder) == "# theirs\n"
    coder.key(pygame.K_z, CTRL)
    assert text_of(coder).startswith("# mine")


def test_undoing_what_was_typed_ends_a_conflict_with_the_disk(coder, path):
    coder.type("x")
    path.write_text("# theirs\n")
    coder.until(lambda: coder.game.coding.shown.has_conflict)
    coder.key(pygame.K_z, CTRL)
    assert text_of(coder) == "# theirs\n"
    assert not coder.game.coding.shown.has_conflict


@pytest.mark.parametrize("meanwhile", ["nothing", "changed", "deleted"])
def test_unsaved_text_outlives_a_quit(coder, open_game, path, meanwhile):
    coder.type("# mine ")
    if meanwhile == "changed":
        path.write_text("# theirs\n")
    elif meanwhile == "deleted":
        path.unlink()
    player = open_game()
    assert text_of(player).startswith("# mine from")
    player.key(pygame.K_s, CTRL)
    assert bool(player.game.dialogs) == (meanwhile == "changed")
    assert path.read_text().startswith("# theirs" if meanwhile == "changed" else "# mine")


def test_closing_asks_about_unsaved_text_and_the_next_start_leaves_the_file_alone(coder, open_game):
    coder.type("# mine ")
    coder.click("Close file")
    coder.click("Cancel")
    assert text_of(coder).startswith("# mine")
    coder.click("Close file")
    coder.click("Throw it away")
    game = open_game().game
    assert (game.coding.shown, game.fish_files.paths) == (None, [])


def test_the_next_start_loads_the_same_files_unless_another_file_has_their_species(
    coder, open_game, path, tmp_path
):
    del registry["MyFish"]
    assert open_game().game.fish_files.paths == [path]
    assert issubclass(find_species("MyFish"), BasicFish)
    (other := tmp_path / "other.py").write_text(starter("MyFish", Shark))
    fish_files.register_species(fish_files.read_species(other))
    assert open_game(fish_files=[other]).game.fish_files.paths == [other]
    assert issubclass(find_species("MyFish"), Shark)


def test_a_built_in_opens_read_only_and_can_be_copied(tank, tmp_path):
    tank.choose("DarterFish")
    tank.click("Source")
    before = text_of(tank)
    tank.type("oops")
    tank.key(pygame.K_s, CTRL)
    assert "class DarterFish(" in before == text_of(tank)
    assert "own copy" in tank.notices
    tank.click("Make my own copy")
    tank.key(pygame.K_RETURN)
    tank.until(lambda: tank.frame.counts.get(find_species("MyDarterFish")))
    assert (tmp_path / "my_darter_fish.py").read_text() == text_of(tank)


def printing(open_game, *lines, plain=True):
    """Opened here, since pytest puts its own sys.stdout back after the fixtures."""
    player = with_new_fish(open_game(moves_only=True, plain=plain, **EMPTY))
    add_method(player, "def act(self):", *lines)
    player.key(pygame.K_s, CTRL)
    player.until(player.simulation.printout.others.read)
    player.simulation.stop()
    player.settle()
    player.simulation.printout.clear()
    return player


def test_prints_show_once_though_steps_are_replayed(open_game):
    player = printing(open_game, "print('hi', 1)")
    player.key(pygame.K_ESCAPE)
    player.key(pygame.K_RIGHT, times=3)
    player.key(pygame.K_LEFT, times=2)
    assert player.simulation.printout.others.read() == [("hi 1", 3 * player.frame.population)]


@pytest.mark.parametrize("plain", [True, False])
def test_the_followed_fishs_lines_are_kept_apart(open_game, plain):
    player = printing(open_game, "print(self.row, self.col)", plain=plain)
    player.simulation.read(Ocean.prepare).result()
    assert plain or not is_plain(find_species("MyFish"))
    followed, *others = cells = [(fish.row, fish.col) for fish in player.ocean()]
    player.simulation.follow(followed)
    player.click("Step")
    lines = player.simulation.printout
    assert [line.text for line in lines.followed.read()] == ["{} {}".format(*cells[0])]
    assert {line.text for line in lines.others.read()} == {f"{row} {col}" for row, col in others}
    assert not player.find("Followed").rect.colliderect(player.find("Console").rect)


@pytest.mark.parametrize("plain", [True, False])
def test_a_loop_that_prints_forever_is_stopped_by_the_count(open_game, plain):
    player = printing(open_game, "while True: print('x' * 99)", plain=plain)
    player.simulation.read(Ocean.prepare).result()
    player.click("Step")
    player.until(lambda: "1,000,000 characters" in player.notices)
    assert player.simulation.printout.others.read() == [("x" * 99, 10_000)]


def test_a_flood_of_prints_is_kept_within_limits(open_game):
    player = printing(open_game, "for n in range(99): print(n, 'x' * 999, end='\\n' * (n % 2))")
    player.click("Step")
    lines = player.simulation.printout.others.read()
    assert len(lines) == printout.MOST_LINES + 1
    assert max(len(line.text) for line in lines) == printout.LONGEST_LINE


@pytest.mark.parametrize("alt_gr", [pygame.KMOD_RALT, pygame.KMOD_LCTRL | pygame.KMOD_RALT])
def test_alt_gr_types_its_character_and_is_no_shortcut(coder, alt_gr):
    before = text_of(coder)
    for key, character in zip("89qvse", "[]@@đ€", strict=True):  # German and Czech
        coder.press(ord(key), alt_gr, character)
    coder.settle()
    assert text_of(coder) == "[]@@đ€" + before
    assert coder.game.coding.shown.is_unsaved


def test_find_and_replace_go_from_match_to_match_and_all_is_one_undo(coder):
    code = coder.game.coding.shown.code
    code.replace_all("a.b = 1\nazb = a.b\nprint(a.b)\n")
    coder.key(pygame.K_f, CTRL)
    coder.type("a.b")
    coder.key(pygame.K_RETURN)
    assert code.selection == (14, 17)
    coder.key(pygame.K_TAB)
    coder.type("\\1")
    coder.key(pygame.K_RETURN)
    assert code.text == "a.b = 1\nazb = \\1\nprint(a.b)\n"
    coder.click("All")
    assert code.text == "\\1 = 1\nazb = \\1\nprint(\\1)\n"
    coder.key(pygame.K_f, CTRL)
    coder.key(pygame.K_ESCAPE)
    coder.key(pygame.K_z, CTRL)
    assert code.text == "a.b = 1\nazb = \\1\nprint(a.b)\n"


@pytest.mark.parametrize(("key", "mod"), [(pygame.K_SLASH, 0), (pygame.K_7, pygame.KMOD_SHIFT)])
def test_ctrl_slash_comments_on_any_layout(coder, key, mod):
    coder.key(key, CTRL | mod)
    assert text_of(coder).startswith("# from wator")


def test_the_text_can_be_made_larger_in_a_small_window_and_stays_so(coder, open_game):
    def letter_width(player):
        return player.find("Editor").place_of(0, 0).width

    usual = letter_width(coder)
    for _ in range(3):
        coder.press(pygame.K_EQUALS, CTRL, "=")
    coder.key(pygame.K_MINUS, CTRL)
    assert letter_width(coder) == 2 * usual
    assert text_of(coder) == starter("MyFish")
    player = open_game()
    player.click("Code")
    assert letter_width(player) == 2 * usual


def test_a_file_that_cannot_be_written_is_saved_as_a_copy(coder, path, monkeypatch):
    monkeypatch.setattr("wator.files.disk.os.access", lambda file, _: file != path)
    coder.type("# mine\n")
    coder.key(pygame.K_s, CTRL)
    assert "read-only" in coder.notices
    coder.take_offer("Save a copy")
    coder.key(pygame.K_RETURN)
    copy = path.with_name("my_fish_copy.py")
    assert (path.read_text(), copy.read_text()) == (starter("MyFish"), text_of(coder))
    assert coder.game.fish_files.own_paths == [copy]
    assert coder.notices.startswith("Loaded MyFish from my_fish_copy.py.")


def test_picking_a_contests_folder_does_not_move_where_new_fish_go(player, tmp_path):
    (tmp_path / "class").mkdir()
    player.game.contests.ask_for_entries()
    player.answer_with(tmp_path / "class")
    player.click("Cancel")
    with_new_fish(player)
    assert player.game.coding.shown.path == tmp_path / "my_fish.py"


def test_a_warning_marks_its_line_in_its_own_color_until_it_is_mended(coder):
    add_method(coder, "def act(self):", "self.turn_left;")
    coder.key(pygame.K_s, CTRL)
    coder.until(coder.game.coding.line_notes)
    [warning] = [each for each in coder.game.notices.shown if "parentheses" in each.text]
    assert warning.color == style.ACCENT
    [row] = coder.game.coding.line_notes()
    editor = coder.find("Editor")
    coder.move((editor.rect.left + 9, editor.place_of(row, 0).centery))
    assert "parentheses" in editor.tip
    editor.code.replace_all(text_of(coder).replace(";", "()"))
    coder.key(pygame.K_s, CTRL)
    assert not coder.game.coding.line_notes()
    assert "parentheses" not in coder.notices


def test_plain_python_is_a_quiet_mark_until_it_holds_the_ocean_back(coder, path, monkeypatch):
    monkeypatch.setattr("wator.controller.notices.HELD_BACK_SECONDS", 0)
    run_plain(find_species("MyFish"), (str(path), 4), "it is odd")
    coder.click("Step")
    [note] = coder.game.coding.line_notes().values()
    assert note.is_quiet
    assert "plain Python" in note.text
    assert "plain Python" not in coder.notices
    coder.game.speed.set(FLAT_OUT)
    coder.simulation.start()
    coder.until(lambda: "plain Python" in coder.notices)
