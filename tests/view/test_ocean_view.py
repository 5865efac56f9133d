import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from wator import BasicFish, DarterFish, Direction, OceanView, Shark, Tuna
from wator.model.species import color_of
from wator.view.scene import BrushPreview

from .oceans import crowded, ocean_with

MANUAL = Path(__file__).parents[2] / "docs" / "python.md"


def pixels_of(species, surface):
    return np.argwhere((pygame.surfarray.array3d(surface) == color_of(species)).all(axis=2))


def painted(view, size=(400, 300)):
    surface = pygame.Surface(size)
    view.paint(surface)
    return surface


def cell_shown(view, species, size=(400, 300)):
    middle = pixels_of(species, painted(view, size)).mean(axis=0)
    return view.camera.cell_at(middle.astype(int).tolist())


def test_the_manuals_script_paints_an_ocean_with_no_display(tmp_path):
    scripts = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    [script] = [each for each in scripts if "OceanView" in each]
    environment = os.environ | {"SDL_VIDEODRIVER": "none"}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
    picture = pygame.image.load(tmp_path / "ocean.png")
    assert len(pixels_of(Tuna, picture)) > len(pixels_of(Shark, picture)) > 0


def test_an_attached_view_shows_each_step_and_edit_on_a_surface_of_any_size():
    ocean = ocean_with(DarterFish, 4, 2)
    ocean.attach(view := OceanView())
    ocean.step()
    assert cell_shown(view, DarterFish) == (4, 4)
    ocean.place(Shark, 8, 8)
    assert cell_shown(view, Shark, (900, 700)) == (8, 8)
    assert view.camera.viewport.size == (900, 700)
    ocean.detach(view)
    ocean.step()
    assert cell_shown(view, DarterFish) == (4, 4)


@pytest.mark.parametrize("heading", [Direction.NORTH, Direction.WEST])
def test_close_up_in_a_large_ocean_a_fish_faces_its_own_way(heading):
    ocean = ocean_with(Shark, 150, 150, size=(300, 300))
    ocean.attach(view := OceanView())
    ocean.place(Shark, 150, 150, heading)
    painted(view)
    view.camera.look_at(150, 150, 68)
    width, height = np.ptp(pixels_of(Shark, painted(view)), axis=0)
    assert (height > width) == (heading == Direction.NORTH)


def test_only_asking_for_the_view_loads_pygame():
    program = (
        "import sys; from wator import *; assert 'pygame' not in sys.modules;"
        "from wator import OceanView; assert 'pygame' in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@settings(
    derandomize=True,
    deadline=None,
    max_examples=80,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    shape=st.sampled_from([(1, 1), (2, 2), (1, 900), (900, 2), (14, 32), (70, 70)]),
    wrap=st.booleans(),
    size=st.sampled_from([(1, 1), (30, 20), (333, 257)]),
    notches=st.integers(0, 16),
    pan=st.tuples(st.integers(-999, 999), st.integers(-999, 999)),
    progress=st.floats(0, 1),
    brush=st.sampled_from([1, 2, 51]),
)
def test_any_view_fills_its_viewport_only_and_owes_nothing_to_earlier_paints(
    screen, shape, wrap, size, notches, pan, progress, brush
):
    ocean = crowded(*shape, wrap=wrap)
    used, fresh = screen(ocean, size), screen(ocean, size)
    used.pixels()
    ocean.place(BasicFish, 0, shape[1] - 1)
    ocean.follow(0, shape[1] - 1)
    before = ocean.copy()
    preview = BrushPreview((0, 0), np.ones((brush, brush), bool), Shark, Direction.NORTH)
    look = {"grid": True, "progress": progress, "preview": preview, "pointer": (25, 45)}
    for shown in used, fresh:
        shown.camera.zoom(notches, (25, 45))
        shown.camera.pan(*pan)
    pixels = used.pixels(**look)
    assert (pixels == fresh.pixels(**look)).all()
    assert pixels[20:-40, 40:-20].any(axis=2).all()
    assert pixels.any(axis=2).sum() == size[0] * size[1]
    assert ocean == before
