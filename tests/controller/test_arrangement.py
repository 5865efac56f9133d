"""The ocean comes first, at every size and on every system."""

from itertools import combinations, product

import pygame
import pytest
from pygame import Rect

from wator import Ocean, Setting, Tuna, save
from wator.controller import desktop
from wator.controller.arrangement import CODE, TABS
from wator.controller.regions import Mode, Regions
from wator.widgets.field import fields_of

CTRL = pygame.KMOD_CTRL


@pytest.mark.parametrize(
    ("size", "scale"),
    [
        ((1280, 800), 1),
        ((1366, 690), 1),
        ((1366, 768), 1),
        ((1920, 1080), 1),
        ((2560, 1440), 1.5),
        ((3840, 2160), 2),
    ],
)
def test_the_default_ocean_has_85_percent_of_the_height(open_game, monkeypatch, size, scale):
    monkeypatch.setenv("WATOR_SCALE", str(scale))
    player = open_game(window=size, size=64)
    for tab in TABS:
        player.click(tab.name)
        assert player.camera.area.height >= (0.8 if tab is CODE else 0.85) * size[1], tab


@pytest.mark.parametrize("cells", [(64, 64), (32, 14), (1, 1), (5, 900), (4000, 4000)])
@pytest.mark.parametrize("species", [2, 30])
def test_every_size_shows_every_part_and_they_fill_the_window(cells, species):
    for size, mode in product(product(range(680, 3900, 157), range(450, 2200, 131)), Mode):
        regions = Regions.of(size, 1, cells, species, mode)
        parts = [part for part in regions[2:] if part and part is not regions.chart]
        if mode is Mode.CODE:
            assert regions.sidebar.contains(regions.chart) == (size[0] > 1100)
        elif regions.chart:
            parts.append(regions.chart)
        assert len(parts) == {Mode.USUAL: 5, Mode.CODE: 3, Mode.PUZZLE: 4, Mode.BARE: 2}[mode]
        assert sum(part.width * part.height for part in parts) == size[0] * size[1]
        assert not any(one.colliderect(other) for one, other in combinations(parts, 2))
        assert min(regions.ocean.size) >= 200


def test_the_first_screen_of_the_smallest_window_has_the_essentials_and_sprites(open_game):
    player = open_game(window=(680, 640), size=64)
    names = [control.name for control in player.game.router.gui.controls if control.name]
    assert {"New", "Start", "Stop", "Speed", "Next puzzle", "Gallery", "New fish"} <= set(names)
    assert sum(name.startswith("species.") for name in names) == 5
    assert len(names) <= 33
    assert player.camera.shows_sprites


def test_start_and_the_tabs_stay_where_they_are_on_every_tab(player):
    places = set()
    for tab in TABS:
        player.click(tab.name)
        places.add(tuple(player.find(name).rect.center for name in ("Start", "Paint")))
    assert len(places) == 1


@pytest.mark.parametrize("name", ["Tuna", "Shark", "DarterFish"])
def test_a_setting_appears_once(player, name):
    player.choose(name)
    fields = []
    for tab in TABS:
        player.click(tab.name)
        fields += [field.name for field in fields_of(player.game.router.gui)]
    assert len(fields) == len(set(fields))
    assert f"species.{name}.gestation" in fields


def test_a_species_with_many_settings_shows_them_a_page_at_a_time(open_game):
    names = [f"setting_{number}" for number in range(25)]
    type("Fussy", (Tuna,), {name: Setting(1) for name in names})
    player, seen = open_game(window=(680, 640)), set()
    player.choose("Fussy")
    for _ in names:
        fields = fields_of(player.game.router.gui)
        assert all(player.game.views.regions.sidebar.contains(field.rect) for field in fields)
        seen |= {field.name.rpartition(".")[2] for field in fields}
        player.click("More")
    assert seen == {"count", "gestation", *names}


@pytest.mark.parametrize("size", [(680, 640), (1366, 768)])
@pytest.mark.parametrize("key", [(pygame.K_1, CTRL), (pygame.K_3, CTRL), (pygame.K_h, 0)])
def test_notices_do_not_cover_the_fish(open_game, size, key):
    player = open_game(window=size, size=64)
    player.key(*key)
    for number in range(4):
        player.game.notices.warn(f"Mistake {number}, at some length. " * 12)
    player.settle()
    places = player.game.notices.places
    assert places[-1].notice.text.startswith("Mistake 3")
    assert not any(place.box.colliderect(player.camera.viewport) for place in places)


def test_h_leaves_only_the_ocean_and_the_scoreboard_and_the_keys_still_work(player):
    before = player.game.views.regions
    player.type("h")
    regions = player.game.views.regions
    assert regions.ocean.union(regions.scoreboard).size == regions.size
    assert not player.game.router.gui.controls
    player.key(pygame.K_TAB)
    player.key(pygame.K_RIGHT)
    player.type("h")
    assert (player.frame.steps, player.game.views.regions) == (1, before)


