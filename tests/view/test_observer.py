"""An OceanView attached straight to an Ocean, with no window."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest

from wator import DarterFish, Direction, OceanView, Shark, Tuna
from wator.model.species import color_of

from .oceans import ocean_with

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
