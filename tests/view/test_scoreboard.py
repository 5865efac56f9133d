import pygame
import pytest
from pygame import Rect

from wator import Ocean, Tuna
from wator.model.species import color_of
from wator.simulation.frame import Frame
from wator.view import scoreboard, text
from wator.view.charts import PopulationChart

from .painting import RECT, history_of, painted, where


@pytest.mark.parametrize("unit", [1, 3])
@pytest.mark.parametrize("how_many", [1, 2, 5, 15, 30])
@pytest.mark.parametrize("width", [200, 400, 860])
def test_the_scoreboard_names_every_living_species_in_order(monkeypatch, width, how_many, unit):
    ocean, written, write = Ocean(64, plain=True), [], text.write
    kinds = [type(f"Kind{number}", (Tuna,), {}) for number in range(how_many)]
    for count, species in enumerate(kinds, 1):
        ocean.populate(species, count)
    monkeypatch.setattr(text, "write", lambda *a, **k: written.append(a[1]) or write(*a, **k))
    height = scoreboard.column_height if width == 200 else scoreboard.strip_height
    rect = Rect(3, 4, width * unit, height(width, how_many) * unit)
    pixels = painted(scoreboard.paint_scoreboard, Frame.of(ocean), unit, "30/s", rect=rect)
    assert [words for words in written if "Kind" in words] == [k.__name__ for k in kinds[::-1]]
    assert all(len(where(pixels, color_of(species))[0]) for species in kinds)


def test_a_window_forced_too_small_shows_what_fits():
    small, large = (pygame.Surface(size, depth=32) for size in ((200, 30), (600, 200)))
    for surface in small, large:
        PopulationChart().paint(surface, RECT, 1, history_of(50), 20, 0)
        scoreboard.paint_scoreboard(surface, Rect(0, 0, 600, 42), Frame.of(Ocean(3)), 1)
    corner = large.subsurface(small.get_rect())
    assert pygame.image.tobytes(small, "RGB") == pygame.image.tobytes(corner, "RGB")
