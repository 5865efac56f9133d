"""What each command accepts. Values stay text here: the settings schema checks them."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NoReturn

from wator import __version__
from wator.errors import UserError

WINDOW = """\
Opens the ocean in a window. The other commands have a --help of their own:

  wator run [FILE] --steps K       no window; the populations as CSV
  wator sweep [FILE] --steps K     many runs over a range of settings
  wator species                    the class tree
  wator new FILE.py                a starter for a fish of your own
  wator lessons                    the lessons and puzzles, as CSV
  wator check PATH --against FISH  marks students' files
  wator grade PATH --lessons A,B   a gradebook, with a row for each student
  wator contest FOLDER             students' fish compete in one arena"""

RUN = "Runs without a window, and writes each step's populations to standard output as CSV."
SWEEP = """\
Runs every combination of the varied settings, and writes a CSV row for each run:

  wator sweep --steps 500 --runs 10 --vary Shark.starvation=3..10 --vary Tuna.gestation=3,5,8"""
SPECIES = "Shows the class tree, with the first line of each species' docstring."

TRUST = "run the code in FILE, if it is a .zip"

SHORTCUTS = {
    "--tuna": ("Tuna.count", "how many tuna (30%% of the cells)"),
    "--tuna-gestation": ("Tuna.gestation", "steps until a tuna breeds (10)"),
    "--sharks": ("Shark.count", "how many sharks (5%% of the cells)"),
    "--shark-gestation": ("Shark.gestation", "steps until a shark breeds (8)"),
    "--shark-starvation": ("Shark.starvation", "steps until a hungry shark dies (7)"),
}


class _Parser(ArgumentParser):
    def __init__(self, prog: str, description: str) -> None:
        super().__init__(
            prog,
            description=description,
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )

    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message} (see {self.prog} --help)")


def parse(arguments: Sequence[str]) -> tuple[str, Namespace]:
    """The chosen command's name, and its options."""
    parsers = {
        "run": _run_parser,
        "sweep": _sweep_parser,
        "species": _species_parser,
        "new": _new_parser,
        "lessons": _lessons_parser,
        "grade": _grade_parser,
        "check": _check_parser,
        "contest": _contest_parser,
    }
    if arguments and arguments[0] in parsers:
        return arguments[0], parsers[arguments[0]]().parse_args(arguments[1:])
    word = arguments[0] if arguments else ""
    if word.isalpha() and not Path(word).exists():
        raise UserError(f"{word} is no command and no file. There are {', '.join(parsers)}")
    return "window", _window_parser().parse_args(arguments)


def _window_parser() -> ArgumentParser:
    parser = _ocean_parser("wator", WINDOW)
    parser.add_argument("--version", action="version", version=f"wator {__version__}")
    return parser


def _run_parser() -> ArgumentParser:
    parser = _ocean_parser("wator run", RUN)
    add = parser.add_argument
    add("--steps", required=True, metavar="K", help="how many steps to run")
    add("--trust", action="store_true", help=TRUST)
    add("--save", type=Path, metavar="F", help="save the last step, as .wator, .zip or .toml")
    add("--png", type=Path, metavar="F", help="draw the last step")
    add("--gif", type=Path, metavar="F", help="film the run")
    return parser