@pytest.mark.parametrize(
    ("usable", "scale", "unit"),
    [((0, 0, 1366, 728), 1, 1), ((0, 0, 1920, 1008), 1.5, 2), ((60, 30, 3780, 2130), 3, 3)],
)
def test_the_window_opens_inside_the_usable_area_at_the_displays_scale(
    open_game, monkeypatch, usable, scale, unit
):
    monkeypatch.setattr(desktop, "usable_area", lambda: Rect(usable))
    monkeypatch.setenv("WATOR_SCALE", str(scale))
    game = open_game(window=None).game
    window = Rect(game.screen.window.position, game.screen.window.size)
    assert Rect(usable).contains(window.union(window.move(0, -31 * scale)))  # with its title bar
    assert game.views.regions.unit == unit


def test_the_window_remembers_its_size_folder_and_switches(open_game, monkeypatch, tmp_path):
    monkeypatch.setattr(desktop, "usable_area", lambda: Rect(0, 0, 1920, 1080))
    (tmp_path / "class").mkdir()
    player = open_game()
    player.type("gx")
    player.click("Save")
    player.answer_with("class/reef")
    player.click("Larger text")
    player.settle()
    assert player.game.views.regions.unit == 2
    player.resize((1500, 950))
    player = open_game(window=None)
    player.click("Open")
    view, regions = player.game.views.view, player.game.views.regions
    assert (regions.size, regions.unit, view.grid, view.effects) == ((1500, 950), 2, True, False)
    assert player.game.dialogs.top.folder == tmp_path / "class"


@pytest.mark.parametrize(
    "text", ["{", '{"size": [-5, 99999], "folder": "/gone", "fish_files": ["gone.py"]}']
)
def test_bad_preferences_do_no_harm_and_files_start_in_documents(
    open_game, tmp_path, monkeypatch, text
):
    for name in ("data", "Documents"):
        (tmp_path / name).mkdir()
    (tmp_path / "data" / "window.json").write_text(text)
    documents = "wator.controller.dialogs.file_dialogs.user_documents_path"
    monkeypatch.setattr(documents, lambda: tmp_path / "Documents")
    player = open_game(window=None)
    player.click("Save")
    assert player.game.dialogs.top.folder == tmp_path / "Documents"
    assert not player.notices


def test_another_drive_is_a_click_away_and_a_quoted_path_opens(player, tmp_path, monkeypatch):
    (stick := tmp_path / "media" / "USB stick").mkdir(parents=True)
    save(Ocean(3, 5), stick / "reef.wator")
    monkeypatch.setattr(desktop, "drives", lambda: [stick])
    player.click("Open")
    player.click("Drives")
    player.drag(player.find("Files").places()[0][1].center)
    assert player.game.dialogs.top.folder == stick
    player.answer_with(f'"{stick / "reef.wator"}"')
    assert player.frame.cols == 5


@pytest.mark.parametrize("letter", ["\N{CYRILLIC SMALL LETTER PE}", "\N{GREEK SMALL LETTER GAMMA}"])
def test_shortcuts_work_on_a_russian_or_greek_layout(player, letter):
    player.post(pygame.KEYDOWN, key=ord(letter), scancode=pygame.KSCAN_G, mod=0, unicode=letter)
    player.settle()
    assert player.game.views.view.grid


def test_an_input_method_is_on_only_while_typing(player, monkeypatch):
    calls = []
    monkeypatch.setattr(pygame.key, "start_text_input", lambda: calls.append("on"))
    monkeypatch.setattr(pygame.key, "stop_text_input", lambda: calls.append("off"))
    player.click("seed")
    player.key(pygame.K_RETURN)
    assert calls == ["on", "off"]


def test_a_number_pasted_with_its_line_break_is_the_number(player, monkeypatch):
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: "42\r\n")
    player.click("seed")
    player.key(pygame.K_v, CTRL)
    assert player.text_in("seed") == "42"


def test_a_trackpad_zooms_in_proportion(open_game):
    scales = []
    for times, amount in ((2, 1.0), (16, 0.125)):
        player = open_game(size=64)
        player.move(player.camera.area.center)
        for _ in range(times):
            player.post(pygame.MOUSEWHEEL, x=0, y=1, precise_y=amount)
        player.settle()
        assert not player.camera.fitted
        scales.append(player.camera.scale)
    assert scales[0] == scales[1]


def test_the_ocean_stays_put_during_a_stroke_that_adds_to_the_scoreboard(open_game):
    player = open_game(window=(680, 640), size=64, **{"species.BasicFish.count": 1})
    player.choose("DarterFish")
    before = player.camera.area
    player.post(pygame.MOUSEBUTTONDOWN, pos=before.center, button=pygame.BUTTON_LEFT)
    player.settle()
    assert (len(player.frame.counts), player.camera.area) == (4, before)
    player.post(pygame.MOUSEBUTTONUP, pos=before.center, button=pygame.BUTTON_LEFT)
    player.settle()
    assert player.camera.area != before


def test_new_beside_the_editor_shows_the_bad_field_that_stops_it(player):
    player.fill("size", "huge")
    player.click("Code")
    player.click("New")
    assert player.game.router.gui["size"].reason.startswith("The size must be")
