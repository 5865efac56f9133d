"""Open, Save, drops, exports and the gallery."""

import csv
import io

import pygame
import pytest
from PIL import Image

from wator import Ocean, load, save
from wator.files import read_settings
from wator.files.gallery import scenarios
from wator.simulation.history import History
from wator.view import pictures

CTRL = pygame.KMOD_CTRL


def test_a_saved_snapshot_opens_exactly_and_open_can_be_undone(player, tmp_path):
    player.key(pygame.K_RIGHT, times=3)
    saved = player.ocean()
    player.key(pygame.K_s, CTRL)
    player.answer_with("reef")
    assert load(tmp_path / "reef.wator") == saved
    player.key(pygame.K_RIGHT)
    later = player.ocean()
    player.key(pygame.K_o, CTRL)
    player.answer_with("reef.wator")
    assert player.ocean() == saved
    player.key(pygame.K_z, CTRL)
    assert player.ocean() == later


def test_a_painted_layout_saves_as_a_scenario_and_new_starts_it_again(tank, tmp_path):
    tank.click_cell(1, 2)
    painted = tank.ocean().to_text()
    tank.click("Save")
    tank.click(".toml")
    tank.key(pygame.K_RETURN)
    tank.drop(tmp_path / "ocean.toml")
    tank.key(pygame.K_RIGHT, times=5)
    tank.click("New")
    assert tank.ocean().to_text() == painted
    tank.fill("size", "20")
    tank.click("New")
    assert tank.frame.rows == 20
    assert not tank.simulation.settings.has_layout


def test_saving_asks_before_it_overwrites(player, tmp_path):
    path = tmp_path / "old.wator"
    path.write_bytes(b"precious")
    player.click("Save")
    player.answer_with("old")
    player.click("Cancel")
    assert path.read_bytes() == b"precious"
    player.key(pygame.K_RETURN)
    player.click("Replace")
    assert load(path) == player.ocean()
    assert not player.game.dialogs


def test_a_name_in_any_script_can_be_typed(player, tmp_path):
    player.click("Save")
    player.answer_with("риф é")
    assert (tmp_path / "риф é.wator").is_file()


@pytest.mark.parametrize("control", ["Up", "Home", "Files", ".toml"])
def test_typing_still_names_the_file_after_a_click_elsewhere_in_the_dialog(player, control):
    player.click("Save")
    player.click(control)
    player.type("reef")
    assert player.text_in("file name") == "reef"


def test_a_place_that_cannot_be_written_keeps_the_dialog_open_with_the_reason(player):
    player.click("Save")
    player.answer_with("nowhere/reef")
    assert "no such folder" in player.game.router.gui["file name"].reason


def test_the_file_list_leads_into_folders_and_a_double_click_opens(player, tmp_path):
    (tmp_path / "class").mkdir()
    save(Ocean(3, 5), tmp_path / "class" / "&amp;%{x}.WATOR")
    (tmp_path / "class" / "notes.txt").touch()
    player.click("Open")
    for name, across in (("class", 0), ("&amp;%{x}.WATOR", 50)):
        places = {entry.name: rect for entry, rect in player.game.router.gui["Files"].places()}
        assert "notes.txt" not in places
        player.double_click(places[name].move(across, 0).center)
    assert (player.frame.rows, player.frame.cols) == (3, 5)
    assert "Opened &amp;%{x}.WATOR" in player.notices


@pytest.mark.parametrize("name", ["bad.wator", "bad.toml", "bad.dat", "bad.txt", "missing.dat"])
def test_a_bad_drop_names_the_file_and_keeps_the_ocean(player, tmp_path, name):
    if name.startswith("bad"):
        (tmp_path / name).write_text("nonsense")
    before = player.ocean()
    player.drop(tmp_path / name)
    assert name in player.notices
    assert player.ocean() == before


def test_an_unbounded_dat_opens_with_the_view_on_the_fish_and_says_so(player, tmp_path):
    (tmp_path / "sea.dat").write_text("unbounded\nFish -2 -3 North\nDarterFish 4 5 East\n")
    player.drop(tmp_path / "sea.dat")
    assert "1024" in player.notices
    assert player.camera.shows_sprites
    assert all(
        player.camera.area.contains(player.camera.rect_of(*c)) for c in [(1022, 1021), (4, 5)]
    )


def test_new_can_be_undone_however_often_it_was_pressed(tank, monkeypatch):
    monkeypatch.setattr("wator.simulation.undo.MAX_UNDOS", 5)
    tank.click_cell(1, 1)
    painted = tank.ocean()
    tank.key(pygame.K_n, times=12)
    tank.key(pygame.K_z, CTRL, times=4)
    assert tank.ocean() == painted
    tank.key(pygame.K_z, CTRL)
    assert tank.frame.population == 0


def test_k_steps_export_rows_0_to_k_and_the_last_is_what_the_screen_shows(player, tmp_path):
    player.key(pygame.K_RIGHT, times=7)
    player.key(pygame.K_LEFT)
    player.click("Export")
    player.answer_with("counts")
    header, *rows = csv.reader((tmp_path / "counts.csv").read_text().splitlines())
    assert header == ["step", "Tuna", "Shark"]
    assert [int(row[0]) for row in rows] == list(range(7))
    assert [int(count) for count in rows[-1][1:]] == list(player.frame.counts.values())
    assert "reach back" not in player.notices