def _sweep_parser() -> ArgumentParser:
    parser = _ocean_parser("wator sweep", SWEEP)
    add = parser.add_argument
    add("--steps", required=True, metavar="K", help="steps in each run")
    add("--trust", action="store_true", help=TRUST)
    add("--runs", default=1, metavar="R", help="runs of each combination (1)")
    add(
        "--vary",
        action="append",
        default=[],
        metavar="SETTING=VALUES",
        help="such as Shark.starvation=3..10, Tuna.count=100..900..200 or size=32,64",
    )
    add("--burn-in", default=0, metavar="K", help="leave the first K steps out of means and rows")
    add("--every", metavar="K", help="a row each K steps, and not only at the end")
    add("--until", metavar="extinct", help="end a run when any species dies out")
    add(
        "--mean",
        action="append",
        default=[],
        metavar="SPECIES.NAME",
        help="a column for the mean of a memory, such as Grazer.energy, or of a layer",
    )
    add("--out", type=Path, metavar="F.csv", help="write the table there, or go on with it")
    add("--plot", type=Path, metavar="F.png", help="chart coexistence, for one or two settings")
    add("--plot-column", metavar="COLUMN", help="chart this column instead, with its error")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--workers", metavar="N", help="runs at a time (one for each core)")
    where("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    return parser


def _species_parser() -> ArgumentParser:
    parser = _Parser("wator species", SPECIES)
    _add_fish(parser.add_argument)
    return parser


def _new_parser() -> ArgumentParser:
    parser = _Parser("wator new", "Writes a starter for a fish of your own, never over a file.")
    parser.add_argument("file", type=Path, metavar="FILE.py", help="my_fish.py holds MyFish")
    parser.add_argument("--lesson", metavar="NAME", help="such as CircleFish, or a lesson's .toml")
    return parser


def _lessons_parser() -> ArgumentParser:
    return _Parser("wator lessons", "Lists what `new`, `check` and `grade` know by name, as CSV.")


def _check_parser() -> ArgumentParser:
    about = "Runs each file, compares how it swims with the answer, and writes a CSV row for it."
    parser = _Parser("wator check", about)
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a .py file, a folder or a .zip")
    question = parser.add_mutually_exclusive_group(required=True).add_argument
    question(
        "--against", action="append", metavar="ANSWER", help="such as CircleFish, or solution.py"
    )
    question("--entry", action="store_true", help="would a contest take it?")
    add("--arena", type=Path, metavar="F.toml", help="for --entry (the arena.toml beside it)")
    return parser


def _grade_parser() -> ArgumentParser:
    about = "Writes a gradebook as CSV: a row for each student, and a column for each lesson."
    parser = _Parser("wator grade", about)
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a course site's .zip, or a folder")
    add(
        "--lessons",
        action="append",
        required=True,
        metavar="A,B",
        help="such as DarterFish,SlowFish,mine/lesson.toml",
    )
    add("--roster", type=Path, metavar="F.csv", help="the class, so that missing work shows")
    add("--feedback", type=Path, metavar="FOLDER", help="write a text file for each student")
    add("--gradescope", type=Path, metavar="results.json", help="PATH is one student's work")
    return parser


def _contest_parser() -> ArgumentParser:
    parser = _Parser("wator contest", "Runs each file's fish in one arena, and ranks them as CSV.")
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="or a .zip, with each student's entry")
    add("arena", nargs="?", type=Path, metavar="ARENA.toml", help="a scenario (FOLDER/arena.toml)")
    add("--runs", metavar="R", help="how many runs, each with a seed of its own (10)")
    add("--steps", metavar="K", help="steps in each run (300)")
    add("--seed", metavar="S", help="the same seed gives the same contest (the arena's, or 0)")
    add("--watch", action="store_true", help="show it in the window, with a live leaderboard")
    return parser


def _ocean_parser(prog: str, description: str) -> ArgumentParser:
    parser = _Parser(prog, description)
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help=".toml, .wator, .zip or .dat"
    )
    parser.set_defaults(trust=False)
    add = parser.add_argument_group("the ocean (these override FILE)").add_argument
    add("--size", metavar="N|RxC", help="the side, or rows x columns, such as 14x32 (64)")
    add("--walls", dest="wrap", action="store_const", const=False, help="walls at the edges")
    add("--wrap", action="store_const", const=True, help="edges that wrap around (the default)")
    add("--order", metavar="fair|reading", help="who goes first in a step (fair)")
    add("--seed", metavar="S", help="the same seed gives the same ocean (random)")
    add("--threads", metavar="N", help="threads for one ocean; they never change the result")
    add("--moves-only", action="store_const", const=True, help="nothing breeds or dies")
    add("--plain", action="store_const", const=True, help="no compiling: for debuggers")
    _add_species_options(parser.add_argument_group("the fish").add_argument)
    return parser


def _add_species_options(add: Callable[..., object]) -> None:
    """These all gather in `assignments`, in the form of --set, so that the last one given wins."""
    gathered = {"dest": "assignments", "action": "append", "default": []}
    for option, (setting, summary) in SHORTCUTS.items():
        add(option, **gathered, type=partial(_as_assignment, setting), metavar="N", help=summary)
    add("--add", **gathered, type=_as_count, metavar="SPECIES=N", help="such as DarterFish=50")
    add(
        "--set",
        **gathered,
        metavar="SPECIES.SETTING=VALUE",
        help="such as DarterFish.gestation=5, or =never",
    )
    _add_fish(add)


def _as_assignment(setting: str, value: str) -> str:
    return f"{setting}={value}"


def _as_count(text: str) -> str:
    species, _, count = text.partition("=")
    return f"{species}.count={count}"


def _add_fish(add: Callable[..., object]) -> None:
    add(
        "--fish",
        action="append",
        default=[],
        type=Path,
        metavar="F.py",
        help="run this file, and use the species that it defines",
    )
