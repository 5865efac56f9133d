"""`wator run`: steps an ocean with no window, and writes its populations as CSV."""

import math
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from tqdm import tqdm

from wator.cli.output import table_output
from wator.cli.start import start_from
from wator.cli.window import require_pygame_ce
from wator.files import SAVABLE, atomic_write, check_writable, count_lines, header_line, save
from wator.model.ocean.ocean import Ocean
from wator.model.species import all_species, is_built_in, with_offspring
from wator.validation import Steps, checked

CHUNK_SECONDS = 0.05  # long enough to hide Python's overhead, short enough for rows to flow
MAX_CHUNK_STEPS = 2**15
MAX_GIF_FRAMES = 300  # a longer run is filmed at every second step, or every third...


def execute(options: Namespace) -> None:
    steps = checked("--steps", Steps, options.steps)
    outputs = [(options.save, SAVABLE), (options.png, [".png"]), (options.gif, [".gif"])]
    for path, endings in outputs:
        if path:
            check_writable(path, *endings)
    if options.png or options.gif:
        require_pygame_ce()
    # A reader that leaves early, as `head` does, must not cost the files that were asked for.
    with table_output(outlive_reader=any([options.save, options.png, options.gif])) as write:
        ocean = start_from(options).build()
        _point_out_absent(options.fish, ocean)
        print(f"seed {ocean.seed}", file=sys.stderr)
        with _filming(options.gif, ocean) as film:
            stride = math.ceil(steps / MAX_GIF_FRAMES) if options.gif else steps
            _write_table(write, ocean, steps, stride, film)
            if options.save:
                save(ocean, options.save)
        if options.png:
            _draw(ocean, options.png)


def _point_out_absent(fish_files: list[Path], ocean: Ocean) -> None:
    """Loading a species does not put it in the ocean, and the table would not say why."""
    own = [each.__name__ for each in all_species() if not is_built_in(each)]
    living = [species for species, count in ocean.counts().items() if count]
    if fish_files and own and not with_offspring(living, ocean.species) & set(own):
        print(f"No {own[-1]} is in this ocean. To add some: --add {own[-1]}=50", file=sys.stderr)


def _write_table(
    write: Callable[[bytes], None], ocean: Ocean, steps: int, stride: int, film: Callable[[], None]
) -> None:
    """Writes the start and each step, and films the start, every `stride` steps and the end."""
    living = [kind for kind in ocean.species if ocean.count(kind)]
    possible = with_offspring(living, ocean.species)
    kinds = [kind for kind in ocean.species if kind.__name__ in possible]
    write(header_line(kind.__name__ for kind in kinds))
    write(count_lines([ocean.steps], [[ocean.count(kind)] for kind in kinds]))
    film()
    done = 0
    for chunk in _chunks(steps, stride):
        numbers = np.arange(1, chunk + 1) + ocean.steps
        counts = ocean.record(chunk)
        with tqdm.external_write_mode():  # the table and the bar may share a terminal
            write(count_lines(numbers, [counts[kind] for kind in kinds]))
        done += chunk
        if done % stride == 0 or done == steps:
            film()


def _chunks(steps: int, stride: int) -> Iterator[int]:
    """Numbers of steps, sized by how long the last took, that never cross a multiple of stride."""
    done = 0
    size = 1
    with tqdm(total=steps, unit="step", leave=False, disable=None) as bar:
        while done < steps:
            chunk = min(size, steps - done, stride - done % stride)
            began = time.perf_counter()
            yield chunk
            quick = time.perf_counter() - began < CHUNK_SECONDS
            size = min(size * 2, MAX_CHUNK_STEPS) if quick else max(size // 2, 1)
            done += chunk
            bar.update(chunk)


@contextmanager
def _filming(path: Path | None, ocean: Ocean) -> Iterator[Callable[[], None]]:
    """A function that adds the ocean, as it is then, to the GIF, if one was asked for."""
    if path is None:
        yield lambda: None
        return
    from wator.view.pictures import GifRecorder  # only a run that draws pays to import pygame

    with atomic_write(path) as file, GifRecorder(file) as gif:
        yield lambda: gif.add(ocean)


def _draw(ocean: Ocean, path: Path) -> None:
    from wator.view.pictures import write_png

    with atomic_write(path) as file:
        write_png(file, ocean)