def test_an_export_says_so_if_it_does_not_reach_back_to_the_start(open_game, monkeypatch):
    monkeypatch.setattr(
        "wator.simulation.history.History", lambda start: History(start, recent_steps=4)
    )
    player = open_game()
    player.key(pygame.K_RIGHT, times=9)
    player.click("Export")
    player.answer_with("counts.csv")
    assert "does not reach back to the start: its first row is step 6" in player.notices


def test_the_view_exports_as_png_and_a_run_as_gif(player, tmp_path, monkeypatch):
    monkeypatch.setattr("wator.controller.documents.exports.GIF_STEPS", 3)
    for name in ("view.png", "run.gif"):
        player.key(pygame.K_e, CTRL)
        player.answer_with(name)
    with Image.open(tmp_path / "view.png") as view, Image.open(tmp_path / "run.gif") as run:
        pixel = player.pixel_of(0, 0)
        assert view.getpixel(pixel) == player.game.screen.surface.get_at(pixel)[:3]
        assert run.n_frames == 4
    assert player.frame.steps == 0


def test_a_gif_is_of_what_has_just_happened_with_the_edits_in_it(player, tmp_path, monkeypatch):
    monkeypatch.setattr("wator.controller.documents.exports.GIF_STEPS", 3)
    player.key(pygame.K_k)
    oceans = []
    for step in range(6):
        player.key(pygame.K_RIGHT)
        player.click_cell(0, step)
        oceans.append(player.ocean())
    player.key(pygame.K_LEFT)
    player.key(pygame.K_e, CTRL)
    player.answer_with("run.gif")
    expected = io.BytesIO()
    pictures.write_small_gif(expected, iter(oceans[1:5]), 4)
    assert (tmp_path / "run.gif").read_bytes() == expected.getvalue()
    assert player.ocean() == oceans[4]


def test_a_gif_too_large_to_send_loses_its_earliest_steps(player, tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "SMALL_GIF_BYTES", 100_000)
    player.key(pygame.K_RIGHT, times=12)
    player.key(pygame.K_e, CTRL)
    player.answer_with("run.gif")
    last = pictures.GifRecorder(None, side=pictures.SMALLER_GIF_SIDES[-1]).frame_of(player.ocean())
    written = (tmp_path / "run.gif").read_bytes()
    assert 50_000 < len(written) < 101_000
    assert written[:-1].endswith(last)


@pytest.mark.parametrize("path", scenarios(), ids=lambda path: path.stem)
def test_each_gallery_card_opens_its_scenario(player, path):
    settings = read_settings(path)
    player.click("Gallery")
    player.click(settings.title)
    player.until(lambda: player.simulation.settings.title)
    assert player.simulation.running == (path.stem != "08-empty-tank")
    assert (player.frame.rows, player.frame.cols) == (settings.rows, settings.cols)
    assert player.simulation.settings.title == settings.title
    assert player.game.speed.value == settings.speed
    assert not player.game.dialogs


@pytest.mark.parametrize(
    ("title", "file", "first_line"),
    [("Ants", "18-ants.py", "from wator import"), ("The race", "darter.py", "class DarterFish")],
)
def test_one_click_in_the_gallery_opens_an_ocean_beside_its_code(player, title, file, first_line):
    player.click("Gallery")
    player.click(f"Code of {title}")
    player.until(lambda: player.simulation.settings.title == title)
    shown = player.game.coding.shown
    assert player.game.coding.is_open()
    assert shown.path.name == file
    assert shown.code.text.splitlines()[shown.code.first_row].startswith(first_line)
    assert player.find("Make my own copy")


def test_a_scenarios_speed_goes_to_the_notch_below_it(player, tmp_path):
    (tmp_path / "quick.toml").write_text("format = 1\nsize = 8\nspeed = 100")
    player.drop(tmp_path / "quick.toml")
    player.until(lambda: player.frame.rows == 8)
    assert player.game.speed.value == 60


def test_a_shortcut_to_a_folder_that_is_not_there_yet_is_off(player):
    player.click("Open")
    player.click("Autosaves")
    assert not player.game.router.gui["file name"].reason


def test_the_second_half_of_a_double_click_on_a_gallery_card_paints_nothing(player):
    player.click("Gallery")
    card = player.game.router.gui[read_settings(scenarios()[1]).title]
    player.double_click(card.rect.center)
    assert player.camera.area.collidepoint(card.rect.center)
    player.until(lambda: player.simulation.settings.title == card.name)
    assert not player.simulation.edited_steps
    player.drag(card.rect.midleft)
    player.until(lambda: player.simulation.edited_steps)


def test_a_fault_of_our_own_while_opening_is_raised_and_is_no_notice(player, monkeypatch):
    monkeypatch.setattr("wator.activities.activity.open_file", lambda _: int("ours"))
    with pytest.raises(ValueError, match="ours"):
        player.drop("reef.wator")
