"""`wator sweep`: many runs over a range of settings, and a CSV row for each."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from decimal import Decimal

from tqdm import tqdm

from wator.cli.output import table_output
from wator.cli.start import split_assignment, start_from
from wator.errors import UserError
from wator.experiments.design import Sweep
from wator.experiments.means import Mean
from wator.experiments.sweeps import chart_for, running
from wator.files.table import csv_line


def execute(options: Namespace) -> None:
    with table_output(outlive_reader=bool(options.plot)) as write:
        design = _design(options)
        chart = chart_for(design, options.plot, options.plot_column)
        first_seed = design.first_seed
        with running(design, options.workers, options.scheduler, options.out, chart) as rows:
            if design.first_seed == first_seed:  # or else it goes on with the file's seeds
                print(f"seed {design.seed}", file=sys.stderr)
            if options.out:
                for _ in rows:  # each goes to the file as it passes
                    pass
                return
            write(csv_line(design.columns))
            for row in rows:
                with tqdm.external_write_mode():  # the table and the bar may share a terminal
                    write(csv_line(row.values()))


def _design(options: Namespace) -> Sweep:
    return Sweep(
        start_from(options),
        steps=options.steps,
        runs=options.runs,
        vary=[(setting, _values(text)) for setting, text in map(split_assignment, options.vary)],
        measure={mean.column: mean for mean in map(Mean.named, options.mean)},
        burn_in=options.burn_in,
        every=options.every,
        until=options.until,
    )


def _values(text: str) -> Iterator[str]:
    """Those of "3,5,8", "3..10" or "0..0.5..0.1"; lazily, since a range may be absurd."""
    for part in text.split(","):
        if ".." in part:
            yield from _span(part)
        else:
            yield part.strip()


def _span(text: str) -> Iterator[str]:
    ends = text.split("..")
    has_stride = len(ends) > 2
    try:
        first, last, stride = map(Decimal, ends if has_stride else [*ends, "1"])
        count = int((last - first) // stride) + 1 if first <= last and stride > 0 else 0
    except (ValueError, ArithmeticError):
        count = 0
    if not count or "..." in text:
        raise UserError(f"a range is LOW..HIGH or LOW..HIGH..STEP, not {text!r}")
    if count == 1 and first < last and not has_stride:
        raise UserError(f"{text} goes up by 1, so it is one value: give a step, as in {text}..0.1")
    return (str(first + stride * index) for index in range(count))
