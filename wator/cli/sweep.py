"""`wator sweep`: many runs over a range of settings, and a CSV row for each."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from decimal import Decimal

from tqdm import tqdm

from wator.cli.output import table_output
from wator.cli.start import split_assignment, start_from
from wator.errors import UserError
from wator.experiments import Sweep


def execute(options: Namespace) -> None:
    with table_output(outlive_reader=bool(options.plot)) as write:
        start = start_from(options)
        vary = [(setting, _values(text)) for setting, text in map(split_assignment, options.vary)]
        sweep = Sweep(start, steps=options.steps, runs=options.runs, vary=vary)
        with sweep.running(options.workers, options.scheduler, options.plot) as rows:
            print(f"seed {sweep.seed}", file=sys.stderr)
            write(_line(sweep.columns))
            for row in rows:
                with tqdm.external_write_mode():  # the table and the bar may share a terminal
                    write(_line(row.values()))


def _line(cells: Iterable[object]) -> bytes:
    """Every cell is a number or a checked name, so none needs quoting."""
    return ",".join("" if cell is None else str(cell) for cell in cells).encode() + b"\n"


def _values(text: str) -> Iterator[str]:
    """Those of "3,5,8", "3..10" or "0..0.5..0.1"; lazily, since a range may be absurd."""
    for part in text.split(","):
        yield from _span(part) if ".." in part else [part.strip()]


def _span(text: str) -> Iterator[str]:
    ends = text.split("..")
    try:
        first, last, stride = map(Decimal, ends if ends[2:] else [*ends, "1"])
        count = int((last - first) // stride) + 1 if first <= last and stride > 0 else 0
    except (ValueError, ArithmeticError):
        count = 0
    if not count or "..." in text:
        raise UserError(f"a range is LOW..HIGH or LOW..HIGH..STEP, not {text!r}")
    return (str(first + stride * index) for index in range(count))
