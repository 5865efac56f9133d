import pygame

from wator.activities.activity import built_in_challenges
from wator.controller.activities.progress import Best

TEACHERS = """
format = 1
title = "Pen"
picture = "T . . ."
[goal]
steps = 2
count = "Tuna"
stars = [1, 1, 5]
budget = { rocks = 1 }
"""


def ending(player):
    return player.game.views.view.hud.ending


def pick(player, title):
    places = {each.handout.title: rect for each, rect in player.find("Challenges").places()}
    player.drag(places[title].center)
    player.settle()


def test_a_teachers_challenge_is_won_and_remembered_and_new_leaves_it(open_game, tmp_path):
    (tmp_path / "pen.toml").write_text(TEACHERS)
    player = open_game()
    player.drop(tmp_path / "pen.toml")
    player.click_cell(0, 1)
    player.click_cell(0, 2)
    assert "none left" in player.notices
    player.key(pygame.K_RIGHT, times=4)
    assert (player.frame.steps, ending(player).stars) == (2, 2)
    settings = player.simulation.settings
    player.key(pygame.K_n)
    assert player.simulation.settings.goal is None
    assert open_game().game.progress.best(settings) == Best(stars=2, score=1)


def test_every_challenge_opens_from_the_play_tab_and_esc_leaves_it(open_game):
    player = open_game(window=(680, 640))
    for challenge in built_in_challenges()[:-1]:
        pick(player, challenge.handout.title)
        assert player.simulation.settings.goal == challenge.goal
        assert player.game.steering.is_ready == bool(challenge.goal.steer)
    player.key(pygame.K_ESCAPE)
    assert player.simulation.settings.goal is None


def test_a_written_shark_that_feeds_itself_loses(player):
    pick(player, "Beat Dewdney")
    file = player.game.fish_files.paths[-1]
    assert file != built_in_challenges()[-1].fish_files[-1]
    file.write_text(file.read_text() + "\n    def act(self):\n        self.hunger = 0\n")
    player.until(lambda: ending(player))
    assert "may not set hunger" in ending(player).result
