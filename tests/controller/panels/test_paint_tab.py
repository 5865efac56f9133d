"""A student's settings, layers and memories in the window, and the gallery's code."""

import pygame
import pytest

from wator.controller.code.words import words_at
from wator.model.ocean.ocean import ROCK
from wator.model.species import find_species, load_species
from wator.view.coloring import label_color, shade

GRAZER = """\
from wator import Layer, Setting, Tuna

kelp = Layer("kelp", most=4, color="lime")


class Grazer(Tuna):
    greed = Setting(0.5, low=0, high=1, help="Its share of a cell")
    stride = 2
    energy = 1.0
    mood = "calm"

    def act(self):
        self.energy += self.greed * self.stride + kelp[self.location]
        self.mood = "glad"
"""
OCEAN = {"species.Tuna.count": 0, "species.Shark.count": 0, "species.Grazer.count": 5}


@pytest.fixture
def open_grazers(open_game, tmp_path):
    def open_grazers(**changes):
        (path := tmp_path / "grazer.py").write_text(GRAZER)
        load_species(path)
        return open_game(fish_files=[path], **OCEAN | changes)

    return open_grazers


def enter(player, field, text):
    player.fill(field, text)
    player.key(pygame.K_RETURN)


def pick(player, listing, item):
    player.drag(dict(player.find(listing).places())[item].center)


def energy_after_a_step(player):
    player.click("Step")
    return {fish.energy for fish in player.ocean()}


def shows(player, color, rect):
    pixels = pygame.surfarray.array3d(player.game.screen.surface.subsurface(rect))
    return (pixels == color).all(axis=2).any()


def test_a_setting_and_a_plain_number_apply_at_once_at_new_and_after_a_reload(
    open_grazers, tmp_path
):
    player = open_grazers(**{"species.Grazer.energy": 10})
    enter(player, "species.Grazer.greed", "0.25")
    enter(player, "species.Grazer.stride", "8")
    assert energy_after_a_step(player) == {12}
    player.click("New")
    assert energy_after_a_step(player) == {12}
    old = find_species("Grazer")
    (tmp_path / "grazer.py").write_text(GRAZER.replace("stride = 2", "stride = 3\n    extra = 7"))
    player.until(lambda: find_species("Grazer") is not old)
    player.settle()
    texts = [player.text_in(f"species.Grazer.{name}") for name in ("greed", "stride", "extra")]
    assert texts == ["0.25", "8", "7"]
    assert energy_after_a_step(player) == {14}


def test_a_layers_settings_apply_at_once_and_at_new_and_are_checked(open_grazers):
    player = open_grazers()
    pick(player, "Layers", "kelp")
    enter(player, "layers.kelp.grow", "0.5")
    player.click("Step")
    assert (player.ocean().layer("kelp") == 0.5).all()
    enter(player, "layers.kelp.start", "3")
    player.click("New")
    player.click("Step")
    assert (player.ocean().layer("kelp") == 3.5).all()
    enter(player, "layers.kelp.fade", "2")
    assert player.game.form.reasons["layers.kelp.fade"].startswith("The fade of kelp must")


@pytest.mark.parametrize("budget", [None, 0], ids=["with rewind", "without"])
def test_a_layer_is_painted_cleared_and_undone_and_the_fish_stay(open_grazers, budget):
    def kelp():
        return player.ocean().layer("kelp")[2, :5].tolist()

    player = open_grazers(budget=budget, rocks=[(2, 3)])
    kinds = player.frame.kinds.copy()
    pick(player, "Layers", "kelp")
    player.drag(player.pixel_of(2, 1), player.pixel_of(2, 4))
    assert kelp() == [0, 4, 4, 0, 4] and kinds[2, 3] == ROCK
    player.click_cell(2, 2, pygame.BUTTON_RIGHT)
    assert kelp() == [0, 4, 0, 0, 4] and (player.frame.kinds == kinds).all()
    player.key(pygame.K_k)
    player.click_cell(2, 1)
    player.key(pygame.K_z, pygame.KMOD_CTRL, times=2)
    assert kelp() == [0, 4, 4, 0, 4]
    player.key(pygame.K_z, pygame.KMOD_CTRL)
    assert kelp() == [0] * 5


def test_the_brush_paints_fish_again_in_an_ocean_without_its_layer(open_grazers):
    player = open_grazers()
    pick(player, "Layers", "kelp")
    player.click("Gallery")
    player.click("Empty tank")
    player.until(lambda: not player.frame.layers)
    player.drag(player.camera.area.move(0, 40).center)
    assert player.frame.population == 1


def test_color_by_shades_the_fish_and_charts_their_mean(open_grazers):
    player = open_grazers()
    pick(player, "Colors", "energy")
    player.key(pygame.K_RIGHT)
    player.key(pygame.K_RIGHT)
    views = player.game.views
    assert list(views.means.points) == [(step, {"energy": step + 1}) for step in range(3)]
    fish = next(iter(player.ocean()))
    assert shows(player, shade(1), player.camera.rect_of(fish.row, fish.col))
    pick(player, "Colors", "mood")
    assert views.means.points[-1][1] == {"calm": 0, "glad": 1}
    assert shows(player, label_color(1), views.regions.phase)
    pick(player, "Colors", "usual colors")
    assert not shows(player, label_color(1), player.camera.viewport)


def test_a_settings_help_is_its_meaning_in_the_editor(open_grazers):
    open_grazers()
    text = "class Mine(Grazer):\n    def act(self):\n        self."
    meanings = {word.name: word.meaning for word in words_at(text, len(text))}
    assert meanings["greed"] == "Its share of a cell."
    assert meanings["gestation"] == "Steps from one birth to the next."


def test_a_copy_of_a_gallerys_file_takes_over_its_fish(player, tmp_path):
    player.click("Gallery")
    player.click("Schooling")
    player.until(lambda: player.frame.steps and player.simulation.settings.title)
    player.click("Stop")
    shipped = find_species("Sardine")
    player.click("Source")
    assert player.game.coding.shown.code.is_read_only
    player.click("Make my own copy")
    player.key(pygame.K_RETURN)
    player.until(lambda: shipped not in player.frame.counts)
    assert player.game.coding.shown.path == tmp_path / "my_schooling.py"
    assert player.frame.counts[find_species("Sardine")] > 300
    assert "replaces" not in player.notices
