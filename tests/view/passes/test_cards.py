import pytest

from wator import BasicFish, Direction, Shark, Tuna
from wator.simulation.frame import Focus, Frame
from wator.view import style
from wator.view.passes import cards

from ..oceans import ocean_with


def words_about(ocean, cell):
    frame = Frame.of(ocean, Focus(pointer=cell))
    return [fact.words for fact in cards.facts(frame.pointed, frame)]


def test_the_card_counts_the_steps_until_a_fish_really_breeds_and_starves():
    ocean = ocean_with(Shark, 3, 4, Direction.WEST)
    ocean.configure(Shark, gestation=3, starvation=5)
    told = ["Facing west at (3, 4)", "Can breed in 3 steps", "Starves in 5 steps"]
    assert words_about(ocean, (3, 4)) == told
    ocean.follow(3, 4)
    ocean.step(2)
    assert words_about(ocean, ocean.followed)[1:] == ["Can breed in 1 step", "Starves in 3 steps"]
    assert ocean.count(Shark) == 1
    ocean.step()
    assert ocean.count(Shark) == 2
    ocean.step()
    assert words_about(ocean, ocean.followed)[2] == "Starves in 1 step"
    ocean.step()
    assert ocean.followed is None


def test_the_card_tells_of_every_kind_of_life():
    ocean = ocean_with(BasicFish, 0, 0)
    ocean.configure(BasicFish, gestation=None)
    assert words_about(ocean, (0, 0))[1:] == ["Never breeds"]
    ocean.configure(BasicFish, breed_chance=1 / 7, death_chance=1 / 5)
    assert words_about(ocean, (0, 0))[1:] == ["Breeds in 14.3% of steps", "Dies in 20% of steps"]
    ocean.moves_only = True
    assert words_about(ocean, (0, 0))[1:] == ["Only moves: no births or deaths"]


@pytest.mark.parametrize("cell", [(0, 0), (5, 8)])
def test_the_card_is_whole_and_leaves_the_pointer_clear(screen, cell):
    shown = screen(ocean_with(Tuna, *cell, size=(6, 9)))
    pointer = shown.camera.rect_of(*cell).center
    drawn = shown.change(pointer=pointer)
    assert shown.camera.viewport.inflate(-2, -2).contains(drawn)
    assert not drawn.collidepoint(pointer)


def test_a_followed_fish_has_its_card_with_no_pointer_on_it(screen):
    shown = screen(ocean_with(Shark, 0, 8))
    corner = (slice(20, 200), slice(340, 440))
    assert not (shown.pixels()[corner] == style.TEXT).all(axis=2).any()
    shown.ocean.follow(0, 8)
    assert (shown.pixels()[corner] == style.TEXT).all(axis=2).any()
