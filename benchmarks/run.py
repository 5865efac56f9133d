"""Times every feature through every interface, and prints one table.

python benchmarks/run.py [WORD ...]      only the measures whose names contain a word
"""

import subprocess
import sys
from pathlib import Path
from textwrap import fill

import classics
import classroom
import commands
import data
import gallery
import stepping

NAME_WIDTH = 34


def _print_row(name: str, figures: stepping.Figures) -> None:
    cells = ";  ".join(
        f"{label} {value:,.2f}".replace(" ", "~") for label, value in figures.items()
    )
    row = fill(
        cells, 120, initial_indent=name.ljust(NAME_WIDTH), subsequent_indent=" " * NAME_WIDTH
    )
    print(row.replace("~", " "), flush=True)


def main(words: list[str]) -> None:
    measures = (
        stepping.MEASURES
        | classics.MEASURES
        | gallery.MEASURES
        | data.MEASURES
        | commands.MEASURES
        | classroom.MEASURES
    )
    for name, measure in measures.items():
        if not words or any(word in name for word in words):
            _print_row(name, measure())
    # In a process of its own, whose memory the huge oceans have not swollen.
    subprocess.run([sys.executable, Path(__file__).with_name("window.py"), *words], check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
