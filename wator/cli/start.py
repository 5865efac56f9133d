"""From FILE and the options to the ocean that they describe."""

from argparse import Namespace
from pathlib import Path

from wator.errors import UserError
from wator.files import Opened, open_file
from wator.files.formats import missing_files_beside, read_handout
from wator.files.scenario import Settings, path_of
from wator.model.species import load_species

OCEAN_OPTIONS = ("size", "wrap", "order", "seed", "threads", "moves_only", "plain")


def start_from(options: Namespace) -> Opened:
    """Loads the student's species, opens the file, and lets the options override it."""
    for path in options.fish:
        load_species(path)
    if needed := missing_fish_files(options):
        wanted = " ".join(f'--fish "{path}"' for path in needed)
        raise UserError(f"{options.file} needs code to be run. If you trust it, add: {wanted}")
    opened = open_file(options.file, options.trust) if options.file else Opened(Settings())
    given = {name: getattr(options, name) for name in OCEAN_OPTIONS}
    changes = {name: value for name, value in given.items() if value is not None}
    for assignment in options.assignments:
        setting, value = split_assignment(assignment)
        changes[path_of(setting)] = value
    return opened.changed(changes)


def missing_fish_files(options: Namespace) -> list[Path]:
    """Those that the file names, unless the user has chosen some: they may be another's."""
    if options.fish or not options.file:
        return []
    return fish_files_named_in(options.file) or missing_files_beside(options.file)


def fish_files_named_in(scenario: Path | None) -> list[Path]:
    if not (scenario and scenario.is_file()):
        return []
    return [scenario.parent / name for name in read_handout(scenario).fish_files]


def split_assignment(text: str) -> tuple[str, str]:
    """The two sides of "Tuna.gestation=5"."""
    setting, equals, value = text.partition("=")
    if not equals:
        raise UserError(f"{text!r} needs a value, as in Tuna.gestation=5")
    return setting.strip(), value
