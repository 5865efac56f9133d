"""The gallery's oceans that have species files of their own, each grown to a million cells."""

from functools import partial
from pathlib import Path

from stepping import Figures, ns_a_turn

from wator.files import read_settings
from wator.files.gallery import name_of, scenarios

SIDE, WARM_UP, STEPS = 1000, 200, 50
LEAST_DENSITY = 0.0005  # for a species that the scenario places by hand


def at_a_million_cells(scenario: Path) -> Figures:
    """On one thread, with the scenario's densities. A turn's time includes the layers'."""
    settings = read_settings(scenario)
    cells = settings.rows * settings.cols
    counts = {
        f"species.{kind.__name__}.count": int(
            max(settings.count_of(kind) / cells, LEAST_DENSITY) * SIDE**2
        )
        for kind in settings.kinds
    }
    ocean = settings.without_layout().changed({"size": SIDE, "threads": 1, **counts}).build()
    ocean.step(WARM_UP)
    return {
        "ns a turn": ns_a_turn(ocean, STEPS),
        "fish a cell": sum(ocean.counts().values()) / SIDE**2,
    }


MEASURES = {
    f"gallery {name_of(path)}": partial(at_a_million_cells, path)
    for path in scenarios()
    if path.with_suffix(".py").exists()
}
